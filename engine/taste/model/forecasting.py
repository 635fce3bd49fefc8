"""A score, a range and a confidence: virtual users, corrected by related items and neighbours."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, places_in
from engine.taste.data.columns import Change
from engine.taste.data.matrix import RatingMatrix
from engine.taste.inputs import SeenScores
from engine.taste.model.factors import Model
from engine.taste.model.gaussians import INPUTS
from engine.taste.model.grounds import Grounding, Grounds
from engine.taste.model.item_similarity import ItemSimilarity
from engine.taste.model.leanings import Leanings
from engine.taste.model.members import Taste
from engine.taste.model.neighbor_correction import NeighborCorrection
from engine.taste.model.published import METHODS
from engine.taste.results import Forecasts
from engine.taste.tuning import CROWD, Forecasting, RelatedItems

_EIGHTY_PERCENT = 1.2816
_BATCH, _SEEN_BATCH = 2000, 200


class Outlook(NamedTuple):
    """Forecasts, and the parts of the calculation that can explain them."""

    forecasts: Forecasts
    shown: Forecasts  # without a published figure that gives away one or two people's scores
    deviations: Floats
    backing: Floats  # how far neighbours raised each score, where a crowd of them rated it
    raters: Ints


class Forecaster:
    def __init__(self, matrix: RatingMatrix, model: Model, algorithm: str) -> None:
        """A published method's scores replace the model's, which still sets the range."""
        self._matrix, self._model = matrix, model
        self.method = None if algorithm == "ringo" else METHODS[algorithm](matrix)
        self._shape = matrix.height, matrix.width
        self._can_be_personal = algorithm != "average"
        self._quotes_others = algorithm not in ("average", "artist-artist")
        self._similarity = ItemSimilarity(matrix, model.influence, model.carried)
        self._correction = NeighborCorrection(matrix, model)
        self._grounding = Grounding(matrix, model, self._similarity)

    def note(self, changes: list[Change]) -> None:
        """Take in changed scores, and any members and items that came with them."""
        matrix, parts = self._matrix, (self._model, self._similarity, self._correction)
        if self._shape != (matrix.height, matrix.width):
            self._shape = matrix.height, matrix.width
            for part in parts:
                part.widen()
        for change in changes:
            if matrix.trusted[change.row]:
                for part in parts:
                    part.note(change)

    def forecasts(
        self, row: int, ids: Ints, seen: SeenScores | None = None, *, shown: bool = False
    ) -> Forecasts:
        """For any items. Those that the member rated are predicted without that rating."""
        taste = self._model.taste(row)
        distinct, places = np.unique(ids, return_inverse=True)
        rated = self._are_rated(taste, distinct)
        unrated, own = np.flatnonzero(~rated), np.flatnonzero(rated)
        batches = np.array_split(unrated, len(unrated) // (_SEEN_BATCH if seen else _BATCH) + 1)
        batches = [batch for batch in batches if len(batch) or not len(own)]
        parts = [self.outlook(taste, distinct[batch], seen) for batch in batches]
        count = math.ceil(len(own) / (len(taste.ids) // Forecasting.FOLDS + 1))
        folds = [own[start::count] for start in range(count)]
        parts += [self._outlook(self._grounding.held_out(taste, distinct[f], seen)) for f in folds]
        whole = Forecasts.joined([part.shown if shown else part.forecasts for part in parts])
        return whole.at(np.concatenate(batches + folds).argsort()[places])

    def sketch(self, taste: Taste, ids: Ints) -> tuple[Floats, Floats]:
        """Scores and deviations without the costly corrections, to sift many items by."""
        grounds = self._grounding.unrated(taste, ids, None)
        means, variances = self._model.predict(taste, grounds.beliefs)
        leanings = self._leanings(taste)
        means += leanings.shifts(ids)
        if self._matrix.items.has_relations:
            related = self._similarity.by_nature(ids, taste.ids, grounds.raters, np.zeros(len(ids)))
            means += _carried(related, leanings.surprises)
        standard = self._model.standard
        return standard.mean + standard.deviation * means, standard.deviation * np.sqrt(variances)

    def outlook(self, taste: Taste, ids: Ints, seen: SeenScores | None) -> Outlook:
        """For distinct items that are not among the taste's ratings."""
        return self._outlook(self._grounding.unrated(taste, ids, seen))

    def grounds(self, row: int, item: Ints, seen: SeenScores | None) -> Grounds:
        """What the forecast for one item rests on, whether or not the member rated it."""
        taste = self._model.taste(row)
        if self._are_rated(taste, item)[0]:
            return self._grounding.held_out(taste, item, seen)
        return self._grounding.unrated(taste, item, seen)

    def influences(self, grounds: Grounds) -> Floats:
        """How far each of the member's ratings moves the forecast for one item, standardised.

        The forecast is linear in their scores; each counts by its distance from the item's usual.
        """
        taste, model = grounds.taste, self._model
        target, (sources, steadiness) = grounds.beliefs.moments[0, INPUTS], taste.items
        # The member's general generosity is left out: it is no reason for this item in particular.
        through_taste = sources[:, INPUTS[1:]] @ (taste.covariance[1:, 1:] @ target[1:])
        departures = model.standard.apply(taste.scores) - sources[:, 1] - taste.moments[1]
        influences: Floats = through_taste * steadiness / model.noise * departures
        leanings = self._leanings(taste)
        related = self._grounding.related(grounds)[0][0]
        influences += related * leanings.surprises / _doubted_total(related)
        return influences + leanings.influences(grounds.ids)

    def _leanings(self, taste: Taste) -> Leanings:
        return Leanings(self._matrix.items, self._model.atlas, taste)

    def _are_rated(self, taste: Taste, ids: Ints) -> Bools:
        return places_in(taste.own.columns[taste.own.stated], self._matrix.columns(ids)) >= 0

    def _outlook(self, grounds: Grounds) -> Outlook:
        taste, model = grounds.taste, self._model
        means, variances = model.predict(taste, grounds.beliefs)
        related, linked = self._grounding.related(grounds)
        if not linked.all() and model.atlas.holds(taste.ids).sum() >= Forecasting.ENOUGH_RATINGS:
            linked |= model.atlas.holds(grounds.ids) & (self.method is None)
        personal = linked & (self._can_be_personal and _has_shown_taste(taste))
        shifts, backers = self._correction.corrections(grounds)
        leanings = self._leanings(taste)
        means += leanings.shifts(grounds.ids) + _carried(related, leanings.surprises) + shifts
        scores: Floats = model.standard.mean + model.standard.deviation * means
        bare = None
        if self.method:
            opinions = grounds.opinions(self._matrix)
            ours, scores = scores, self.method.predict(taste.row, grounds.columns, opinions).scores
            # The further it strays from the model, the wider its range has to be.
            variances += np.nan_to_num((scores - ours) / model.standard.deviation) ** 2
            _, places, given = opinions.raters
            echoed = (np.abs(given - scores[places]) < 1e-4) & self._quotes_others
            echoes = np.bincount(places[echoed], minlength=len(scores))
            bare = (grounds.raters < CROWD) | ((echoes > 0) & (echoes < CROWD))
        deviations = model.standard.deviation * np.sqrt(variances)
        doubts = variances / model.noise
        shown = forecasts = self._framed(scores, deviations, doubts, personal, grounds.raters)
        if bare is not None:
            shown = replace(forecasts, scores=np.where(bare, np.nan, forecasts.scores))
        return Outlook(forecasts, shown, deviations, shifts * (backers >= CROWD), grounds.raters)

    def _framed(
        self, scores: Floats, deviations: Floats, doubts: Floats, personal: Bools, raters: Ints
    ) -> Forecasts:
        low, high = self._matrix.scale.low, self._matrix.scale.high
        scores = np.minimum(np.maximum(scores, low), high)
        reach = _EIGHTY_PERCENT * self._model.narrowing * deviations
        fair = personal & (doubts < Forecasting.LOW_ABOVE)
        sure = fair & (doubts < Forecasting.HIGH_BELOW) & (raters >= CROWD)
        lows, highs = np.maximum(scores - reach, low), np.minimum(scores + reach, high)
        return Forecasts(scores, lows, highs, np.add(fair, sure, dtype=np.int8), personal)


def _carried(related: Floats, surprises: Floats) -> Floats:
    """How much of the surprises at the member's ratings carries over to each target."""
    carried: Floats = related @ surprises / _doubted_total(related)
    return carried


def _doubted_total(related: Floats) -> Floats:
    """The doubt keeps a few weak ties from carrying a whole surprise."""
    total: Floats = related.sum(axis=-1) + RelatedItems.DOUBT
    return total


def _has_shown_taste(taste: Taste) -> bool:
    """A few ratings, or the same score for everything, say nothing of what someone prefers."""
    scores = taste.scores
    return len(scores) >= Forecasting.ENOUGH_RATINGS and bool(np.count_nonzero(scores - scores[0]))


def chance_above(bar: float, scores: Floats, deviations: Floats) -> Floats:
    """The normal distribution's tail, by its logistic approximation."""
    return 0.5 + 0.5 * np.tanh(0.85 * (scores - bar) / deviations)
