"""The fitted virtual users, kept in step with the ratings that arrive between fits."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, grown
from engine.taste.data.matrix import MemberScores, RatingMatrix
from engine.taste.model import fitting
from engine.taste.model.features import Choices, common_genres, ticks
from engine.taste.model.fitting import Progress, Standard
from engine.taste.model.gaussians import (
    MOMENTS,
    SIZE,
    expected_scores,
    expected_squares,
    moments_of,
    squared_errors,
    testimony,
)
from engine.taste.tuning import (
    Features,
    Fitting,
    Forecasting,
)

_SEVERAL = -2


@dataclass(frozen=True, slots=True)
class Taste:
    """A belief about one member, and the ratings that it rests on."""

    row: int
    profile: MemberScores
    columns: Ints  # of the stated ratings alone, like the next three
    ids: Ints
    scores: Floats
    surprises: Floats  # standardised score minus the model's
    moments: Floats
    covariance: Floats
    steadiness: float
    level: float  # their usual standardised score
    stretch: float  # how much further than others they stray from it


class Model:
    def __init__(
        self, matrix: RatingMatrix, rows: Ints, *, quick: bool, progress: Progress | None
    ) -> None:
        """Fit to the stated ratings in `rows`."""
        self._matrix = matrix
        scores = matrix.table()
        scores = scores[rows] if len(rows) < matrix.height else scores
        self.standard = Standard.of(matrix.scale, scores.data)
        scores.data = self.standard.apply(scores.data)

        patterns, chosen = 0 if quick else Features.PATTERNS, ticks(scores)
        self._choices = Choices.learn(chosen, patterns)
        members = fitting.member_side(self._choices.of_all(chosen), self._choices.bands(), scores)
        audiences = Choices.learn(chosen := chosen.T.tocsr(), patterns)
        ids = matrix.item_ids[: matrix.width]
        self._genres = common_genres(matrix.items.genres[ids])
        features = np.hstack(
            [audiences.of_all(chosen), matrix.items.genre_shares(ids, self._genres)]
        )
        items = fitting.item_side(features, audiences.bands(len(self._genres)), scores)
        del chosen

        artists = matrix.artist_columns[: matrix.width]
        sweeps = (
            Fitting.QUICK_SWEEPS
            if quick
            else Fitting.SWEEPS_WHEN_LARGE
            if scores.nnz > Fitting.LARGE
            else Fitting.SWEEPS
        )
        self.noise = fitting.converge(members, items, scores, artists, sweeps, progress)
        self._member_prior, self._item_prior = members.prior, items.prior
        self._unheard = audiences.of(np.zeros(0, np.int64))

        # By row; a member whom the fit left out has zeros until they rate again.
        self.member_moments: Floats = np.zeros((matrix.height, MOMENTS), np.float32)
        self.member_moments[rows] = members.moments.T
        self._member_steadiness: Floats = np.ones(matrix.height, np.float32)
        self._member_steadiness[rows] = members.steadiness
        # By column.
        self._item_moments: Floats = items.moments.T.copy()
        self._item_steadiness = items.steadiness
        self._expected: Floats = items.expected.T.copy()
        self._width = matrix.width
        self._stale_rows: set[int] = set()
        # With the one row whose new score made it stale, or else _SEVERAL.
        self._stale_columns: dict[int, int] = {}

    def note(self, row: int, column: int, *, rated: bool) -> None:
        """A score has changed. The solving waits until somebody asks."""
        self._stale_rows.add(row)
        if self._matrix.counts[column] < Fitting.FEW_RATERS:
            alone = rated and self._stale_columns.get(column, row) == row
            self._stale_columns[column] = row if alone else _SEVERAL

    def taste(self, row: int, profile: MemberScores | None = None) -> Taste:
        """The member's taste now, or as it would be if `profile` held all their ratings."""
        fresh = self._catch_up(row)
        if fresh is None or profile is not None:
            fresh = self._solve_member(row, profile or self._matrix.profile(row))
        return self._solve_member(row, fresh.profile) if self._renew(row, fresh.columns) else fresh

    def item_vectors(self) -> Floats:
        """By column, where each item lies among the tastes."""
        self._catch_up(-1)
        return self._item_moments[: self._width, 2 : SIZE + 1]

    def beliefs(self, asker: int, ids: Ints, columns: Ints) -> tuple[Floats, Floats]:
        """The moments and the steadiness of any items; one with column -1 gets its prior."""
        self._renew(asker, columns)
        rated = columns >= 0
        if np.count_nonzero(rated) == len(rated):
            return self._item_moments.take(columns, axis=0), self._item_steadiness.take(columns)
        moments, steadiness = np.empty((len(ids), MOMENTS), np.float32), np.ones(len(ids))
        moments[rated], steadiness[rated] = self.beliefs(asker, ids[rated], columns[rated])
        moments[~rated] = self._prior_moments(self._expect(ids[~rated]))
        return moments, steadiness

    def beliefs_without(self, row: int, columns: Ints) -> Floats:
        """The moments that these items would have if the member in `row` had not rated them."""
        matrix = self._matrix
        rows, places, scores = matrix.raters(columns)
        kept = (rows != row) & matrix.are_stated(rows, columns[places])
        rows, places = rows[kept], places[kept]
        weights = (
            self._member_steadiness[rows] * self._item_steadiness[columns][places] / self.noise
        )
        shape = (len(columns), len(self.member_moments))
        heard = sparse.coo_array((weights, (places, rows)), shape)
        totals = heard @ self.member_moments
        heard.data = weights * self.standard.apply(scores[kept])
        curvature, pull = testimony(totals.T, (heard @ self.member_moments).T)
        precision = self._item_prior.precision
        covariances = np.linalg.inv(curvature.T + precision)
        pull = pull.T + self._expected[columns] @ precision
        return moments_of(np.einsum("nij,nj->in", covariances, pull), covariances.T).T

    def predict(self, taste: Taste, moments: Floats, steadiness: Floats) -> tuple[Floats, Floats]:
        """The mean and the variance of the member's standardised score for each item."""
        means = expected_scores(taste.moments, moments)
        doubt = expected_squares(taste.moments, moments) - means * means
        means += taste.stretch * (means - taste.level)
        return means, doubt + self.noise / taste.steadiness / steadiness

    def _solve_member(self, row: int, profile: MemberScores) -> Taste:
        columns, scores, _ = (
            profile.at(profile.stated) if self._matrix.items.has_albums else profile
        )
        standard = self.standard.apply(scores)
        items = self._item_moments.take(columns, axis=0)
        weights = self._item_steadiness.take(columns) / self.noise
        totals, scored = weights @ items, (weights * standard) @ items[:, : SIZE + 1]
        curvature, pull = testimony(totals, scored)
        prior = self._member_prior
        expected = prior.precision @ (self._choices.of(columns) @ prior.weights)
        covariance = np.linalg.inv(curvature + prior.precision)
        moments = moments_of(covariance @ (pull + expected), covariance)
        surprises = standard - expected_scores(moments, items)
        error = float(squared_errors(moments, totals, scored, weights @ (standard * standard)))
        count, level = len(columns), float(standard.sum()) / (len(columns) + 3)
        strayed = standard - level
        scatter = float(strayed @ strayed)
        return Taste(
            row,
            profile,
            columns,
            self._matrix.item_ids.take(columns),
            scores,
            surprises,
            moments,
            covariance,
            steadiness=(count + Fitting.MEMBER_NOISE_DOUBT) / (error + Fitting.MEMBER_NOISE_DOUBT),
            level=level,
            stretch=Forecasting.STRETCH * math.log((scatter + 5) / (count + 5)),
        )

    def _catch_up(self, asker: int) -> Taste | None:
        """Take in new items and changed members. Gives the asker's taste if it changed."""
        matrix, fresh = self._matrix, None
        if self._width < matrix.width:
            expected = self._expect(matrix.item_ids[self._width : matrix.width])
            new = slice(self._width, matrix.width)
            self._expected = grown(self._expected, matrix.width)
            self._item_moments = grown(self._item_moments, matrix.width)
            self._item_steadiness = grown(self._item_steadiness, matrix.width, 1)
            self._expected[new], self._item_moments[new] = expected, self._prior_moments(expected)
            self._width = matrix.width
        self.member_moments = grown(self.member_moments, matrix.height)
        self._member_steadiness = grown(self._member_steadiness, matrix.height, 1)
        for row in self._stale_rows:
            taste = self._solve_member(row, matrix.profile(row))
            self.member_moments[row] = taste.moments if len(taste.columns) else 0
            self._member_steadiness[row] = taste.steadiness
            fresh = taste if row == asker else fresh
        self._stale_rows.clear()
        return fresh

    def _renew(self, asker: int, columns: Ints) -> bool:
        """Solve those of the items that others have rated since. One's own scores can wait."""
        stale = self._stale_columns.keys() & columns.tolist()
        due = [column for column in stale if self._stale_columns[column] != asker]
        if due:
            self._item_moments[due] = self.beliefs_without(-1, np.array(due))
            for column in due:
                del self._stale_columns[column]
        return bool(due)

    def _expect(self, ids: Ints) -> Floats:
        """The prior means of items that the fit did not see: from genres, and an album's artist."""
        items, weights = self._matrix.items, self._item_prior.weights
        genres = items.genre_shares(ids, self._genres)
        plain = len(self._unheard)
        expected: Floats = self._unheard @ weights[:plain] + genres @ weights[plain:]
        artists = self._matrix.columns(items.parents[ids])
        led = (artists >= 0) & (artists < self._width)
        expected[led] += Fitting.ARTIST_PULL * (
            self._item_moments[artists[led], 1 : SIZE + 1] - expected[led]
        )
        return expected

    def _prior_moments(self, expected: Floats) -> Floats:
        return moments_of(expected.T, self._item_prior.covariance[:, :, None]).T
