"""Two members' stated scores, side by side."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.scale import Scale
from engine.taste.arrays import Bools, Floats, Ints

# Two scores agree if they are within this share of the scale: one point of 1 to 7.
_AGREEING = 1 / 6
# They clash from this share apart, if they are also on opposite sides of neutral.
_CLASHING = 1 / 3


class Stated(NamedTuple):
    items: Ints
    scores: Floats


@dataclass(frozen=True, slots=True)
class Accord:
    """Of the things that two members have both rated, how many they scored alike."""

    agreed: int
    common: int


class SideBySide:
    """Each list is of item ids, the most telling first."""

    def __init__(self, mine: Stated, theirs: Stated, scale: Scale) -> None:
        self._mine, self._theirs, self._scale = mine, theirs, scale
        self._items, left, right = np.intersect1d(
            mine.items, theirs.items, assume_unique=True, return_indices=True
        )
        self._left = mine.scores[left] - scale.midpoint
        self._right = theirs.scores[right] - scale.midpoint
        self._gaps = np.abs(self._left - self._right).round(4)
        self._agreed = self._gaps <= agreeing_gap(scale)

    @property
    def accord(self) -> Accord:
        return Accord(int(np.count_nonzero(self._agreed)), len(self._items))

    def shared_loves(self) -> Ints:
        least = self._scale.favourite - self._scale.midpoint
        return self._ranked(np.minimum(self._left, self._right) >= least, self._left + self._right)

    def shared_dislikes(self) -> Ints:
        most = self._scale.midpoint - self._scale.favourite
        return self._ranked(np.maximum(self._left, self._right) <= most, -self._left - self._right)

    def clashes(self) -> Ints:
        wide = self._gaps >= round(self._scale.span * _CLASHING, 4)
        return self._ranked(wide & (self._left * self._right < 0), self._gaps)

    def theirs_to_try(self) -> Ints:
        return self._loved_alone(self._theirs)

    def mine_to_offer(self) -> Ints:
        return self._loved_alone(self._mine)

    def _loved_alone(self, one: Stated) -> Ints:
        kept = (one.scores >= self._scale.favourite) & ~np.isin(one.items, self._items)
        return one.items[kept][np.argsort(-one.scores[kept], kind="stable")]

    def _ranked(self, kept: Bools, strength: Floats) -> Ints:
        return self._items[kept][np.argsort(-strength[kept], kind="stable")]


def agreeing_gap(scale: Scale) -> float:
    """Never less than a point, since buttons give whole ones, unless the scale is tiny."""
    return min(max(scale.span * _AGREEING, 1.0), scale.span / 4)
