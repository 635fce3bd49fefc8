"""The scores given to each item: a packed sparse matrix, and the edits made since."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.taste.arrays import Bools, Floats, Ints, grown, inserted, spans

_ROW_BITS = 32


class Raters(NamedTuple):
    """The scores given to some columns, in no promised order."""

    rows: Ints
    places: Ints  # positions among the columns asked for
    scores: Floats

    def at(self, where: Bools | Ints) -> "Raters":
        return Raters(self.rows[where], self.places[where], self.scores[where])

    def plus(self, more: "Raters") -> "Raters":
        return Raters._make(map(np.concatenate, zip(self, more, strict=True)))


class Change(NamedTuple):
    """One member's scores in some rising columns, before and after. NaN is no score."""

    row: int
    columns: Ints
    old: Floats
    new: Floats

    @property
    def rated(self) -> Bools:
        return ~np.isnan(self.new)

    @property
    def gained(self) -> Ints:
        """1 for a new score, −1 for a cleared one, and otherwise 0."""
        return np.subtract(np.isnan(self.old), np.isnan(self.new), dtype=np.int64)


class Columns:
    """A packed score that is changed or cleared becomes NaN, and new scores join a sorted tail.

    Nothing is ever packed again, which would stall everyone. The next fit starts afresh.
    """

    def __init__(self, packed: sparse.csc_array) -> None:
        self._starts: Ints = packed.indptr
        self._rows: Ints = packed.indices
        self._scores: Floats = packed.data
        self._tail_cells: Ints = np.zeros(0, np.int64)  # the column, then the row
        self._tail_scores: Floats = np.zeros(0, np.float32)
        self.recent_counts: Counter[int] = Counter()  # by row, in the tail
        self._has_gaps = False
        self.counts: Ints = np.diff(self._starts).astype(np.int64)
        self.sums: Floats = np.zeros(len(self.counts))
        rated = self.counts > 0
        self.sums[rated] = np.add.reduceat(self._scores, self._starts[:-1][rated], dtype=np.float64)

    @property
    def recent_count(self) -> int:
        return len(self._tail_cells)

    def recent(self) -> tuple[Ints, Ints]:
        """The rows and columns of the scores given since the packing."""
        return _rows_of(self._tail_cells), self._tail_cells >> _ROW_BITS

    def widen(self, width: int) -> None:
        self.counts, self.sums = grown(self.counts, width), grown(self.sums, width)

    def raters(self, columns: Ints) -> Raters:
        """A column of −1 has none."""
        starts = self._starts.take(columns, mode="clip")
        lengths = self._starts.take(columns + 1, mode="clip") - starts
        where, places = spans(starts, lengths), np.arange(len(columns))
        rows = self._rows.take(where).astype(np.int64)
        found = Raters(rows, places.repeat(lengths), self._scores.take(where))
        if self._has_gaps and not (kept := ~np.isnan(found.scores)).all():
            found = found.at(kept)
        if not self.recent_count:
            return found
        firsts = columns.astype(np.int64) << _ROW_BITS
        starts = self._tail_cells.searchsorted(firsts)
        lengths = self._tail_cells.searchsorted(firsts + (1 << _ROW_BITS)) - starts
        where = spans(starts, lengths)
        rows = _rows_of(self._tail_cells[where])
        return found.plus(Raters(rows, places.repeat(lengths), self._tail_scores[where]))

    def write(self, change: Change) -> None:
        row, columns, old, new = change
        cells: Ints = columns.astype(np.int64) << _ROW_BITS | row
        had, has = ~np.isnan(old), change.rated
        self.counts[columns] += change.gained
        self.sums[columns] += np.where(has, new, 0).astype(np.float64) - np.where(had, old, 0)
        if had.any():
            self._erase(row, cells[had])
        cells = cells[has]
        self.recent_counts[row] += len(cells)
        self._tail_cells, self._tail_scores = inserted(
            (self._tail_cells, self._tail_scores), (cells, new[has])
        )

    def _erase(self, row: int, cells: Ints) -> None:
        places = self._tail_cells.searchsorted(cells)
        in_tail = self._tail_cells.searchsorted(cells, side="right") > places
        if in_tail.any():
            self.recent_counts[row] -= int(in_tail.sum())
            self._tail_cells = np.delete(self._tail_cells, places[in_tail])
            self._tail_scores = np.delete(self._tail_scores, places[in_tail])
        if len(columns := cells[~in_tail] >> _ROW_BITS):
            self._scores[self._packed_places(row, columns)] = np.nan
            self._has_gaps = True

    def _packed_places(self, row: int, columns: Ints) -> Ints:
        """Where a row's packed scores are, by bisecting all their columns at once."""
        lows, highs = self._starts[columns], self._starts[columns + 1] - 1
        while len(open_ := np.flatnonzero(lows < highs)):
            middles = lows[open_] + (highs[open_] - lows[open_]) // 2
            below = self._rows[middles] < row
            lows[open_[below]], highs[open_[~below]] = middles[below] + 1, middles[~below]
        return lows


def _rows_of(cells: Ints) -> Ints:
    return cells & (1 << _ROW_BITS) - 1
