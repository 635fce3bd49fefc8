"""Fit the virtual users, of whom every taste is a mixture, by variational Bayes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.scale import Scale
from engine.taste.arrays import Floats, Ints, with_data
from engine.taste.model.features import ticks
from engine.taste.model.gaussians import (
    SIZE,
    invert,
    moments_of,
    squared_errors,
    testimony,
    transform,
)
from engine.taste.model.priors import Prior
from engine.taste.tuning import Fitting

_STARTS = 4099

Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Standard:
    """The community's mean score and its deviation, which the first few ratings barely move."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, scale: Scale, scores: Floats, weights: Floats) -> "Standard":
        doubt = Fitting.SCALE_DOUBT
        usual_mean, usual_deviation = (
            scale.low + Fitting.USUAL_MEAN * scale.span,
            Fitting.USUAL_DEVIATION * scale.span,
        )
        count = float(weights.sum(dtype=np.float64)) + doubt
        mean = float((scores * weights).sum(dtype=np.float64) + doubt * usual_mean) / count
        scatter = float((np.square(scores - mean) * weights).sum(dtype=np.float64))
        variance = (scatter + doubt * usual_deviation**2) / count
        return cls(mean, max(variance**0.5, scale.span / 20))

    def apply(self, scores: Floats) -> Floats:
        return (scores - self.mean) / self.deviation


class Weights(NamedTuple):
    """For each member, or each item."""

    ids: Ints
    counts: Floats | Ints  # of the ratings that it is solved from
    shares: Floats  # its say in the prior
    credence: Floats  # how far the other side believes its ratings
    ceilings: Floats  # on its steadiness, as the other side counts it


class Side:
    """The members, or the items, during a fit."""

    def __init__(self, features: Floats, bands: Ints, weights: Weights, noise_doubt: float) -> None:
        self.prior = Prior(bands, weights.shares)
        self._features, self.weights, self._noise_doubt = features, weights, noise_doubt
        count = len(features)
        self.expected: Floats = self.plain  # the prior means
        # Each one's start follows from its id, so that others' arrival does not reshuffle the fit.
        starts = np.random.default_rng(0).standard_normal((_STARTS, SIZE), np.float32)
        self.means: Floats = 0.1 * starts[weights.ids % _STARTS].T.copy()
        self.moments = moments_of(self.means, np.zeros((SIZE, SIZE, 1), np.float32))
        self.errors: Floats = np.zeros(
            count, np.float32
        )  # summed squares, as the other side weighs
        self.usual_doubt: Floats = np.zeros((SIZE, SIZE))  # the covariance behind a typical rating
        self.steadiness: Floats = np.ones(count, np.float32)  # divides the common noise

    @property
    def plain(self) -> Floats:
        """The prior means from features alone."""
        return self.prior.weights.T @ self._features.T

    @property
    def loudness(self) -> Floats:
        """The weight of each one's ratings with the other side."""
        return self.weights.credence * np.minimum(self.steadiness, self.weights.ceilings)

    def update(
        self, other: "Side", chosen: sparse.sparray, scores: sparse.sparray, noise: float
    ) -> Floats:
        """Bring these beliefs into line with the other side's. Gives their covariances."""
        loudness = other.loudness
        weighted = (other.moments * loudness).T.copy()
        totals = (chosen @ weighted).T.copy()
        scored = (scores @ weighted[:, : SIZE + 1]).T.copy()
        curvature, pull = testimony(totals, scored)
        curvature *= self.steadiness / noise
        curvature += self.prior.precision[:, :, None]
        covariances = invert(curvature)
        pull = pull * (self.steadiness / noise) + self.prior.precision @ self.expected
        self.means = transform(covariances, pull)

        moved = self.prior.regress(self._features, self.means - self.expected, covariances)
        self.expected += moved
        self.means += transform(covariances, self.prior.precision @ moved)
        self.moments = moments_of(self.means, covariances)
        squares = with_data(scores, np.square(scores.data)) @ loudness
        self.errors = squared_errors(self.moments, totals, scored, squares)
        say = (self.weights.counts * self.weights.shares).astype(np.float32)
        self.usual_doubt = covariances @ say / max(float(say.sum()), 1)
        return covariances

    def common_noise(self) -> float:
        shares, doubt = self.weights.shares, Fitting.NOISE_DOUBT
        errors = float(self.errors @ (self.steadiness * shares)) + doubt * Fitting.USUAL_NOISE
        return max(errors / (float(self.weights.counts @ shares) + doubt), Fitting.LEAST_NOISE)

    def learn_steadiness(self, noise: float) -> None:
        self.steadiness = steadiness_of(self.weights.counts, self.errors / noise, self._noise_doubt)


def steadiness_of(counts: Floats | Ints, errors: Floats, doubt: float) -> Floats:
    """How much less noisy than usual some ratings are, given their squared error over the noise."""
    return ((counts + doubt) / (errors + doubt)).astype(np.float32)


class Families:
    """An album is expected to be like its artist and their other albums, and an artist like those.

    Nothing leans on its own scores.
    """

    def __init__(self, artists: Ints, counts: Floats | Ints) -> None:
        """`artists` gives the position of each album's artist, and −1 for the rest."""
        self._is_album = artists >= 0
        self._families = np.where(self._is_album, artists, np.arange(len(artists)))
        self._known = (counts / (counts + Fitting.FAMILY_DOUBT)).astype(np.float32)
        layout = (self._known, self._families, np.arange(len(artists) + 1))
        self._gather = sparse.csc_array(layout, shape=(len(artists), len(artists)))
        self._weight = self._of_relatives(np.ones((1, len(artists)), np.float32))

    def expected(self, plain: Floats, means: Floats) -> Floats:
        """The prior means, given those from features alone and the posterior means."""
        weight = self._weight
        as_album = Fitting.SIBLING_PULL * self._of_relatives(means - plain) / (weight + 1)
        as_artist = (self._of_relatives(means) - weight * plain) / (weight + 0.2)
        return plain + np.where(self._is_album, as_album, as_artist)

    def _of_relatives(self, values: Floats) -> Floats:
        totals: Floats = (self._gather @ values.T)[self._families].T
        return totals - values * self._known


def converge(
    members: Side,
    items: Side,
    scores: sparse.csr_array,
    artists: Ints,
    sweeps: int,
    progress: Progress | None,
) -> float:
    """Update each side in turn from standardised scores. Gives the common noise variance."""
    chosen, noise = ticks(scores), Fitting.USUAL_NOISE
    families = Families(artists, items.weights.counts) if (artists >= 0).any() else None
    for sweep in range(sweeps):
        for side, other, cells in (
            (members, items, (chosen, scores)),
            (items, members, (chosen.T, scores.T)),
        ):
            if families and side is items:
                items.expected = families.expected(items.plain, items.means)
            covariances = side.update(other, *cells, noise)
            if sweep >= Fitting.WARM_UP * sweeps:
                side.prior.learn_spread(side.means - side.expected, covariances)
            # Only by member can an outsized library be given less say in the noise.
            if side is members:
                noise = side.common_noise()
            side.learn_steadiness(noise)
        if progress:
            progress(sweep + 1, sweeps)
    return noise
