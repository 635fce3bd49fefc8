"""Picks for several members at once, with nobody left miserable."""

from collections.abc import Sequence

import numpy as np

from engine.taste.arrays import Floats, Ints, shortlist
from engine.taste.data.matrix import RatingMatrix
from engine.taste.inputs import Wanted
from engine.taste.model.forecasting import Forecaster, chance_above
from engine.taste.model.members import Taste
from engine.taste.ranking.candidates import Candidates
from engine.taste.ranking.leads import Leads
from engine.taste.ranking.variety import varied
from engine.taste.results import GroupPick
from engine.taste.tuning import Picking


def picks_for_all(
    matrix: RatingMatrix,
    forecaster: Forecaster,
    candidates: Candidates,
    tastes: Sequence[Taste],
    favourites: Sequence[Sequence[int]],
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
    open_ = items.matching(wanted) & (2 * heard <= len(tastes))
    leads = [
        candidates.leads(taste.own, Wanted(favourites=loved))
        for taste, loved in zip(tastes, favourites, strict=True)
    ]
    parties = min(Picking.PARTIES, len(tastes))
    for start in range(parties):
        party = _pooled(leads[start :: Picking.PARTIES], wanted.liked_genres)
        weights += candidates.of(party, open_, albums=wanted.albums).total
    ids = shortlist(weights, open_, Picking.GROUP_SHORTLIST)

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
    if len(tastes) <= Picking.PARTIES:
        merit *= _common_ground(candidates, leads, ids)
    best = ids[varied(items, candidates.atlas, ids, merit, count).places]
    return [GroupPick(item, int(heard[item])) for item in best.tolist()]


def _common_ground(candidates: Candidates, members: Sequence[Leads], ids: Ints) -> Floats:
    """How near each item lies, on the atlas's map, to something that each member likes."""
    atlas, ground = candidates.atlas, np.ones(len(ids))
    for leads in members:
        if len(liked := leads.ids[(leads.warmth > 0) & atlas.holds(leads.ids)]):
            nearest = np.where(atlas.holds(ids), atlas.closeness(ids, liked).max(axis=1), 0.5)
            ground *= (nearest + 0.1) ** (2 / len(members))
    return ground


def _pooled(party: Sequence[Leads], genres: Sequence[int]) -> Leads:
    ids, places = np.unique(np.concatenate([leads.ids for leads in party]), return_inverse=True)
    weights = np.bincount(places, np.concatenate([leads.weights for leads in party]))
    warmth = np.bincount(places, np.concatenate([leads.warmth for leads in party]))
    return Leads(ids, weights / len(party), warmth / len(party), genres)
