"""The most active members' scores, held densely, so that any forecast can afford to ask them.

They are also the only ones likely to have enough in common with a member to correct the model.
"""

import numpy as np

from engine.taste.arrays import Floats, Ints, grown
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.factors import Model, Taste
from engine.taste.model.gaussians import expected_scores
from engine.taste.model.neighbors import Agreement, beta, weights_above
from engine.taste.tuning import (
    Neighbors,
)

_MOST_CELLS = 8_000_000
# Added to every score, so that the scale's midpoint differs from the 0 of no score at all.
_TRACE = np.float32(1e-6)


class NeighborCorrection:
    def __init__(self, matrix: RatingMatrix, model: Model) -> None:
        self._matrix, self._model, self._midpoint = matrix, model, matrix.scale.midpoint
        seats = min(Neighbors.MOST_CORRECTORS, _MOST_CELLS // (matrix.width + 1))
        seated = matrix.table(stand_ins=True)[:seats].tocoo()
        # From the midpoint, by column and then row. The first line serves unrated items.
        self._scores: Floats = np.zeros((matrix.width + 1, seats), np.float32)
        self._scores[seated.col + 1, seated.row] = seated.data - self._midpoint + _TRACE

    def note(self, row: int, column: int, score: float | None) -> None:
        if row < self._scores.shape[1]:
            self._scores = grown(self._scores, column + 2)
            self._scores[column + 1, row] = 0 if score is None else score - self._midpoint + _TRACE

    def corrections(self, taste: Taste, columns: Ints, moments: Floats) -> tuple[Floats, Floats]:
        """The neighbours' weighted surprise at each item, and how many of them rated it."""
        self._scores = grown(self._scores, self._matrix.width + 1)
        mine, theirs = taste.scores - self._midpoint, self._scores.take(taste.columns + 1, axis=0)
        shared = (theirs != 0).astype(np.float32)
        common, my_squares = np.array([np.ones_like(mine), mine * mine]) @ shared
        similarity = beta(mine @ theirs, my_squares, np.einsum("ij,ij->j", theirs, theirs))
        discounted = Agreement(similarity, common).discounted
        discounted[taste.row : taste.row + 1] = 0
        rows = (discounted > Neighbors.CORRECTION_THRESHOLD).nonzero()[0]
        if not len(rows):
            return np.zeros(len(columns)), np.zeros(len(columns))
        members = self._model.member_moments.take(rows, axis=0)
        # The first moment is 1, or 0 for a member whom the fit left out.
        weights = (
            weights_above(discounted.take(rows), Neighbors.CORRECTION_THRESHOLD) * members[:, 0]
        )
        scores = self._scores.take(columns + 1, axis=0).take(rows, axis=1)
        heard = scores != 0
        surprises = self._model.standard.apply(scores + self._midpoint)
        surprises -= expected_scores(members.T, moments)
        return (surprises * heard) @ weights / (
            heard @ weights + Neighbors.CORRECTION_DOUBT
        ), heard.sum(axis=1)
