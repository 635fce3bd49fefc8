"""What can be said of a member or an item before looking at any score.

What someone chose to rate is evidence of their taste, and who chose to rate an item is evidence
of its nature.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, largest
from engine.taste.tuning import (
    Features,
    Fitting,
)


def ticks(scores: sparse.csr_array) -> sparse.csr_array:
    """1 wherever there is a score."""
    ones = np.ones(scores.nnz, np.float32)
    return sparse.csr_array((ones, scores.indices, scores.indptr), shape=scores.shape)


@dataclass(frozen=True, slots=True)
class Choices:
    """Turns a row of ticks into [1, log count, coordinates along the main patterns of choice]."""

    loadings: Floats  # columns by patterns
    centre: Floats
    fewest: float

    @classmethod
    def learn(cls, chosen: sparse.csr_array, patterns: int) -> "Choices":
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
            return cls(loadings, np.zeros(2, np.float32), 0)
        logs = np.log1p(counts)
        coordinates = (chosen.T @ row_weights).T @ loadings / len(counts)
        centre = np.array([0, logs.mean(), *coordinates[0]], np.float32)
        return cls(loadings, centre, float(np.quantile(counts, 0.01)))

    def of_all(self, chosen: sparse.csr_array) -> Floats:
        counts = np.diff(chosen.indptr).astype(np.float32)[:, None]
        coordinates = chosen @ self.loadings / np.sqrt(np.maximum(counts, 1))
        features: Floats = np.hstack([np.ones_like(counts), np.log1p(counts), coordinates])
        return features - self.centre

    def of(self, columns: Ints) -> Floats:
        known = self.loadings.take(columns[columns < len(self.loadings)], axis=0)
        coordinates = np.einsum("ij->j", known) / math.sqrt(max(len(columns), 1))
        features: Floats = (
            np.concatenate([(1, math.log1p(len(columns))), coordinates]) - self.centre
        )
        # The regression knows nothing of someone with fewer ratings than nearly all those it saw.
        if len(columns) < self.fewest:
            features[1:] *= (len(columns) / self.fewest) ** 2
        return features

    def bands(self, genres: int = 0) -> Ints:
        bands = np.searchsorted(Features.BAND_STARTS, np.arange(len(self.centre)), side="right")
        return np.append(bands, np.full(genres, len(Features.BAND_STARTS) + 1))


def common_genres(genres: Ints) -> Ints:
    """The genres that enough of these items have for anything to be learnt about them."""
    counts = np.bincount(genres[genres > 0])
    common = largest(counts, Features.MOST_GENRES)
    return common[counts[common] >= 3]


def _main_patterns(chosen: sparse.csr_array, rows: Floats, columns: Floats, count: int) -> Floats:
    """The leading right singular vectors of the weighted ticks, by subspace iteration."""
    shape = (chosen.shape[1], count + Features.SPARE_PATTERNS)
    basis: Floats = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(Features.STEPS_WHEN_LARGE if chosen.nnz > Fitting.LARGE else Features.STEPS):
        across = _orthonormal(rows * (chosen @ (columns * basis)))
        basis = _orthonormal(columns * (chosen.T @ (rows * across)))
    return basis[:, :count]


def _orthonormal(tall: Floats) -> Floats:
    """The left singular vectors, strongest first, less those that are only rounding error."""
    energies, directions = np.linalg.eigh(tall.T @ tall)
    real = np.flatnonzero(energies > 1e-6 * energies[-1])[::-1]
    vectors: Floats = tall @ (directions[:, real] / np.sqrt(energies[real]))
    return vectors
