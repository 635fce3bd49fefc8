"""Who gave what score to what: a sparse matrix that is read either way and changed in place.

Members are rows and rated items are columns. Beside the stated ratings it holds stand-ins: the
mean of a member's album scores, in the column of an artist whom they have not rated.
"""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.scale import Scale
from engine.taste.arrays import Bools, Floats, Ints, grown, spans
from engine.taste.data.columns import Columns, Raters
from engine.taste.data.items import Items
from engine.taste.inputs import Ratings

__all__ = ["Entries", "MemberScores", "Raters", "RatingMatrix"]

# Edits wait in dictionaries until there are this many, plus a tenth as many as ratings.
_MOST_EDITS = 100_000


class MemberScores(NamedTuple):
    """One member's scores."""

    columns: Ints
    scores: Floats
    stated: Bools  # False for a stand-in

    def at(self, where: slice | Bools) -> "MemberScores":
        return MemberScores(self.columns[where], self.scores[where], self.stated[where])


class Entries(NamedTuple):
    rows: Ints
    columns: Ints
    scores: Floats
    stated: Bools


class _Draft:
    """The ratings of a member who has changed some since the matrix was packed."""

    def __init__(self, profile: MemberScores, artist_columns: Ints) -> None:
        columns, scores = profile.columns[profile.stated], profile.scores[profile.stated]
        self.stated: dict[int, float] = dict(zip(columns.tolist(), scores.tolist(), strict=True))
        self.albums: dict[int, dict[int, float]] = defaultdict(dict)
        for album in columns[artist_columns.take(columns) >= 0].tolist():
            self.albums[int(artist_columns[album])][album] = self.stated[album]

    def score(self, column: int) -> float | None:
        if column in self.stated or not (albums := self.albums.get(column)):
            return self.stated.get(column)
        return sum(albums.values()) / len(albums)

    def profile(self) -> MemberScores:
        stand_ins = [c for c, albums in self.albums.items() if albums and c not in self.stated]
        count = len(self.stated) + len(stand_ins)
        columns = np.fromiter(chain(self.stated, stand_ins), np.int64, count)
        scores = np.fromiter(
            chain(self.stated.values(), map(self.score, stand_ins)), np.float32, count
        )
        return MemberScores(columns, scores, np.arange(len(columns)) < len(self.stated))


class RatingMatrix:
    def __init__(self, scale: Scale, ratings: Ratings, items: Items) -> None:
        self.scale, self.items = scale, items
        self.size = len(ratings.scores)
        members, rows = _rows_by_activity(ratings.members)
        self.height = len(members)
        self.member_ids: Ints = members  # by row
        self.trusted: Bools = np.ones(self.height, bool)  # by row: whether they inform others
        self._rows = dict(zip(members.tolist(), range(self.height), strict=True))

        rated = np.zeros(len(items), bool)
        rated[ratings.items.astype(np.int64, copy=False)] = True
        rated[items.parents[rated]] = True
        rated[0] = False
        self.item_ids: Ints = np.flatnonzero(rated)  # by column
        self.width = len(self.item_ids)
        self._columns: Ints = np.full(len(items), -1, np.int32)
        self._columns[self.item_ids] = np.arange(self.width)
        # By column: the column of an album's artist, otherwise -1.
        self.artist_columns: Ints = self._columns[items.parents[self.item_ids]]

        columns = self._columns[ratings.items.astype(np.int64, copy=False)]
        scores = ratings.scores.astype(np.float32, copy=False)
        self._pack(self._with_stand_ins(Entries(rows, columns, scores, np.ones(self.size, bool))))

    @property
    def counts(self) -> Ints:
        """By column, over trusted members and with stand-ins, like the next two."""
        return self.by_item.counts

    @property
    def sums(self) -> Floats:
        return self.by_item.sums

    @property
    def squares(self) -> Floats:
        return self.by_item.squares

    def row(self, member: int) -> int:
        """The member's row, or -1 for a stranger."""
        return self._rows.get(member, -1)

    def columns(self, ids: Ints) -> Ints:
        """The items' columns, with -1 for those that nobody has rated."""
        self._columns = grown(self._columns, len(self.items), -1)
        return self._columns[ids]

    def rater_counts(self, columns: Ints) -> Ints:
        return self.counts.take(columns) * (columns >= 0) if self.width else np.zeros_like(columns)

    def profile(self, row: int) -> MemberScores:
        if row in self._drafts:
            return self._drafts[row].profile()
        start, stop = self._starts[row : row + 2] if 0 <= row < len(self._starts) - 1 else (0, 0)
        return self._packed.at(slice(start, stop))

    def entries(self, rows: Ints) -> Entries:
        """Every score of these members."""
        drafted = self._are_drafted(rows)
        packed = rows[~drafted]
        lengths = self._starts[packed + 1] - self._starts[packed]
        where = spans(self._starts[packed], lengths)
        parts = [(packed.repeat(lengths), *(array.take(where) for array in self._packed))]
        for row in rows[drafted].tolist():
            profile = self.profile(row)
            parts.append((np.full(len(profile.columns), row), *profile))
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
            for place in np.flatnonzero(self._are_drafted(rows)).tolist():
                stated[place] = columns[place] in self._drafts[rows[place]].stated
        return stated

    def table(self, *, stand_ins: bool = False) -> sparse.csr_array:
        """The scores of trusted members, rows by columns. It may share memory: only read it."""
        if self._drafts:
            self._repack()
        columns, scores, stated = self._packed
        starts = self._starts
        if not (self.trusted[: self.height].all() and (stand_ins or stated.all())):
            kept = self.trusted[: self.height].repeat(np.diff(starts)) & (stated | stand_ins)
            columns, scores = columns[kept], scores[kept]
            starts = np.append(np.int32(0), kept.cumsum(dtype=np.int32))[starts]
        return sparse.csr_array((scores, columns, starts), shape=(self.height, self.width))

    def distrust(self, suspects: Bools) -> None:
        """Stop these rows from informing anyone else."""
        if suspects.any():
            self.trusted[: len(suspects)] &= ~suspects
            self.by_item = Columns(self.table(stand_ins=True).tocsc())

    def rate(self, member: int, item: int, score: float | None) -> dict[int, float | None]:
        """Set or clear a score. Gives the columns in which others see a change, with the score."""
        row, column = self._ensure_row(member), self._ensure_column(item)
        if row not in self._drafts:
            self._drafts[row] = _Draft(self.profile(row), self.artist_columns)
            self._edits += len(self._drafts[row].stated)
        draft, artist = self._drafts[row], int(self.artist_columns[column])
        self.size += (score is not None) - (column in draft.stated)
        for scores in (draft.stated, draft.albums[artist]) if artist >= 0 else (draft.stated,):
            if score is None:
                scores.pop(column, None)
            else:
                scores[column] = score
        touched = {c: draft.score(c) for c in (column, artist) if c >= 0 and self.trusted[row]}
        for changed, new in touched.items():
            self.by_item.write(row, changed, new)
        self._edits += 1
        if self._edits > _MOST_EDITS + self.size // 10:
            self._repack()
        return touched

    def release(self, member: int) -> None:
        """Unlink a member from their row, which must be empty by now."""
        self.member_ids[self._rows.pop(member)] = 0

    def _are_drafted(self, rows: Ints) -> Bools:
        drafted = np.zeros(self.height, bool)
        drafted[list(self._drafts)] = True
        return drafted[rows]

    def _ensure_row(self, member: int) -> int:
        if member not in self._rows:
            self._rows[member] = self.height
            self.height += 1
            self.member_ids = grown(self.member_ids, self.height)
            self.trusted = grown(self.trusted, self.height, True)
            self.member_ids[self.height - 1] = member
        return self._rows[member]

    def _ensure_column(self, item: int) -> int:
        self._columns = grown(self._columns, len(self.items), -1)
        if self._columns[item] < 0:
            parent = int(self.items.parents[item])
            artist = self._ensure_column(parent) if parent else -1
            column = self._columns[item] = self.width
            self.width += 1
            self.item_ids = grown(self.item_ids, self.width)
            self.artist_columns = grown(self.artist_columns, self.width, -1)
            self.by_item.widen(self.width)
            self.item_ids[column], self.artist_columns[column] = item, artist
        return int(self._columns[item])

    def _with_stand_ins(self, stated: Entries) -> Entries:
        if not self.items.has_albums:
            return stated
        artists = self.artist_columns[stated.columns]
        albums = artists >= 0
        first_cells = stated.rows.astype(np.int64) * self.width
        cells, groups = np.unique(first_cells[albums] + artists[albums], return_inverse=True)
        means = np.bincount(groups, stated.scores[albums]) / np.bincount(groups)
        lacking = ~np.isin(
            cells, first_cells[~albums] + stated.columns[~albums], assume_unique=True
        )
        extra = (*np.divmod(cells[lacking], self.width), means[lacking], ~lacking[lacking])
        return Entries(
            *(np.append(a, b.astype(a.dtype)) for a, b in zip(stated, extra, strict=True))
        )

    def _repack(self) -> None:
        self._pack(self.entries(np.arange(self.height)))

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
        self._drafts: dict[int, _Draft] = {}
        self._edits = 0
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
