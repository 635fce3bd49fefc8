"""The correction by where a member's surprises lie in the atlas: which scenes, years and grades."""

import numpy as np

from engine.taste.arrays import Floats, Ints
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.items import Items
from engine.taste.model.members import Taste
from engine.taste.tuning import Leaning


class Leanings:
    """A ridge regression of one member's surprises on what the atlas says of the items."""

    def __init__(self, items: Items, atlas: AtlasMap, taste: Taste) -> None:
        self._items, self._atlas = items, atlas
        # What is left for the correction by related items.
        self.surprises = taste.surprises
        self._is_idle = atlas.is_empty or len(taste.ids) < 2
        if self._is_idle:
            return
        features = self._features(taste.ids)
        self._centre = features.mean(axis=0)
        self._sources = features = features - self._centre
        gram = features.T @ features + np.eye(features.shape[1], dtype=np.float32)
        self._weights = np.linalg.solve(gram, features.T @ taste.surprises.astype(np.float32))
        self.surprises = taste.surprises - features @ self._weights

    def shifts(self, ids: Ints) -> Floats | float:
        if self._is_idle:
            return 0
        shifts: Floats = (self._features(ids) - self._centre) @ self._weights
        return Leaning.GAIN * shifts

    def influences(self, item: Ints) -> Floats:
        """Each rating's part in the shift of one item."""
        if self._is_idle:
            return np.zeros(len(self.surprises))
        kernel: Floats = self._sources @ (self._features(item)[0] - self._centre)
        return Leaning.GAIN * kernel * self.surprises

    def _features(self, ids: Ints) -> Floats:
        """Each is scaled by the spread that its weight is expected to have."""
        atlas, years = self._atlas, self._items.years[ids]
        years = np.where(years > 0, years, atlas.eras[atlas.rows(ids)])
        age = np.where(years > 0, np.clip((2000 - years) / 20, -2, 2), 0)
        parts = (
            Leaning.POSITION * atlas.positions(ids),
            Leaning.TRAITS * atlas.traits(ids),
            Leaning.AGE * age[:, None],
        )
        return np.hstack(parts, dtype=np.float32)
