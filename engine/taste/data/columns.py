"""The scores given to each item: a packed sparse matrix, and the edits made since."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.taste.arrays import Bools, Floats, Ints, grown, inserted, places_in, removed, spans

_ROW_BITS = 32
_FEW_COLUMNS = 20  # quicker to search one at a time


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
    """One member's scores in some rising columns, after an edit."""

    row: int
    columns: Ints
    scores: Floats  # NaN where there is none
    had: Bools  # whether there was a score before
    has: Bools
    stated: bool  # False for stand-ins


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

    @property
    def recent_count(self) -> int:
        return len(self._tail_cells)

    def recent(self, wanted: Bools) -> tuple[Ints, Ints]:
        """The rows and columns of the scores that the wanted rows gave since the packing."""
        cells = self._tail_cells[wanted.take(_rows_of(self._tail_cells))]
        return _rows_of(cells), cells >> _ROW_BITS

    def widen(self, width: int) -> None:
        self.counts = grown(self.counts, width)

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
        added = _rows_of(self._tail_cells[where])
        return found.plus(Raters(added, places.repeat(lengths), self._tail_scores[where]))

    def write(self, change: Change) -> None:
        row, columns, scores, had, has, _ = change
        cells = columns.astype(np.int64, copy=False) << _ROW_BITS | row
        if np.count_nonzero(had):
            self.counts[columns] -= had
            self._erase(row, cells[had])
        if added := int(np.count_nonzero(has)):
            self.counts[columns] += has
            self.recent_counts[row] += added
            self._tail_cells, self._tail_scores = inserted(
                (self._tail_cells, self._tail_scores), (cells[has], scores[has])
            )

    def _erase(self, row: int, cells: Ints) -> None:
        places = places_in(self._tail_cells, cells)
        if count := int(np.count_nonzero(in_tail := places >= 0)):
            self.recent_counts[row] -= count
            self._tail_cells, self._tail_scores = removed(
                (self._tail_cells, self._tail_scores), places[in_tail]
            )
        if len(columns := cells[~in_tail] >> _ROW_BITS):
            self._scores[self._packed_places(row, columns)] = np.nan
            self._has_gaps = True

    def _packed_places(self, row: int, columns: Ints) -> Ints:
        """Where a row's packed scores are, by bisecting all their columns at once."""
        if len(columns) <= _FEW_COLUMNS:
            ends = zip(
                self._starts[columns].tolist(), self._starts[columns + 1].tolist(), strict=True
            )
            return np.array([a + self._rows[a:b].searchsorted(np.int32(row)) for a, b in ends])
        lows, highs = self._starts[columns], self._starts[columns + 1] - 1
        while len(open_ := np.flatnonzero(lows < highs)):
            middles = lows[open_] + (highs[open_] - lows[open_]) // 2
            below = self._rows[middles] < row
            lows[open_[below]], highs[open_[~below]] = middles[below] + 1, middles[~below]
        return lows


def _rows_of(cells: Ints) -> Ints:
    return cells & (1 << _ROW_BITS) - 1
