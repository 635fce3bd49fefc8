"""Who gave what score to what: a sparse matrix that is read either way and changed in place.

Members are rows and rated items are columns. It holds stand-ins too (see `member_scores`).
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.scale import Scale
from engine.taste.arrays import Bools, Floats, Ints, among, filtered, grown, places_in, spans
from engine.taste.data.columns import Change, Columns, Raters
from engine.taste.data.items import Items
from engine.taste.data.member_scores import MemberScores
from engine.taste.inputs import Ratings


class Entries(NamedTuple):
    rows: Ints
    columns: Ints
    scores: Floats
    stated: Bools


class RatingMatrix:
    def __init__(self, scale: Scale, ratings: Ratings, items: Items) -> None:
        self.scale, self.items = scale, items
        self.size = len(ratings.scores)
        members, rows = _rows_by_activity(ratings.members)
        self.height = len(members)
        self.member_ids: Ints = members  # by row
        self.trusted: Bools = np.ones(self.height, bool)  # by row: whether they inform others
        self.sizes: Ints = np.bincount(rows, minlength=self.height)  # by row: stated ratings
        self._rows_by_id: Ints | None = None
        self._edited: dict[int, MemberScores] = {}  # by row, those who changed since the packing
        self._rows = dict(zip(members.tolist(), range(self.height), strict=True))

        rated = np.zeros(len(items), bool)
        rated[ratings.items.astype(np.int64, copy=False)] = True
        rated[items.parents[rated]] = True
        rated[0] = False
        self.item_ids: Ints = np.flatnonzero(rated)  # by column
        self.width = len(self.item_ids)
        self._columns: Ints = np.full(len(items), -1)
        self._columns[self.item_ids] = np.arange(self.width)
        # By column: the column of an album's artist, otherwise -1.
        self.artist_columns: Ints = self._columns[items.parents[self.item_ids]]

        columns = self._columns.astype(np.int32)[ratings.items.astype(np.int64, copy=False)]
        scores = ratings.scores.astype(np.float32, copy=False)
        self._pack(self._with_stand_ins(Entries(rows, columns, scores, np.ones(self.size, bool))))

    @property
    def counts(self) -> Ints:
        """By column, over trusted members and with stand-ins."""
        return self.by_item.counts

    def row(self, member: int) -> int:
        """The member's row, or -1 for a stranger."""
        return self._rows.get(member, -1)

    def rows(self, members: Ints) -> Ints:
        """As `row`, for many."""
        if self._rows_by_id is None:
            self._rows_by_id = self.member_ids[: self.height].argsort()
        places = places_in(self.member_ids[self._rows_by_id], members)
        return np.append(self._rows_by_id, -1)[places]

    def columns(self, ids: Ints) -> Ints:
        """The items' columns, with -1 for those that nobody has rated."""
        if len(self._columns) < len(self.items.listed):
            self._columns = grown(self._columns, len(self.items), -1)
        return self._columns[ids]

    def rater_counts(self, columns: Ints) -> Ints:
        return self.counts.take(columns) * (columns >= 0) if self.width else np.zeros_like(columns)

    def member_scores(self, row: int) -> MemberScores:
        if row in self._edited:
            return self._edited[row]
        start, stop = self._starts[row : row + 2] if 0 <= row < len(self._starts) - 1 else (0, 0)
        return self._packed.at(slice(start, stop))

    def entries(self, rows: Ints) -> Entries:
        """Every score of these members."""
        edited = self._are_edited(rows)
        packed = rows[~edited]
        lengths = self._starts[packed + 1] - self._starts[packed]
        where = spans(self._starts[packed], lengths)
        parts = [(packed.repeat(lengths), *(array.take(where) for array in self._packed))]
        for row in rows[edited].tolist():
            own = self._edited[row]
            parts.append((np.full(len(own.columns), row), *own))
        return Entries(*map(np.concatenate, zip(*parts, strict=True)))

    def raters(self, columns: Ints) -> Raters:
        """What trusted members gave these columns, which must be distinct."""
        return self.by_item.raters(columns)

    def are_stated(self, rows: Ints, columns: Ints) -> Bools:
        """For cells that hold a score, whether it is stated rather than a stand-in."""
        cells = rows << 32 | columns
        places = self._stand_in_cells.searchsorted(cells)
        stated: Bools = self._stand_in_cells[places] != cells
        if self.items.has_albums:
            edited = np.flatnonzero(self._are_edited(rows))
            for row in np.unique(rows[edited]).tolist():
                own, theirs = self._edited[row], edited[rows[edited] == row]
                stated[theirs] = own.stated[places_in(own.columns, columns[theirs])]
        return stated

    def table(self, *, stand_ins: bool = False) -> sparse.csr_array:
        """Trusted members' scores before any edit, rows by columns. Only read it: it is shared."""
        columns, scores, stated = self._packed
        table = sparse.csr_array((scores, columns, self._starts), shape=self._packed_shape)
        trusted = self.trusted[: table.shape[0]].repeat(np.diff(self._starts))
        return filtered(table, trusted & (stated | stand_ins))

    def distrust(self, suspects: Bools) -> None:
        """Stop these rows from informing anyone else. It comes before any edit."""
        if suspects.any():
            self.trusted[: len(suspects)] &= ~suspects
            self.by_item = Columns(self.table(stand_ins=True).tocsc())

    def rate(self, member: int, ids: Ints, scores: Floats) -> list[Change]:
        """Set the scores of distinct items, where NaN clears one."""
        row, columns = self._ensure_row(member), self._ensure_columns(ids)
        if len(columns) > 1:
            order = columns.argsort()
            columns, scores = columns[order], scores[order]
        own, change = self.member_scores(row).edited(row, columns, scores, stated=True)
        changes = [self._apply(own, change)]
        if self.items.has_albums:
            artists = self.artist_columns[columns]
            # An artist whose rating is cleared may get a stand-in instead.
            artists = np.where(artists >= 0, artists, columns)[(artists >= 0) | ~change.has]
            if len(artists):
                changes.append(self._renew_stand_ins(row, np.unique(artists)))
        return changes

    def forget(self, member: int) -> list[Change]:
        """Clear all of a member's scores, and unlink them from their row."""
        row = self._rows.pop(member)
        self.member_ids[row], self._rows_by_id = 0, None
        own = self.member_scores(row)
        nothing = np.full(len(own.columns), np.nan, np.float32)
        return [self._apply(*own.edited(row, own.columns, nothing, stated=True))]

    def refile(self, item: int) -> list[Change]:
        """Follow an item to the artist that it now has, moving its raters' stand-ins."""
        if (column := int(self.columns(np.array([item]))[0])) < 0:
            return []
        parent = self.items.parents[[item]]
        old, new = self.artist_columns[column], self._ensure_columns(parent)[0] if parent[0] else -1
        self.artist_columns[column] = new
        artists = np.setdiff1d([old, new], [-1]).astype(np.int32)
        distrusted = np.flatnonzero(~self.trusted[: self.height])
        rows = np.append(self.raters(np.array([column])).rows, distrusted)
        return [self._renew_stand_ins(row, artists) for row in rows.tolist()]

    def _renew_stand_ins(self, row: int, artists: Ints) -> Change:
        own = self.member_scores(row)
        return self._apply(*own.with_stand_ins(row, artists, self.artist_columns))

    def _apply(self, own: MemberScores, change: Change) -> Change:
        row, size = change.row, int(np.count_nonzero(own.stated))
        self._edited[row] = own
        self.size += size - int(self.sizes[row])
        self.sizes[row] = size
        if self.trusted[row]:
            self.by_item.write(change)
        return change

    def _are_edited(self, rows: Ints) -> Bools:
        edited = np.zeros(self.height, bool)
        edited[list(self._edited)] = True
        return edited[rows]

    def _ensure_row(self, member: int) -> int:
        if member not in self._rows:
            self._rows[member], self._rows_by_id = self.height, None
            self.height += 1
            self.member_ids = grown(self.member_ids, self.height)
            self.sizes = grown(self.sizes, self.height)
            self.trusted = grown(self.trusted, self.height, True)
            self.member_ids[self.height - 1] = member
        return self._rows[member]

    def _ensure_columns(self, ids: Ints) -> Ints:
        if not len(new := ids[(columns := self.columns(ids)) < 0]):
            return columns
        new = np.union1d(new, self.items.parents[new])
        new = new[(new > 0) & (self._columns[new] < 0)]
        added = slice(self.width, self.width + len(new))
        self._columns[new] = np.arange(added.start, added.stop)
        self.width = added.stop
        self.item_ids = grown(self.item_ids, self.width)
        self.artist_columns = grown(self.artist_columns, self.width, -1)
        self.by_item.widen(self.width)
        self.item_ids[added] = new
        self.artist_columns[added] = self._columns[self.items.parents[new]]
        return self._columns[ids]

    def _with_stand_ins(self, stated: Entries) -> Entries:
        if not self.items.has_albums:
            return stated
        artists = self.artist_columns[stated.columns]
        albums = artists >= 0
        first_cells = stated.rows.astype(np.int64) * self.width
        cells, groups = np.unique(first_cells[albums] + artists[albums], return_inverse=True)
        means = np.bincount(groups, stated.scores[albums]) / np.bincount(groups)
        lacking = ~among(cells, first_cells[~albums] + stated.columns[~albums])
        extra = (*np.divmod(cells[lacking], self.width), means[lacking], ~lacking[lacking])
        return Entries(
            *(np.append(a, b.astype(a.dtype)) for a, b in zip(stated, extra, strict=True))
        )

    def _pack(self, entries: Entries) -> None:
        # SciPy's counting sort, applied to the entries' numbers, yields the order to store them in.
        cells = (entries.rows.astype(np.int32, copy=False), entries.columns.astype(np.int32))
        numbers = np.arange(len(entries.rows), dtype=np.int32)
        order = sparse.coo_array((numbers, cells), (self.height, self.width)).tocsc().tocsr()
        self._starts: Ints = order.indptr
        self._packed = MemberScores(
            order.indices, entries.scores[order.data], entries.stated[order.data]
        )
        stand_ins = np.flatnonzero(~self._packed.stated)
        rows = self._starts.searchsorted(stand_ins, side="right") - 1
        # In order, and closed by a cell beyond all others.
        self._stand_in_cells = np.append(rows << 32 | self._packed.columns[stand_ins], 1 << 62)
        self._packed_shape = order.shape
        self.by_item = Columns(self.table(stand_ins=True).tocsc())


def _rows_by_activity(members: Ints) -> tuple[Ints, Ints]:
    """The distinct members, most active first, and each rating's position among them."""
    members = members.astype(np.int64, copy=False)
    if members.max(initial=0) > 4 * len(members):
        ids, members = np.unique(members, return_inverse=True)
    else:
        ids = np.arange(members.max(initial=0) + 1)
    counts = np.bincount(members, minlength=len(ids))
    order = (-counts).argsort(kind="stable")
    return ids[order[: np.count_nonzero(counts)]], order.argsort().astype(np.int32)[members]
