"""What a member's closest neighbours love, which no measure of popularity would find."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.neighbors import WeightedNeighbors, weights_above
from engine.taste.ranking.affinity import Sources
from engine.taste.tuning import CROWD, Neighbors, Outsized, Picking


class _Loves(NamedTuple):
    columns: Ints
    ardour: Floats  # how far each score is from the midpoint
    # From 0 to 1. Agreeing about jazz says little of the techno that a collector also loves.
    suits: Floats


class CloseNeighbors:
    def __init__(
        self,
        matrix: RatingMatrix,
        influence: Influence,
        neighbors: WeightedNeighbors,
        atlas: AtlasMap,
        likes: Sources,
        side: int,
    ) -> None:
        """If `side` is -1, what they hate takes the place of what they love."""
        self._matrix, self._atlas, self._likes = matrix, atlas, likes
        rows, (similarity, common) = neighbors.rows, neighbors.agreement
        close = (similarity[rows] > Neighbors.THRESHOLD) & (common[rows] >= Picking.CLOSE_IN_COMMON)
        close &= influence.credence[rows] > Outsized.DOUBTED
        # Without the atlas, only rarities are asked for.
        most = Neighbors.ENOUGH if len(likes.ids) else Picking.MOST_RARITIES
        self._loves = {row: self._loves_of(row, side) for row in rows[close][:most].tolist()}

    def endorse(self, weights: Floats, rival: float) -> None:
        """Raise the weights of what they love, until what several agree on passes the `rival`."""
        if not (rival and self._loves):
            return
        loved, _, suits = map(np.concatenate, zip(*self._loves.values(), strict=True))
        columns, places, lovers = np.unique(loved, return_inverse=True, return_counts=True)
        share = rival * Picking.ENDORSEMENT / (len(self._loves) + CROWD)
        weights[self._matrix.item_ids[columns]] += share * lovers * np.bincount(places, suits)

    def rarities(self, open_: Bools, weights: Floats) -> dict[int, int]:
        """By item id, the neighbour's row: one that few others know from each of the closest."""
        matrix, found = self._matrix, dict[int, int]()
        for row, (columns, ardour, suits) in list(self._loves.items())[: Picking.MOST_RARITIES]:
            ids = matrix.item_ids[columns]
            rare = (matrix.counts[columns] < CROWD) & (matrix.items.fame[ids] < Picking.RARE_FAME)
            rare &= open_[ids] & ~np.isin(ids, list(found)) & (suits > 0)
            if rare.any():
                order = np.lexsort((weights[ids[rare]], (ardour * suits)[rare]))
                found[int(ids[rare][order[-1]])] = row
        return found

    def _loves_of(self, row: int, side: int) -> _Loves:
        columns, scores, _ = self._matrix.member_scores(row)
        scale = self._matrix.scale
        ardour = side * (scores - scale.midpoint)
        loved = ardour >= scale.favourite - scale.midpoint
        columns = columns[loved]
        return _Loves(columns, ardour[loved], self._suits(self._matrix.item_ids[columns]))

    def _suits(self, ids: Ints) -> Floats:
        """By the nearest like. One whose loves often suit vouches for the rest of them too."""
        (liked, weights, _), held = self._likes, self._atlas.holds(ids)
        if not (len(liked) and held.any()):
            return np.ones(len(ids), np.float32)
        near = weights_above(self._atlas.closeness(ids, liked), Picking.SERVES)
        suits = (near * np.sqrt(weights / weights.max())).max(axis=1)
        vouched: Floats = np.maximum(suits, np.quantile(suits[held], 1 - Picking.VOUCHING))
        return vouched
