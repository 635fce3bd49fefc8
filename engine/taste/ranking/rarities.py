"""What a close neighbour loves and few others know, which no measure of popularity would find."""

import numpy as np

from engine.taste.arrays import Bools, Floats
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.neighbors import WeightedNeighbors
from engine.taste.tuning import CROWD, Neighbors, Outsized, Picking


def rarities(
    matrix: RatingMatrix,
    influence: Influence,
    neighbors: WeightedNeighbors,
    open_: Bools,
    weights: Floats,
) -> dict[int, int]:
    """By item id, the neighbour's row: one item from each of the closest few."""
    rows, (similarity, common) = neighbors.rows, neighbors.agreement
    close = (similarity[rows] > Neighbors.THRESHOLD) & (common[rows] >= Picking.CLOSE_IN_COMMON)
    close &= influence.credence[rows] > Outsized.DOUBTED
    found: dict[int, int] = {}
    for row in rows[close][: Picking.MOST_RARITIES].tolist():
        columns, scores, _ = matrix.member_scores(row)
        ids = matrix.item_ids[columns]
        rare = (matrix.counts[columns] < CROWD) & (matrix.items.fame[ids] < Picking.RARE_FAME)
        loved = rare & open_[ids] & (scores >= matrix.scale.favourite) & ~np.isin(ids, list(found))
        if loved.any():
            # Their highest score first, and of those what is most the member's kind of thing.
            found[int(ids[loved][np.lexsort((weights[ids[loved]], scores[loved]))[-1]])] = row
    return found
