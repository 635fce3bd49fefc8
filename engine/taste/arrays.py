"""Array types, and the few array idioms that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def grown(array: NDArray[Any], length: int, fill: float = 0) -> NDArray[Any]:
    """The array with at least `length` rows. It grows by a share, so that appending stays cheap."""
    if length <= len(array):
        return array
    longer = np.full((max(length, len(array) * 5 // 4), *array.shape[1:]), fill, array.dtype)
    longer[: len(array)] = array
    return longer


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that begin at `starts`, end to end."""
    ends = lengths.cumsum()
    positions: Ints = (starts - ends + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def largest(values: Floats | Ints, count: int) -> Ints:
    """Where the `count` largest values are, largest first."""
    falling = -values
    if 4 * count >= len(values):
        return falling.argsort(kind="stable")[:count]
    best = falling.argpartition(count)[:count]
    best.sort()
    return best.take(falling.take(best).argsort(kind="stable"))
