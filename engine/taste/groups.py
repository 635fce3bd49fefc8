"""Picks for several members at once, with nobody left miserable."""

from collections.abc import Sequence

import numpy as np

from engine.taste.appeal import Appeals
from engine.taste.forecasting import Forecaster, chance_above
from engine.taste.inputs import Wanted
from engine.taste.matrix import RatingMatrix
from engine.taste.model import Taste
from engine.taste.picks import shortlist, varied
from engine.taste.results import GroupPick

_SHORTLIST = 200
# Everyone has a say in the ranking, but a sample of a large group is enough to draw the shortlist.
_MOST_CONSULTED = 25


def picks_for_all(
    matrix: RatingMatrix,
    forecaster: Forecaster,
    appeals: Appeals,
    tastes: Sequence[Taste],
    wanted: Wanted,
    count: int,
) -> list[GroupPick]:
    """Rank by appeal, the typical chance of love, and the least happy member's chance of liking.

    Where a member has rated an item, their score takes the place of the prediction.
    """
    items, scale = matrix.items, matrix.scale
    rated = [matrix.item_ids[taste.profile.columns] for taste in tastes]
    heard = np.bincount(np.concatenate(rated), minlength=len(items))
    weights = np.zeros(len(items))
    for taste in tastes[:: len(tastes) // (_MOST_CONSULTED + 1) + 1]:
        leads = appeals.leads(taste.profile, wanted.liked_genres)
        weights += appeals.of(leads, albums=wanted.albums).total
    ids = shortlist(weights, items.matching(wanted) & (2 * heard <= len(tastes)), _SHORTLIST)

    scores, deviations = np.empty((2, len(tastes), len(ids)))
    for k, taste in enumerate(tastes):
        scores[k], deviations[k] = forecaster.sketch(taste, ids)
        _, known, own = np.intersect1d(ids, rated[k], assume_unique=True, return_indices=True)
        scores[k, known] = taste.profile.scores[own]
    love = np.exp(np.log(chance_above(scale.favourite, scores, deviations) + 1e-9).mean(axis=0))
    # In a crowd somebody dislikes everything, so there the unhappiest twentieth is passed over.
    unhappiest = len(tastes) // 26
    content = np.sort(chance_above(scale.midpoint, scores, deviations), axis=0)[unhappiest]
    hated = np.sort(scores, axis=0)[unhappiest] <= scale.low + scale.span / 4
    merit = np.sqrt(weights[ids]) * (love * content) ** 2 * ~hated
    best = ids[varied(items.families(ids), merit, count)]
    return [GroupPick(item, int(heard[item])) for item in best.tolist()]
