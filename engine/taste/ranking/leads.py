"""Where a search for picks starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.taste.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class Leads:
    """Distinct items, each with a weight, and genres."""

    ids: Ints
    weights: Floats  # how strongly each leads to the items that go with it
    warmth: Floats  # -1 to 1: whether each speaks for or against its genres and its albums
    genres: Sequence[int] = ()

    @classmethod
    def loved(cls, ids: Ints, genres: Sequence[int] = ()) -> "Leads":
        return cls(ids, np.ones(len(ids)), np.ones(len(ids)), genres)

    def plus(self, ids: Ints, warmth: float) -> "Leads":
        """With those of these items that it lacks."""
        if not len(new := np.setdiff1d(ids[ids > 0], self.ids)):
            return self
        added = np.full(len(new), warmth)
        return replace(
            self,
            ids=np.append(self.ids, new),
            weights=np.append(self.weights, added),
            warmth=np.append(self.warmth, added),
        )
