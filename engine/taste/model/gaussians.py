"""Gaussian beliefs about [bias, vector], for many members or items at once.

A standardised score is modelled as member bias + item bias + member vector · item vector. Each
side is summarised for the other by its *moments*: the upper triangle of E[zzᵀ], z = [1, bias,
vector], one row each. Batches of vectors and matrices keep the batch on the last axis, where
NumPy vectorises best.
"""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints
from engine.taste.tuning import Fitting

SIZE = 1 + Fitting.TASTES

_ROWS, _COLUMNS = np.triu_indices(SIZE + 1)
_PLACE = np.zeros((SIZE + 1, SIZE + 1), np.intp)
_PLACE[_ROWS, _COLUMNS] = _PLACE[_COLUMNS, _ROWS] = np.arange(len(_ROWS))
MOMENTS = len(_ROWS)
# The part of the other side's z that multiplies [bias, vector], namely [1, vector].
INPUTS = np.delete(np.arange(SIZE + 1), 1)
_INPUT_SQUARES, _BIAS_BY_INPUT = _PLACE[np.ix_(INPUTS, INPUTS)], _PLACE[1, INPUTS]
# A score is z · z′ once the first two entries of one of them change places.
_SWAP = np.array([1, 0, *range(2, SIZE + 1)])
_SWAPPED = _PLACE[_SWAP[_ROWS], _SWAP[_COLUMNS]]
_COPIES = np.where(_ROWS == _COLUMNS, 1, 2).astype(np.float32)
_OWN_ROWS, _OWN_COLUMNS = np.triu_indices(SIZE)
_SMALL_BATCH, _CACHED_BATCH = 24, 1024


class Beliefs(NamedTuple):
    """About some items, one row each."""

    moments: Floats
    steadiness: Floats  # divides the common noise

    def at(self, places: Ints) -> "Beliefs":
        return Beliefs(self.moments.take(places, axis=0), self.steadiness.take(places))

    def put(self, where: Bools, others: "Beliefs") -> None:
        self.moments[where], self.steadiness[where] = others


class Testimony(NamedTuple):
    """What scores say of a [bias, vector] θ: their squared error is θᵀAθ − 2hᵀθ + constant."""

    curvature: Floats  # A
    pull: Floats  # h


def testimony(moments: Floats, scored_means: Floats) -> Testimony:
    """From the sums, over ratings, of the other side's moments and of its z times the score."""
    return Testimony(moments[_INPUT_SQUARES], scored_means[INPUTS] - moments[_BIAS_BY_INPUT])


def squared_errors(own: Floats, moments: Floats, scored_means: Floats, squares: Floats) -> Floats:
    """Σ E(score − prediction)², from one's own moments and the same sums."""
    second = _COPIES @ (own[_SWAPPED] * moments)
    errors: Floats = squares - 2 * (own[_SWAP] * scored_means).sum(axis=0) + second
    return errors


def moments_of(means: Floats, covariances: Floats) -> Floats:
    """Moments, with the batch (if any) still on the last axis."""
    moments = np.empty((MOMENTS, *means.shape[1:]), np.float32)
    moments[0], moments[1 : SIZE + 1] = 1, means
    moments[SIZE + 1 :] = means[_OWN_ROWS] * means[_OWN_COLUMNS]
    moments[SIZE + 1 :] += covariances[_OWN_ROWS, _OWN_COLUMNS]
    return moments


def expected_scores(own: Floats, others: Floats) -> Floats:
    """The mean standardised score between each of `others` and one's own moments (or a batch)."""
    scores: Floats = others[:, : SIZE + 1] @ own[_SWAP]
    return scores


def expected_squares(own: Floats, others: Floats) -> Floats:
    squares: Floats = others @ (own[_SWAPPED] * _COPIES)
    return squares


def transform(matrices: Floats, vectors: Floats) -> Floats:
    products: Floats = np.einsum("ijn,jn->in", matrices, vectors)
    return products


def invert(matrices: Floats) -> Floats:
    """Invert positive-definite matrices by sweeping a whole batch, several times LAPACK's speed."""
    if matrices.shape[2] < _SMALL_BATCH:
        return np.linalg.inv(matrices.T).T
    inverses = np.empty_like(matrices)
    for start in range(0, matrices.shape[2], _CACHED_BATCH):
        batch = matrices[:, :, start : start + _CACHED_BATCH].copy()
        outer = np.empty_like(batch)
        for k in range(len(batch)):
            pivot = 1 / batch[k, k]
            row = batch[k] * pivot
            batch -= np.multiply(batch[k][:, None], row, out=outer)
            batch[k] = batch[:, k] = row
            batch[k, k] = -pivot
        np.negative(batch, out=inverses[:, :, start : start + _CACHED_BATCH])
    return inverses
