"""What can be said of a member or an item before looking at any score.

What someone chose to rate is evidence of their taste, and who chose to rate an item is evidence
of its nature.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, largest, orthonormal, with_data
from engine.taste.tuning import Features, Fitting


def ticks(scores: sparse.csr_array) -> sparse.csr_array:
    """1 wherever there is a score."""
    return with_data(scores, np.ones(scores.nnz, np.float32))


@dataclass(frozen=True, slots=True)
class Choices:
    """Turns a row of ticks into [1, log count, coordinates along the main patterns of choice]."""

    loadings: Floats  # columns by patterns
    centre: Floats
    fewest: float  # the range of counts that was seen, outside which nothing is inferred
    most: float
    trust: float

    @classmethod
    def learn(cls, chosen: sparse.csr_array, patterns: int, people: int) -> "Choices":
        trust = people**2 / (people**2 + Features.HALF_TRUSTED_PEOPLE**2)
        if not (has_any := np.diff(chosen.indptr) > 0).all():
            chosen = chosen[has_any]
        counts = np.diff(chosen.indptr)
        row_weights = (np.maximum(counts, 1) ** -0.5).astype(np.float32)[:, None]
        column_weights = ((chosen.sum(axis=0) + 5) ** -Features.POPULARITY_DAMPING).astype(
            np.float32
        )[:, None]
        if chosen.nnz:
            column_weights /= np.sqrt(np.mean((chosen @ column_weights**2) * row_weights**2))
        patterns = min(patterns, min(chosen.shape) // 2)
        loadings = np.zeros((chosen.shape[1], 0), np.float32)
        if patterns and chosen.nnz:
            loadings = column_weights * _main_patterns(
                chosen, row_weights, column_weights, patterns
            )
        if not len(counts):
            return cls(loadings, np.zeros(2, np.float32), 1, 1, 0)
        logs = np.log1p(counts)
        coordinates = (chosen.T @ row_weights).T @ loadings / len(counts)
        centre = np.array([0, logs.mean(), *coordinates[0]], np.float32)
        return cls(loadings, centre, float(np.quantile(counts, 0.01)), float(counts.max()), trust)

    def of_all(self, chosen: sparse.csr_array) -> Floats:
        counts = np.diff(chosen.indptr).astype(np.float32)
        features = np.zeros((len(self.centre), len(counts)), np.float32)
        return self._filled(features, counts, (chosen @ self.loadings).T).T.copy()

    def of(self, columns: Ints) -> Floats:
        """For one row. Columns that the fit did not see are −1."""
        totals = (columns >= 0) @ self.loadings.take(columns, axis=0) if len(self.loadings) else 0
        return self._filled(np.empty(len(self.centre), np.float32), len(columns), totals)

    def _filled(self, features: Floats, counts: Floats | int, totals: Floats | int) -> Floats:
        """Any batch is on the last axis."""
        features[0], features[1] = 0, np.log1p(np.minimum(counts, self.most))
        features[2:] = totals / (counts + 1e-9) ** 0.5
        features.T[...] -= self.centre
        # The regression knows nothing of a row with fewer ticks than nearly all those it saw.
        features *= self.trust * np.minimum(counts / self.fewest, 1) ** 2
        features[0] = 1
        return features

    def bands(self, traits: int = 0, genres: int = 0) -> Ints:
        bands = np.searchsorted(Features.BAND_STARTS, np.arange(len(self.centre)), side="right")
        return np.append(bands, len(Features.BAND_STARTS) + np.repeat([2, 1], [traits, genres]))


def common_genres(genres: Ints, shares: Floats) -> Ints:
    """The genres that enough of these items have for anything to be learnt about them."""
    counts = np.bincount(genres.ravel(), (shares[:, None] * (genres > 0)).ravel())
    common = largest(counts, Features.MOST_GENRES)
    return common[counts[common] >= 3]


def _main_patterns(chosen: sparse.csr_array, rows: Floats, columns: Floats, count: int) -> Floats:
    """The leading right singular vectors of the weighted ticks, by subspace iteration."""
    shape = (chosen.shape[1], count + Features.SPARE_PATTERNS)
    basis: Floats = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(Features.STEPS_WHEN_LARGE if chosen.nnz > Fitting.LARGE else Features.STEPS):
        across = orthonormal(rows * (chosen @ (columns * basis)))
        basis = orthonormal(columns * (chosen.T @ (rows * across)))
    return basis[:, :count]
