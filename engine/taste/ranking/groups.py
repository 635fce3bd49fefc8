"""Picks for several members at once, with nobody left miserable."""

from collections.abc import Sequence

import numpy as np

from engine.taste.data.matrix import RatingMatrix
from engine.taste.inputs import Wanted
from engine.taste.model.forecasting import Forecaster, chance_above
from engine.taste.model.members import Taste
from engine.taste.ranking.candidates import Candidates, Leads
from engine.taste.ranking.picks import shortlist, varied
from engine.taste.results import GroupPick
from engine.taste.tuning import Picking


def picks_for_all(
    matrix: RatingMatrix,
    forecaster: Forecaster,
    candidates: Candidates,
    tastes: Sequence[Taste],
    wanted: Wanted,
    count: int,
) -> list[GroupPick]:
    """Rank by interest, the typical chance of love, and the least happy member's chance of liking.

    Where a member has rated an item, their score takes the place of the prediction.
    """
    items, scale = matrix.items, matrix.scale
    rated = [matrix.item_ids[taste.own.columns] for taste in tastes]
    heard = np.bincount(np.concatenate(rated), minlength=len(items))
    weights = np.zeros(len(items))
    for start in range(min(Picking.PARTIES, len(tastes))):
        party = [candidates.leads(taste.own) for taste in tastes[start :: Picking.PARTIES]]
        weights += candidates.of(_pooled(party, wanted.liked_genres), albums=wanted.albums).total
    ids = shortlist(
        weights, items.matching(wanted) & (2 * heard <= len(tastes)), Picking.GROUP_SHORTLIST
    )

    scores, deviations = np.empty((2, len(tastes), len(ids)))
    for k, taste in enumerate(tastes):
        scores[k], deviations[k] = forecaster.sketch(taste, ids)
        _, known, own = np.intersect1d(ids, rated[k], assume_unique=True, return_indices=True)
        scores[k, known] = taste.own.scores[own]
    love = np.exp(np.log(chance_above(scale.favourite, scores, deviations) + 1e-9).mean(axis=0))
    # In a crowd somebody dislikes everything, so there the unhappiest twentieth is passed over.
    unhappiest = len(tastes) // 26
    content = np.sort(chance_above(scale.midpoint, scores, deviations), axis=0)[unhappiest]
    hated = np.sort(scores, axis=0)[unhappiest] <= scale.low + scale.span / 4
    merit = np.sqrt(weights[ids]) * (love * content) ** 2 * ~hated
    best = ids[varied(items.families(ids), merit, count)]
    return [GroupPick(item, int(heard[item])) for item in best.tolist()]


def _pooled(party: Sequence[Leads], genres: Sequence[int]) -> Leads:
    ids, places = np.unique(np.concatenate([leads.ids for leads in party]), return_inverse=True)
    weights = np.bincount(places, np.concatenate([leads.weights for leads in party]))
    warmth = np.bincount(places, np.concatenate([leads.warmth for leads in party]))
    return Leads(ids, weights / len(party), warmth / len(party), genres)
