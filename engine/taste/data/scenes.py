"""The atlas's scenes, as a sparse table of who stands where in each."""

from typing import TypeVar

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, with_data
from engine.taste.tuning import Knowing

Place = TypeVar("Place", float, Floats)


def prominence(place: Place) -> Place:
    """The weight of a place in a list that has the best known first."""
    return 1 / (1 + place / Knowing.HALF_PLACE)


class Scenes:
    def __init__(self, rows: Ints, size: int) -> None:
        """From rows of (scene, item, place), for item ids below `size`."""
        scenes, items, places = rows.T.astype(np.int32)
        weights = prominence(places.astype(np.float32))
        self.count, self._size = int(scenes.max(initial=-1)) + 1, size
        # The spare row at the end is what a later item reads.
        self.of_items = sparse.csr_array((weights, (items, scenes)), (size + 1, self.count))
        self.holding = with_data(self.of_items, np.ones_like(self.of_items.data))
        self.members = self.of_items.T.tocsr()

    def rows(self, ids: Ints) -> Ints:
        return np.minimum(ids, self._size)

    def mean(self, by_scene: Floats, ids: Ints) -> Floats:
        """For each item, the mean over its scenes, of which those with NaN have no say; else 0."""
        values = np.pad(by_scene, (0, self.count))[: self.count]
        totals, say = self.of_items @ np.nan_to_num(values), self.of_items @ np.isfinite(values)
        means: Floats = (totals / np.maximum(say, 1e-6))[self.rows(ids)]
        return means
