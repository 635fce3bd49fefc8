"""The most active members' scores, held densely, so that any forecast can afford to ask them.

They are also the only ones likely to have enough in common with a member to correct the model.
"""

import numpy as np

from engine.taste.arrays import Floats, Ints, grown, largest
from engine.taste.data.columns import Change
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.seen import SeenTable
from engine.taste.model.factors import Model
from engine.taste.model.gaussians import expected_scores
from engine.taste.model.grounds import Grounds
from engine.taste.model.neighbors import Agreement, beta, weights_above
from engine.taste.tuning import Neighbors

_MOST_LINES = 60_000
# Added to every score, so that the scale's midpoint differs from the 0 of no score at all.
_TRACE = np.float32(1e-6)


class NeighborCorrection:
    def __init__(self, matrix: RatingMatrix, model: Model) -> None:
        self._matrix, self._model, self._midpoint = matrix, model, matrix.scale.midpoint
        kept = largest(matrix.counts[: matrix.width], _MOST_LINES)
        self._used = len(kept) + 1
        # By column plus one. Line 0 stays empty, and serves the items that have no other.
        self._lines: Ints = np.zeros(matrix.width + 1, np.intp)
        self._lines[kept + 1] = np.arange(1, self._used)
        # From the midpoint, by line and then row.
        self._scores: Floats = np.zeros((self._used, Neighbors.MOST_CORRECTORS), np.float32)
        for row in np.flatnonzero(matrix.trusted[: Neighbors.MOST_CORRECTORS]).tolist():
            self._write(row, *matrix.member_scores(row)[:2])

    def widen(self) -> None:
        self._lines = grown(self._lines, self._matrix.width + 1)

    def note(self, change: Change) -> None:
        if change.row < Neighbors.MOST_CORRECTORS:
            new = change.columns[self._lines[change.columns + 1] == 0]
            new = new[: _MOST_LINES + 1 - self._used]
            self._lines[new + 1] = self._used + np.arange(len(new))
            self._used += len(new)
            self._scores = grown(self._scores, self._used)
            self._write(change.row, change.columns, change.scores)

    def corrections(self, grounds: Grounds) -> tuple[Floats, Floats]:
        """The neighbours' weighted surprise at each item, and how many of them rated it."""
        model, (rows, weights) = self._model, self._neighbors(grounds)
        if not len(rows):
            return np.zeros(len(grounds.ids)), np.zeros(len(grounds.ids))
        members = model.members.moments.take(rows, axis=0)
        # The first moment is 1, or 0 for a member whom the fit left out.
        weights *= members[:, 0] * model.influence.credence.take(rows)
        scores = self._read(grounds.ids, grounds.columns, grounds.table).take(rows, axis=1)
        heard = scores != 0
        surprises = model.standard.apply(scores + self._midpoint)
        surprises -= expected_scores(members.T, grounds.beliefs.moments)
        shifts = (surprises * heard) @ weights / (heard @ weights + Neighbors.CORRECTION_DOUBT)
        return shifts, heard.sum(axis=1)

    def _neighbors(self, grounds: Grounds) -> tuple[Ints, Floats]:
        """The rows of those who agree closely on enough items, and their weights."""
        taste, threshold = grounds.taste, Neighbors.CORRECTION_THRESHOLD
        # On so few ratings, even perfect agreement is discounted below the threshold.
        if len(taste.ids) <= threshold * (len(taste.ids) + Neighbors.DISCOUNT):
            return taste.ids[:0], taste.scores[:0]
        mine = taste.scores - self._midpoint
        theirs = self._read(taste.ids, taste.columns, grounds.table)
        shared = (theirs != 0).astype(np.float32)
        common, my_squares = np.ones(len(mine), np.float32) @ shared, (mine * mine) @ shared
        similarity = beta(mine @ theirs, my_squares, np.einsum("ij,ij->j", theirs, theirs))
        discounted = Agreement(similarity, common).discounted
        discounted[taste.row : taste.row + 1] = 0
        rows = (discounted > threshold).nonzero()[0]
        return rows, weights_above(discounted[rows], threshold) if len(rows) else mine[:0]

    def _read(self, ids: Ints, columns: Ints, table: SeenTable | None) -> Floats:
        """Items by rows. What the table holds takes the place of the live scores."""
        scores = self._scores.take(self._lines.take(columns + 1), axis=0)
        if table:
            scores[table.holds(ids)] = 0
            raters = table.opinions(ids).raters
            rows, places, given = raters.at(raters.rows < Neighbors.MOST_CORRECTORS)
            scores[places, rows] = self._centred(given)
        return scores

    def _write(self, row: int, columns: Ints, scores: Floats) -> None:
        self._scores[self._lines[columns + 1], row] = self._centred(scores)
        self._scores[0, row] = 0

    def _centred(self, scores: Floats) -> Floats:
        return np.where(np.isnan(scores), 0, scores - self._midpoint + _TRACE)
