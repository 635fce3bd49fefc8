"""The methods of Ringo (Shardanand 1994, chapter 4) and of videos@bellcore.com (Hill et al. 1995).

In the formulas `s` is a score, `w` a weight and `L` a threshold. Where the thesis's equations
4.12, 4.17 and 4.21 disagree with its prose, these follow the prose.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, largest, places_in
from engine.taste.data.columns import Raters
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.seen import Opinions
from engine.taste.model.method import Estimates, Method
from engine.taste.model.neighbors import Agreement, agreement_with, shared_scores, weights_above
from engine.taste.tuning import Neighbors, Published

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, slots=True)
class Average:
    """The item's mean score."""

    matrix: RatingMatrix

    def predict(self, row: int, columns: Ints, opinions: Opinions) -> Estimates:
        return _poll(opinions, np.ones(self.matrix.height), len(columns))


@dataclass(frozen=True, slots=True)
class MeanSquaredDifference:
    """Σws / Σw, where w = (L − D) / L and D is the mean squared difference of two members."""

    matrix: RatingMatrix

    def predict(self, row: int, columns: Ints, opinions: Opinions) -> Estimates:
        matrix = self.matrix
        pairs = shared_scores(matrix, row, matrix.member_scores(row))
        common = np.bincount(pairs.rows, minlength=matrix.height)
        squares = np.bincount(pairs.rows, np.square(pairs.mine - pairs.theirs), matrix.height)
        threshold = Published.MSD_THRESHOLD * (matrix.scale.span / 6) ** 2
        weights = np.maximum(1 - _ratio(squares, common, np.inf) / threshold, 0)
        return _poll(opinions, weights, len(columns))


@dataclass(frozen=True, slots=True)
class Pearson:
    """Own mean + Σw(s − their mean) / Σ|w|, where w = ±(|r| − L) / (1 − L) has the sign of r."""

    matrix: RatingMatrix

    def predict(self, row: int, columns: Ints, opinions: Opinions) -> Estimates:
        matrix = self.matrix
        r = pearson_to(matrix, row).similarity
        weights = (
            np.sign(r)
            * np.maximum(abs(r) - Published.PEARSON_THRESHOLD, 0)
            / (1 - Published.PEARSON_THRESHOLD)
        )
        rows, places, scores = opinions.raters
        if not weights[rows].any():
            return _silence(columns)
        means = _mean_scores(matrix, np.union1d(rows[weights[rows] != 0], [row]))
        shift = _weighted_mean(
            places, opinions.pooled(weights[rows]), scores - means[rows], len(columns)
        )
        return Estimates(means[row] + shift.scores, shift.support)


@dataclass(frozen=True, slots=True)
class ConstrainedPearson:
    """Σws / Σw, where w = ((β − L) / (1 − L))²."""

    matrix: RatingMatrix

    def predict(self, row: int, columns: Ints, opinions: Opinions) -> Estimates:
        beta = agreement_with(self.matrix, row, self.matrix.member_scores(row)).similarity
        return _poll(opinions, weights_above(beta, Neighbors.THRESHOLD), len(columns))


@dataclass(frozen=True, slots=True)
class ArtistArtist:
    """Σws / Σw over the member's own scores, where w = β² between that item and the one asked."""

    matrix: RatingMatrix

    def predict(self, row: int, columns: Ints, opinions: Opinions) -> Estimates:
        own, scores, _ = self.matrix.member_scores(row)
        if not len(own):
            return _silence(columns)
        asked = self._tables(opinions.raters, len(columns))
        totals, support = np.zeros(len(columns)), np.zeros(len(columns))
        step = max(_CELLS_AT_ONCE // max(self.matrix.height, len(columns)), 1)
        for start in range(0, len(own), step):
            part = slice(start, start + step)
            raters = Opinions.of_everyone(self.matrix, row, own[part]).raters
            weights = self._weights(asked, self._tables(raters, len(own[part])))
            weights[columns[:, None] == own[part]] = 0
            totals += weights @ scores[part]
            support += weights.sum(axis=1)
        return Estimates(_ratio(totals, support, np.nan), support)

    def _tables(self, raters: Raters, count: int) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Items by the other members: who rated each, and how far from the midpoint."""
        rows, places, scores = raters
        shape = (count, self.matrix.height)
        centred = sparse.csr_array((scores - self.matrix.scale.midpoint, (places, rows)), shape)
        ones = np.ones_like(centred.data)
        return sparse.csr_array((ones, centred.indices, centred.indptr), shape), centred

    @staticmethod
    def _weights(asked: tuple[sparse.csr_array, ...], own: tuple[sparse.csr_array, ...]) -> Floats:
        rated, centred = asked
        own_rated, own_centred = (table.T.toarray(order="C") for table in own)
        energy = (centred.power(2) @ own_rated) * (rated @ own_centred**2)
        beta = _ratio(centred @ own_centred, np.sqrt(energy), 0)
        return np.where(
            (beta > Neighbors.THRESHOLD) & (rated @ own_rated >= Published.FEWEST_COMMON_RATERS),
            beta**2,
            0,
        )


@dataclass(frozen=True, slots=True)
class Bellcore:
    """A regression of the member's scores on those of the most similar in a random sample.

    The paper does not say what becomes of a score that an adviser never gave. Here each adviser's
    scores are taken about their own mean and a missing one counts as that mean, so it moves
    nothing. A ridge keeps the regression solvable when there are more advisers than ratings. An
    item that no adviser has rated gets no prediction.
    """

    matrix: RatingMatrix

    def predict(self, row: int, columns: Ints, opinions: Opinions) -> Estimates:
        advisers, similarity = self._advisers(row)
        if not len(advisers):
            return _silence(columns)
        own, scores, _ = self.matrix.member_scores(row)
        heard = opinions.pooled(np.isin(opinions.raters.rows, advisers).astype(float)) > 0
        asked, rated = self._design(advisers, opinions.raters.at(heard), len(columns))
        known, _ = self._design(advisers, self.matrix.raters(own), len(own))
        here = np.flatnonzero(places_in(own, columns) >= 0)
        there = own.searchsorted(columns[here])
        known[there] = asked[here]
        ridge = Published.BELLCORE_RIDGE * (self.matrix.scale.span / 6) ** 2
        penalty = np.diag([0, *[ridge] * len(advisers)])
        solver = np.linalg.solve(known.T @ known + penalty, known.T)
        coefficients = solver @ scores
        predicted = asked @ coefficients
        # For an item that the member has rated, the value of the regression fitted without it.
        leverage = np.einsum("ij,ji->i", known[there], solver[:, there])
        predicted[here] = scores[there] - (scores[there] - predicted[here]) / (1 - leverage)
        support = rated @ similarity
        return Estimates(np.where(support > 0, predicted, np.nan), support)

    def _advisers(self, row: int) -> tuple[Ints, Floats]:
        height = self.matrix.height
        sample = np.random.default_rng(row + 1).choice(
            height, min(height, Published.BELLCORE_SAMPLE), False
        )
        agreement = pearson_to(self.matrix, row)
        sample = sample[agreement.similarity[sample] > 0]
        # Any two items in common give r = ±1, so few in common must count for less.
        advisers = sample[largest(agreement.discounted[sample], Published.BELLCORE_ADVISERS)]
        return advisers, agreement.similarity[advisers]

    def _design(self, advisers: Ints, raters: Raters, count: int) -> tuple[Floats, Floats]:
        """For each column, a constant and the advisers' centred scores; and who gave one."""
        means = _mean_scores(self.matrix, advisers)
        place_of = np.full(self.matrix.height, -1)
        place_of[advisers] = np.arange(len(advisers))
        rows, places, scores = raters.at(place_of[raters.rows] >= 0)
        centred, rated = np.zeros((2, count, len(advisers)))
        centred[places, place_of[rows]] = scores - means[rows]
        rated[places, place_of[rows]] = 1
        return np.column_stack([np.ones(count), centred]), rated


METHODS: dict[str, Callable[[RatingMatrix], Method]] = {
    "average": Average,
    "msd": MeanSquaredDifference,
    "pearson": Pearson,
    "constrained-pearson": ConstrainedPearson,
    "artist-artist": ArtistArtist,
    "bellcore": Bellcore,
}


def pearson_to(matrix: RatingMatrix, row: int) -> Agreement:
    """r = (nΣxy − ΣxΣy) / √((nΣx² − (Σx)²)(nΣy² − (Σy)²)) over shared items, for every row."""
    pairs = shared_scores(matrix, row, matrix.member_scores(row))
    x, y = pairs.mine.astype(np.float64), pairs.theirs.astype(np.float64)
    n = np.bincount(pairs.rows, minlength=matrix.height)
    sx, sy, sxx, syy, sxy = (
        np.bincount(pairs.rows, term, matrix.height) for term in (x, y, x * x, y * y, x * y)
    )
    spreads = np.array([n * sxx - sx * sx, n * syy - sy * sy], np.float64)
    # Someone who gave one score throughout has no spread, whatever rounding leaves behind.
    spreads[spreads < 1e-9 * np.array([n * sxx, n * syy])] = 0
    return Agreement(_ratio(n * sxy - sx * sy, np.sqrt(spreads.prod(axis=0)), 0), n)


def _poll(opinions: Opinions, weights: Floats, count: int) -> Estimates:
    """The mean of the others' scores, under a weight for each row."""
    rows, places, scores = opinions.raters
    return _weighted_mean(places, opinions.pooled(weights[rows]), scores, count)


def _weighted_mean(places: Ints, weights: Floats, scores: Floats, count: int) -> Estimates:
    support = np.bincount(places, abs(weights), count).astype(np.float64)
    return Estimates(_ratio(np.bincount(places, weights * scores, count), support, np.nan), support)


def _mean_scores(matrix: RatingMatrix, rows: Ints) -> Floats:
    """By row, the mean stated score of these members, and 0 for the rest."""
    rows, _, scores, stated = matrix.entries(rows)
    totals = np.bincount(rows, scores * stated, matrix.height)
    return _ratio(totals, np.bincount(rows, stated, matrix.height), 0)


def _silence(columns: Ints) -> Estimates:
    return Estimates(np.full(len(columns), np.nan), np.zeros(len(columns)))


def _ratio(top: Floats | Ints, bottom: Floats | Ints, otherwise: float) -> Floats:
    ratio: Floats = np.divide(
        top, bottom, out=np.full(top.shape, float(otherwise)), where=bottom > 0
    )
    return ratio
