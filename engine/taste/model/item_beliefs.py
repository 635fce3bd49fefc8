"""What is believed of each item: as fitted, or solved again from some of its scores."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.taste.arrays import Bools, Floats, Ints, grown, with_room
from engine.taste.data.columns import Change, Raters
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.fitting import Families, steadiness_of
from engine.taste.model.gaussians import (
    MOMENTS,
    SIZE,
    Beliefs,
    invert,
    moments_of,
    squared_errors,
    testimony,
    transform,
)
from engine.taste.model.members import MemberBeliefs
from engine.taste.model.training import Fit
from engine.taste.tuning import Fitting, Forecasting, Privacy

# Who has rated a column since it was solved: nobody, several, or else one row plus this offset.
_NOBODY, _SEVERAL, _FIRST_ROW = 0, 1, 3


class _Sums(NamedTuple):
    """Over each item's ratings, weighted by the raters' loudness over the noise."""

    moments: Floats
    scored_means: Floats
    squares: Floats


class ItemBeliefs:
    """An item is worked out only when somebody asks, so a huge import costs others little."""

    def __init__(
        self, matrix: RatingMatrix, influence: Influence, members: MemberBeliefs, fit: Fit
    ) -> None:
        self._matrix, self._influence, self._members = matrix, influence, members
        self._standard, self._noise, self._prior = fit.standard, fit.noise, fit.items.prior
        self._genres, self._places, self._atlas = fit.genres, fit.places, fit.atlas
        self._fitted_plain: Floats = fit.items.plain.T.copy()
        # By column. The first moment is 0 until the item is first needed.
        self._moments: Floats = np.zeros((matrix.width, MOMENTS), np.float32)
        self._steadiness: Floats = np.ones(matrix.width, np.float32)
        self._expected: Floats = np.zeros((matrix.width, SIZE), np.float32)
        self._moments[fit.columns] = fit.items.moments.T
        self._steadiness[fit.columns] = fit.items.steadiness
        self._expected[fit.columns] = fit.items.expected.T
        self._news: Ints = np.full(matrix.width, _SEVERAL, np.int32)
        self._news[fit.columns] = _NOBODY

    def widen(self) -> None:
        width = self._matrix.width
        self._moments, self._expected = (
            with_room(self._moments, width),
            with_room(self._expected, width),
        )
        self._steadiness, self._news = grown(self._steadiness, width, 1), grown(self._news, width)

    def note(self, change: Change) -> None:
        few = self._matrix.counts[change.columns] < Fitting.FEW_RATERS
        few |= self._moments[:, 0][change.columns] == 0
        if np.count_nonzero(few):
            columns, mark = change.columns[few], change.row + _FIRST_ROW
            news = self._news[columns]
            alone = change.has[few] & ((news == _NOBODY) | (news == mark))
            self._news[columns] = np.where(alone, mark, _SEVERAL)

    def vectors(self) -> Floats:
        """By column, where each item lies among the tastes."""
        return self._moments[: self._matrix.width, 2 : SIZE + 1]

    def stored(self, columns: Ints) -> Beliefs:
        """As they were last solved, which may be before the newest scores."""
        moments = self._moments.take(columns, axis=0)
        if np.count_nonzero(moments[:, 0]) < len(columns):
            new = columns[moments[:, 0] == 0]
            self._expected[new] = self._expect(self._matrix.item_ids[new])
            self._moments[new] = self._prior_moments(self._expected[new])
            moments = self._moments.take(columns, axis=0)
        return Beliefs(moments, self._steadiness.take(columns))

    def current(self, asker: int, ids: Ints, columns: Ints) -> Beliefs:
        """Of any items; one with column −1 gets its prior. The asker's own scores can wait."""
        rated = columns >= 0
        if np.count_nonzero(rated) < len(rated):
            beliefs = Beliefs(np.empty((len(ids), MOMENTS), np.float32), np.ones(len(ids)))
            beliefs.put(rated, self.current(asker, ids[rated], columns[rated]))
            beliefs.moments[~rated] = self._prior_moments(self._expect(ids[~rated]))
            return beliefs
        news = self._news.take(columns)
        if np.count_nonzero(news) and len(
            due := columns[(news != _NOBODY) & (news != asker + _FIRST_ROW)]
        ):
            self._moments[due], self._news[due] = self.without(-1, due), _NOBODY
        return self.stored(columns)

    def without(self, row: int, columns: Ints) -> Floats:
        """The moments that these items would have if the member in `row` had not rated them."""
        steadiness = self.stored(columns).steadiness
        raters = self._matrix.raters(columns)
        stated = self._matrix.are_stated(raters.rows, columns[raters.places])
        sums = self._sums(raters.at(stated & (raters.rows != row)), len(columns))
        covariances, pull = self._solved(sums, steadiness)
        return moments_of(self._means(covariances, pull, self._expected[columns].T), covariances).T

    def from_scores(self, ids: Ints, raters: Raters, whole: Bools) -> Beliefs:
        """Of items with rising ids, as if these were their only scores.

        Where an item's `whole` family is among them, its lean on them is worked out afresh too.
        """
        matrix, columns = self._matrix, self._matrix.columns(ids)
        sums = self._sums(raters, len(ids))
        counts = np.bincount(raters.places, self._influence.credence[raters.rows], len(ids))
        covariances, pull = self._solved(sums, np.ones(len(ids), np.float32))
        plain = self._plain(ids, columns)
        plain[~whole] = self._leaning(columns[~whole])
        means = self._means(covariances, pull, plain.T)
        artists = np.where(whole, matrix.items.artists_among(ids), -1)
        if (artists >= 0).any():
            families = Families(artists, counts)
            for _ in range(Privacy.FAMILY_ROUNDS):
                means = self._means(covariances, pull, families.expected(plain.T, means))
        moments = moments_of(means, covariances)
        errors = squared_errors(moments, *sums)
        return Beliefs(moments.T, steadiness_of(counts, errors, Fitting.ITEM_NOISE_DOUBT))

    def are_settled(self, columns: Ints) -> Bools:
        """Whether so many have rated each that no one score leaves a trace."""
        return self._matrix.rater_counts(columns) > Forecasting.MANY_RATERS

    def _sums(self, raters: Raters, count: int) -> _Sums:
        rows, places, scores = raters
        members, scores = self._members.moments, self._standard.apply(scores)
        weights = self._members.loudness[rows] / np.float32(self._noise)
        order = places.argsort(kind="stable")
        starts = places[order].searchsorted(np.arange(count + 1))
        heard = sparse.csr_array((weights[order], rows[order], starts), (count, len(members)))
        totals = heard @ members
        heard.data = heard.data * scores[order]
        scored = (heard @ members)[:, : SIZE + 1]
        squares = np.bincount(places, weights * scores * scores, count).astype(np.float32)
        return _Sums(totals.T, scored.T, squares)

    def _solved(self, sums: _Sums, steadiness: Floats) -> tuple[Floats, Floats]:
        """The posterior covariances, and the scores' pull on the means."""
        curvature, pull = testimony(sums.moments, sums.scored_means)
        precisions = curvature * steadiness + self._prior.precision[:, :, None]
        return invert(precisions), pull * steadiness

    def _means(self, covariances: Floats, pull: Floats, expected: Floats) -> Floats:
        return transform(covariances, pull + self._prior.precision @ expected)

    def _leaning(self, columns: Ints) -> Floats:
        self.stored(columns)
        return self._expected[columns]

    def _plain(self, ids: Ints, columns: Ints) -> Floats:
        """The prior means from features alone."""
        places = np.where(columns >= 0, self._places.take(columns, mode="clip"), -1)
        plain = np.empty((len(ids), SIZE), np.float32)
        plain[places >= 0] = self._fitted_plain[places[places >= 0]]
        if len(unseen := ids[places < 0]):
            plain[places < 0] = self._by_nature(unseen)
        return plain

    def _by_nature(self, ids: Ints) -> Floats:
        weights, genres = self._prior.weights, self._matrix.items.genre_shares(ids, self._genres)
        features = np.hstack([self._atlas.traits(ids), genres])
        means: Floats = weights[0] + features @ weights[len(weights) - features.shape[1] :]
        return means

    def _expect(self, ids: Ints) -> Floats:
        """The prior means of items that the fit did not see: by nature, and an album's artist."""
        expected = self._by_nature(ids)
        parents = self._matrix.items.parents[ids]
        artists = self._matrix.columns(parents)
        led = np.flatnonzero(artists >= 0)
        led = led[self._moments[artists[led], 0] > 0]
        toward = self._moments[artists[led], 1 : SIZE + 1] - self._by_nature(parents[led])
        expected[led] += Fitting.ARTIST_PULL * toward
        return expected

    def _prior_moments(self, expected: Floats) -> Floats:
        return moments_of(expected.T, self._prior.covariance[:, :, None]).T
