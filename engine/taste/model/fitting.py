"""Fit the virtual users, of whom every taste is a mixture, by variational Bayes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.scale import Scale
from engine.taste.arrays import Floats, Ints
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
from engine.taste.tuning import (
    Fitting,
)

Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Standard:
    """The community's mean score and its deviation, which the first few ratings barely move."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, scale: Scale, scores: Floats) -> "Standard":
        doubt = 10
        usual_mean, usual_deviation = scale.low + 0.62 * scale.span, scale.span / 4
        mean = float(scores.sum(dtype=np.float64) + doubt * usual_mean) / (len(scores) + doubt)
        scatter = float(np.square(scores - mean).sum(dtype=np.float64))
        variance = (scatter + doubt * usual_deviation**2) / (len(scores) + doubt)
        return cls(mean, max(variance**0.5, scale.span / 20))

    def apply(self, scores: Floats) -> Floats:
        return (scores - self.mean) / self.deviation


class Side:
    """The members, or the items, during a fit."""

    def __init__(self, features: Floats, bands: Ints, counts: Ints, noise_doubt: float) -> None:
        self.prior = Prior(bands)
        self._features, self.counts, self._noise_doubt = features, counts, noise_doubt
        random = np.random.default_rng(len(counts))
        self.expected: Floats = np.zeros((SIZE, len(counts)), np.float32)  # the prior means
        self.means: Floats = 0.1 * random.standard_normal(self.expected.shape, np.float32)
        self.moments = moments_of(self.means, np.zeros((SIZE, SIZE, 1), np.float32))
        self.steadiness: Floats = np.ones(len(counts), np.float32)  # divides the common noise

    def update(
        self, other: "Side", chosen: sparse.sparray, scores: sparse.sparray, noise: float
    ) -> float:
        """Bring these beliefs into line with the other side's. Gives the common noise anew."""
        weighted = (other.moments * other.steadiness).T.copy()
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
        self.prior.learn_spread(self.means - self.expected, covariances)
        self.moments = moments_of(self.means, covariances)

        squares = _with_data(scores, np.square(scores.data)) @ other.steadiness
        errors = squared_errors(self.moments, totals, scored, squares)
        doubt = self._noise_doubt
        noise = float(errors @ self.steadiness + doubt * Fitting.USUAL_NOISE) / (scores.nnz + doubt)
        noise = max(noise, Fitting.LEAST_NOISE)
        self.steadiness = ((self.counts + doubt) / (errors / noise + doubt)).astype(np.float32)
        return noise

    def lean_on_families(self, artists: Ints) -> None:
        """Expect an album to be like its artist and their other albums, and an artist like those.

        `artists` gives each album's artist, and -1 for the rest. Nothing leans on its own scores.
        """
        is_album = artists >= 0
        families = np.where(is_album, artists, np.arange(len(artists)))
        plain = self.prior.weights.T @ self._features.T
        known = (self.counts / (self.counts + 5)).astype(np.float32)

        def of_relatives(values: Floats) -> Floats:
            totals = [np.bincount(families, row * known, len(known)) for row in values]
            return np.array(totals, np.float32)[:, families] - values * known

        weight = of_relatives(np.ones((1, len(known)), np.float32))
        as_album = Fitting.SIBLING_PULL * of_relatives(self.means - plain) / (weight + 1)
        as_artist = (of_relatives(self.means) - weight * plain) / (weight + 0.2)
        self.expected = plain + np.where(is_album, as_album, as_artist)


def item_side(features: Floats, bands: Ints, scores: sparse.csr_array) -> Side:
    counts = np.bincount(scores.indices, minlength=scores.shape[1])
    return Side(features, bands, counts, Fitting.ITEM_NOISE_DOUBT)


def member_side(features: Floats, bands: Ints, scores: sparse.csr_array) -> Side:
    return Side(features, bands, np.diff(scores.indptr), Fitting.MEMBER_NOISE_DOUBT)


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
    for sweep in range(sweeps):
        noise = members.update(items, chosen, scores, noise)
        if (artists >= 0).any():
            items.lean_on_families(artists)
        noise = items.update(members, chosen.T, scores.T, noise)
        if progress:
            progress(sweep + 1, sweeps)
    return noise


def _with_data(matrix: sparse.sparray, data: Floats) -> sparse.sparray:
    return type(matrix)((data, matrix.indices, matrix.indptr), shape=matrix.shape)
