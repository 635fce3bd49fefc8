"""The scores given to each item: a packed sparse matrix, and the edits made since."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, grown, spans


class Raters(NamedTuple):
    """The scores given to some columns, in no promised order."""

    rows: Ints
    places: Ints  # positions among the columns asked for
    scores: Floats


class Columns:
    """A changed score is overwritten, a cleared one becomes NaN, and a new one joins a tail."""

    def __init__(self, packed: sparse.csc_array) -> None:
        self._starts: Ints = packed.indptr
        self._rows: Ints = packed.indices
        self._scores: Floats = packed.data
        self._tail: dict[tuple[int, int], int] = {}
        self._tail_rows: Ints = np.zeros(0, np.int64)
        self._tail_columns: Ints = np.zeros(0, np.int64)
        self._tail_scores: Floats = np.zeros(0, np.float32)
        self._has_gaps = False
        self.counts: Ints = np.diff(self._starts).astype(np.int64)
        self.sums: Floats = np.zeros(len(self.counts))
        self.squares: Floats = np.zeros(len(self.counts))
        rated = self.counts > 0
        starts, scores = self._starts[:-1][rated], self._scores.astype(np.float64)
        self.sums[rated] = np.add.reduceat(scores, starts)
        self.squares[rated] = np.add.reduceat(np.square(scores, out=scores), starts)

    @property
    def recent_count(self) -> int:
        return len(self._tail)

    def recent(self) -> tuple[Ints, Ints]:
        """The rows and columns of the scores added since the packing."""
        kept = ~np.isnan(self._tail_scores)
        return self._tail_rows[kept], self._tail_columns[kept]

    def widen(self, width: int) -> None:
        self.counts, self.sums = grown(self.counts, width), grown(self.sums, width)
        self.squares = grown(self.squares, width)

    def raters(self, columns: Ints) -> Raters:
        starts = self._starts.take(columns, mode="clip")
        lengths = self._starts.take(columns + 1, mode="clip") - starts
        where = spans(starts, lengths)
        rows, scores = self._rows.take(where).astype(np.int64), self._scores.take(where)
        places = np.arange(len(columns)).repeat(lengths)
        if self._tail:
            place_of = np.full(len(self.counts), -1)
            place_of[columns] = np.arange(len(columns))
            tail_places = place_of.take(self._tail_columns[: len(self._tail)])
            added = (tail_places >= 0).nonzero()[0]
            rows = np.concatenate([rows, self._tail_rows[added]])
            places = np.concatenate([places, tail_places[added]])
            scores = np.concatenate([scores, self._tail_scores[added]])
        if self._has_gaps and not (kept := ~np.isnan(scores)).all():
            return Raters(rows[kept], places[kept], scores[kept])
        return Raters(rows, places, scores)

    def write(self, row: int, column: int, score: float | None) -> None:
        store, place = self._cell(row, column)
        old = float(store[place])
        store[place] = math.nan if score is None else score
        self._has_gaps |= score is None
        for sign, value in ((-1, old), (1, float(store[place]))):
            if not math.isnan(value):
                self.counts[column] += sign
                self.sums[column] += sign * value
                self.squares[column] += sign * value * value

    def _cell(self, row: int, column: int) -> tuple[Floats, int]:
        if column + 1 < len(self._starts):
            start, stop = self._starts[column : column + 2].tolist()
            place = start + int(self._rows[start:stop].searchsorted(np.int32(row)))
            if place < stop and self._rows[place] == row:
                return self._scores, place
        place = self._tail.setdefault((row, column), len(self._tail))
        if place == len(self._tail_scores):
            self._tail_rows = grown(self._tail_rows, place + 1)
            self._tail_columns = grown(self._tail_columns, place + 1)
            self._tail_scores = grown(self._tail_scores, place + 1, math.nan)
        self._tail_rows[place], self._tail_columns[place] = row, column
        return self._tail_scores, place
