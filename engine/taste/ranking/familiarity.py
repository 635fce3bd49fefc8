"""The chance that a member knows an item, from what they did and did not know so far."""

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, largest
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.items import Items
from engine.taste.tuning import Asking


class Familiarity:
    """Treats knowing items as correlated Gaussians, and conditions on the member's answers."""

    def __init__(self, items: Items, atlas: AtlasMap, chosen: sparse.csr_array) -> None:
        """`chosen` holds people's ticks, with item ids for columns."""
        self._items, self._atlas = items, atlas
        chosen = chosen[:: chosen.shape[0] // Asking.MOST_PEOPLE + 1]
        counts = np.bincount(chosen.indices, chosen.data, chosen.shape[1])
        ids = largest(counts, min(Asking.BEST_KNOWN, int(np.count_nonzero(counts))))
        people = max(chosen.shape[0], 1)
        self._trust = people / (people + Asking.TRUSTED_PEOPLE)
        ticks = chosen[:, ids].toarray() - (counts[ids] / people).astype(np.float32)
        ticks /= np.sqrt(np.square(ticks).sum(axis=0) + 1)
        # Every other item has the last place, and no correlation with anything.
        self._correlations = np.pad(ticks.T @ ticks, (0, 1))
        self._places = np.full(chosen.shape[1] + 1, len(ids), np.int16)
        self._places[ids] = np.arange(len(ids))

    def chances(self, ids: Ints, usual: Floats, known: Ints, unknown: Ints) -> Floats:
        """For `ids`, given by item id the `usual` chance for anyone."""
        asked = np.concatenate([known, unknown])
        telling = largest(usual[asked], Asking.MOST_ANSWERS)
        asked, answers = asked[telling], telling < len(known)
        before = np.clip(usual[asked], 0.03, 0.97)
        surprises = (answers - before) / np.sqrt(before * (1 - before))
        among = self._correlation(asked, asked)
        np.fill_diagonal(among, 1.1)
        shifts = self._correlation(ids, asked) @ np.linalg.solve(among, surprises)
        before = np.minimum(usual[ids], 0.97)
        chances: Floats = np.clip(before + np.sqrt(before * (1 - before)) * shifts, before / 10, 1)
        return chances

    def _correlation(self, left: Ints, right: Ints) -> Floats:
        rows, columns = (self._places.take(ids, mode="clip") for ids in (left, right))
        guessed = Asking.ANY_TWO + Asking.SAME_GENRES * self._items.genre_overlap(left, right)
        guessed += Asking.SAME_TASTE * self._atlas.closeness(left, right) ** 2
        seen: Floats = self._correlations[rows[:, None], columns]
        return self._trust * seen + (1 - self._trust) * guessed
