"""A score, a range and a confidence: virtual users, corrected by related items and neighbours."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.factors import Model, Taste
from engine.taste.model.gaussians import INPUTS
from engine.taste.model.item_similarity import ItemSimilarity
from engine.taste.model.neighbor_correction import NeighborCorrection
from engine.taste.model.published import METHODS
from engine.taste.results import Forecast, Forecasts
from engine.taste.tuning import (
    CROWD,
    Forecasting,
    RelatedItems,
)

_EIGHTY_PERCENT = 1.2816
_BATCH = 2000


class Outlook(NamedTuple):
    """Forecasts, and the parts of the calculation that can explain them."""

    forecasts: Forecasts
    deviations: Floats
    backing: Floats  # how far neighbours raised each score, where a crowd of them rated it


class Forecaster:
    def __init__(self, matrix: RatingMatrix, model: Model, algorithm: str) -> None:
        """A published method's scores replace the model's, which still sets the range."""
        self._matrix, self._model = matrix, model
        self.method = None if algorithm == "ringo" else METHODS[algorithm](matrix)
        self._can_be_personal = algorithm != "average"
        self._quotes_others = algorithm not in ("average", "artist-artist")
        self._similarity, self._correction = (
            ItemSimilarity(matrix),
            NeighborCorrection(matrix, model),
        )

    def note(self, row: int, column: int, score: float | None) -> None:
        """Take in a changed score."""
        self._model.note(row, column, rated=score is not None)
        self._similarity.note(row, column, rated=score is not None)
        self._correction.note(row, column, score)

    def forecasts(self, row: int, ids: Ints) -> Forecasts:
        """For any items. Those that the member rated are predicted without that rating."""
        taste = self._model.taste(row)
        distinct, places = np.unique(ids, return_inverse=True)
        rated = np.isin(distinct, taste.ids, assume_unique=True)
        unrated, own = np.flatnonzero(~rated), np.flatnonzero(rated)
        batches = np.array_split(unrated, len(unrated) // _BATCH + 1)
        parts = [self.outlook(taste, distinct[batch]).forecasts for batch in batches]
        at_once = len(taste.ids) // Forecasting.FOLDS + 1
        count = math.ceil(len(own) / at_once)
        folds = [own[start::count] for start in range(count)]
        parts += [self._held_out(taste, distinct[fold]) for fold in folds]
        return Forecasts.joined(parts).at(np.concatenate(batches + folds).argsort()[places])

    def to_show(self, row: int, forecasts: Forecasts, ids: Ints) -> list[Forecast]:
        """Without a published method's figure where that gives away one or two people's score."""
        if self.method:
            distinct, first, places = np.unique(ids, return_index=True, return_inverse=True)
            columns = self._matrix.columns(distinct)
            rated = np.flatnonzero(columns >= 0)
            rows, where, scores = self._matrix.raters(columns[rated])
            where, scores = rated[where[rows != row]], scores[rows != row]
            echoed = np.abs(scores - forecasts.scores[first][where]) < 1e-4
            echoes = np.bincount(where[echoed], minlength=len(distinct)) * self._quotes_others
            bare = np.bincount(where, minlength=len(distinct)) < CROWD
            bare |= (echoes > 0) & (echoes < CROWD)
            forecasts = replace(forecasts, scores=np.where(bare[places], np.nan, forecasts.scores))
        return forecasts.listed()

    def sketch(self, taste: Taste, ids: Ints) -> tuple[Floats, Floats]:
        """Scores and deviations without the costly corrections, to sift many items by."""
        columns = self._matrix.columns(ids)
        means, variances = self._model.predict(taste, *self._beliefs(taste, ids, columns))
        if self._matrix.items.has_relations:
            related = self._similarity.by_nature(ids, taste.ids, self._matrix.rater_counts(columns))
            means += related @ taste.surprises / (related.sum(axis=1) + RelatedItems.DOUBT)
        standard = self._model.standard
        return standard.mean + standard.deviation * means, standard.deviation * np.sqrt(variances)

    def outlook(self, taste: Taste, ids: Ints, moments: Floats | None = None) -> Outlook:
        """For distinct items that are not among the taste's ratings."""
        matrix, model = self._matrix, self._model
        columns = matrix.columns(ids)
        usual, steadiness = self._beliefs(taste, ids, columns)
        moments = usual if moments is None else moments
        means, variances = model.predict(taste, moments, steadiness)
        raters = self._matrix.rater_counts(columns)
        related, linked = self._similarity.by_raters(taste.row, columns, taste.columns)
        personal = linked & (self._can_be_personal and _has_shown_taste(taste))
        if matrix.items.has_relations:
            related += self._similarity.by_nature(ids, taste.ids, raters)
        means += related @ taste.surprises / (related.sum(axis=1) + RelatedItems.DOUBT)
        shifts, backers = self._correction.corrections(taste, columns, moments)
        scores = model.standard.mean + model.standard.deviation * (means + shifts)
        if self.method:
            ours, scores = scores, np.full(len(ids), np.nan)
            scores[columns >= 0] = self.method.predict(taste.row, columns[columns >= 0]).scores
            # The further it strays from the model, the wider its range has to be.
            variances += np.nan_to_num((scores - ours) / model.standard.deviation) ** 2
        deviations = model.standard.deviation * np.sqrt(variances)
        forecasts = self._framed(scores, deviations, variances / model.noise, personal, raters)
        return Outlook(forecasts, deviations, shifts * (backers >= CROWD))

    def influences(self, taste: Taste, item: int) -> Floats:
        """How far each of the member's ratings moves the forecast for an item, standardised.

        The forecast is linear in their scores; each counts by its distance from the item's usual.
        """
        ids = np.array([item])
        columns = self._matrix.columns(ids)
        target = self._model.beliefs(taste.row, ids, columns)[0][0, INPUTS]
        sources, steadiness = self._model.beliefs(taste.row, taste.ids, taste.columns)
        precisions = steadiness / self._model.noise
        # The member's general generosity is left out: it is no reason for this item in particular.
        through_taste = (
            sources[:, INPUTS[1:]] @ (taste.covariance[1:, 1:] @ target[1:]) * precisions
        )
        departures = self._model.standard.apply(taste.scores) - sources[:, 1] - taste.moments[1]
        related = self._similarity.by_raters(taste.row, columns, taste.columns)[0][0]
        related += self._similarity.by_nature(ids, taste.ids, self._matrix.rater_counts(columns))[0]
        through_related = related * taste.surprises / (related.sum() + RelatedItems.DOUBT)
        influences: Floats = through_taste * departures + through_related
        return influences

    def _beliefs(self, taste: Taste, ids: Ints, columns: Ints) -> tuple[Floats, Floats]:
        """A newcomer's forecast is nearly the item's mean, so it ignores one or two raters."""
        if len(taste.ids) < Forecasting.ENOUGH_RATINGS:
            columns = np.where(self._matrix.rater_counts(columns) >= CROWD, columns, -1)
        return self._model.beliefs(taste.row, ids, columns)

    def _held_out(self, taste: Taste, ids: Ints) -> Forecasts:
        matrix = self._matrix
        columns = matrix.columns(ids)
        hidden = np.isin(taste.profile.columns, columns, assume_unique=True)
        hidden |= ~taste.profile.stated & np.isin(
            taste.profile.columns, matrix.artist_columns[columns]
        )
        rest = self._model.taste(taste.row, taste.profile.at(~hidden))
        moments, _ = self._model.beliefs(taste.row, ids, columns)
        few = matrix.counts[columns] <= Forecasting.MANY_RATERS
        moments[few] = self._model.beliefs_without(taste.row, columns[few])
        if len(rest.ids) < Forecasting.ENOUGH_RATINGS:
            scarce = matrix.counts[columns] <= CROWD
            moments[scarce] = self._model.beliefs(
                taste.row, ids[scarce], np.full(scarce.sum(), -1)
            )[0]
        return self.outlook(rest, ids, moments).forecasts

    def _framed(
        self, scores: Floats, deviations: Floats, doubts: Floats, personal: Bools, raters: Ints
    ) -> Forecasts:
        low, high = self._matrix.scale.low, self._matrix.scale.high
        scores = np.minimum(np.maximum(scores, low), high)
        reach = _EIGHTY_PERCENT * deviations
        fair = personal & (doubts < Forecasting.LOW_ABOVE)
        confidences = np.add(
            fair, fair & (doubts < Forecasting.HIGH_BELOW) & (raters >= CROWD), dtype=np.int8
        )
        lows, highs = np.maximum(scores - reach, low), np.minimum(scores + reach, high)
        return Forecasts(scores, lows, highs, confidences, personal)


def _has_shown_taste(taste: Taste) -> bool:
    """A few ratings, or the same score for everything, say nothing of what someone prefers."""
    return len(taste.scores) >= Forecasting.ENOUGH_RATINGS and bool(
        taste.scores.min() < taste.scores.max()
    )


def chance_above(bar: float, scores: Floats, deviations: Floats) -> Floats:
    """The normal distribution's tail, by its logistic approximation."""
    return 0.5 + 0.5 * np.tanh(0.85 * (scores - bar) / deviations)
