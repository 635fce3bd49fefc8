"""What a member's closest neighbours love, which no measure of popularity would find."""

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.neighbors import WeightedNeighbors
from engine.taste.tuning import CROWD, Neighbors, Outsized, Picking


class CloseNeighbors:
    def __init__(
        self, matrix: RatingMatrix, influence: Influence, neighbors: WeightedNeighbors, side: int
    ) -> None:
        """If `side` is -1, what they hate takes the place of what they love."""
        self._matrix, self._side = matrix, side
        rows, (similarity, common) = neighbors.rows, neighbors.agreement
        close = (similarity[rows] > Neighbors.THRESHOLD) & (common[rows] >= Picking.CLOSE_IN_COMMON)
        close &= influence.credence[rows] > Outsized.DOUBTED
        self._rows: list[int] = rows[close][: Neighbors.ENOUGH].tolist()

    def endorse(self, weights: Floats, rival: float) -> None:
        """Raise the weights of what they love, until what several agree on passes the `rival`."""
        if not (rival and self._rows):
            return
        loved = np.concatenate([self._loves(row)[0] for row in self._rows])
        columns, lovers = np.unique(loved, return_counts=True)
        share = rival * Picking.ENDORSEMENT / (len(self._rows) + CROWD)
        weights[self._matrix.item_ids[columns]] += share * lovers * lovers

    def rarities(self, open_: Bools, weights: Floats) -> dict[int, int]:
        """By item id, the neighbour's row: one that few others know from each of the closest."""
        matrix, found = self._matrix, dict[int, int]()
        for row in self._rows[: Picking.MOST_RARITIES]:
            columns, scores = self._loves(row)
            ids = matrix.item_ids[columns]
            rare = (matrix.counts[columns] < CROWD) & (matrix.items.fame[ids] < Picking.RARE_FAME)
            rare &= open_[ids] & ~np.isin(ids, list(found))
            if rare.any():
                # Their highest score first, and of those what is most the member's kind of thing.
                found[int(ids[rare][np.lexsort((weights[ids[rare]], scores[rare]))[-1]])] = row
        return found

    def _loves(self, row: int) -> tuple[Ints, Floats]:
        columns, scores, _ = self._matrix.member_scores(row)
        scale = self._matrix.scale
        loved = self._side * (scores - scale.midpoint) >= scale.favourite - scale.midpoint
        return columns[loved], scores[loved]
