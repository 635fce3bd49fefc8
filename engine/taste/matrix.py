"""Who gave what score to what: a sparse matrix that is read either way and changed in place.

Members are rows and rated items are columns. Beside the stated ratings it holds stand-ins: the
mean of a member's album scores, in the column of an artist whom they have not rated.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.scale import Scale
from engine.taste.arrays import Bools, Floats, Ints, grown, spans
from engine.taste.inputs import Ratings
from engine.taste.items import Items

# Edits wait in dictionaries until there are this many, or a fiftieth as many as ratings.
_MOST_EDITS = 100_000


class Profile(NamedTuple):
    """One member's scores."""

    columns: Ints
    scores: Floats
    stated: Bools  # False for a stand-in


class Raters(NamedTuple):
    """The scores given to some columns, in no promised order."""

    rows: Ints
    places: Ints  # positions among the columns asked for
    scores: Floats


class Entries(NamedTuple):
    rows: Ints
    columns: Ints
    scores: Floats
    stated: Bools


class _Draft:
    """The ratings of a member who has changed some since the matrix was packed."""

    def __init__(self, profile: Profile, artist_columns: Ints) -> None:
        columns, scores = profile.columns[profile.stated], profile.scores[profile.stated]
        self.stated: dict[int, float] = dict(zip(columns.tolist(), scores.tolist(), strict=True))
        self.albums: dict[int, dict[int, float]] = defaultdict(dict)
        for album in columns[artist_columns[columns] >= 0].tolist():
            self.albums[int(artist_columns[album])][album] = self.stated[album]

    def score(self, column: int) -> float | None:
        if column in self.stated or not (albums := self.albums.get(column)):
            return self.stated.get(column)
        return sum(albums.values()) / len(albums)

    def profile(self) -> Profile:
        stand_ins = [c for c, albums in self.albums.items() if albums and c not in self.stated]
        columns = np.array([*self.stated, *stand_ins], np.int64)
        scores = np.array([*self.stated.values(), *map(self.score, stand_ins)], np.float32)
        return Profile(columns, scores, np.arange(len(columns)) < len(self.stated))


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

    def row(self, member: int) -> int:
        """The member's row, or -1 for a stranger."""
        return self._rows.get(member, -1)

    def columns(self, ids: Ints) -> Ints:
        """The items' columns, with -1 for those that nobody has rated."""
        self._columns = grown(self._columns, len(self.items), -1)
        return self._columns[ids]

    def rater_counts(self, columns: Ints) -> Ints:
        return self.counts.take(columns) * (columns >= 0) if self.width else np.zeros_like(columns)

    def profile(self, row: int) -> Profile:
        if row in self._drafts:
            return self._drafts[row].profile()
        start, stop = self._starts[row : row + 2] if 0 <= row < len(self._starts) - 1 else (0, 0)
        return Profile(*(array[start:stop] for array in self._packed))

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
        starts = self._by_item.indptr.take(columns, mode="clip")
        lengths = self._by_item.indptr.take(columns + 1, mode="clip") - starts
        where = spans(starts, lengths)
        rows = self._by_item.indices.take(where).astype(np.int64)
        places, scores = np.arange(len(columns)).repeat(lengths), self._by_item.data.take(where)
        if self._added:
            place_of = np.full(self.width, -1)
            place_of[columns] = np.arange(len(columns))
            added_places = place_of.take(self._added_cells[: len(self._added), 1])
            added = (added_places >= 0).nonzero()[0]
            rows = np.concatenate([rows, self._added_cells[added, 0]])
            places = np.concatenate([places, added_places[added]])
            scores = np.concatenate([scores, self._added_scores[added]])
        if self._has_gaps and not (kept := scores == scores).all():
            return Raters(rows[kept], places[kept], scores[kept])
        return Raters(rows, places, scores)

    @property
    def recent_count(self) -> int:
        return len(self._added)

    def recent(self) -> tuple[Ints, Ints]:
        """The rows and columns of the scores that trusted members added since the last packing."""
        cells = self._added_cells[~np.isnan(self._added_scores)]
        return cells[:, 0], cells[:, 1]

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
            self._index_by_item()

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
            self._write(row, changed, new)
        self._edits += 1
        if self._edits > _MOST_EDITS + self.size // 50:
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
            self.counts, self.sums = grown(self.counts, self.width), grown(self.sums, self.width)
            self.squares = grown(self.squares, self.width)
            self.item_ids[column], self.artist_columns[column] = item, artist
        return int(self._columns[item])

    def _write(self, row: int, column: int, score: float | None) -> None:
        """Change one cell on the items' side, where NaN marks a cleared score."""
        store, place = self._cell(row, column)
        old = float(store[place])
        store[place] = np.nan if score is None else score
        self._has_gaps |= score is None
        for sign, value in ((-1, old), (1, float(store[place]))):
            if value == value:
                self.counts[column] += sign
                self.sums[column] += sign * value
                self.squares[column] += sign * value * value

    def _cell(self, row: int, column: int) -> tuple[Floats, int]:
        if column < self._by_item.shape[1]:
            start, stop = self._by_item.indptr[column : column + 2]
            place = start + self._by_item.indices[start:stop].searchsorted(np.int32(row))
            if place < stop and self._by_item.indices[place] == row:
                return self._by_item.data, place
        place = self._added.setdefault((row, column), len(self._added))
        self._added_cells = grown(self._added_cells, place + 1)
        self._added_scores = grown(self._added_scores, place + 1, np.nan)
        self._added_cells[place] = row, column
        return self._added_scores, place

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
        self._packed = Profile(
            order.indices, entries.scores[order.data], entries.stated[order.data]
        )
        stand_ins = np.flatnonzero(~self._packed.stated)
        rows = self._starts.searchsorted(stand_ins, side="right") - 1
        # In order, and closed by a cell beyond all others.
        self._stand_in_cells = np.append(rows << 32 | self._packed.columns[stand_ins], 1 << 62)
        self._drafts: dict[int, _Draft] = {}
        self._edits = 0
        self._index_by_item()

    def _index_by_item(self) -> None:
        self._by_item = self.table(stand_ins=True).tocsc()
        self._added: dict[tuple[int, int], int] = {}
        self._added_cells: Ints = np.zeros((0, 2), np.int64)
        self._added_scores: Floats = np.zeros(0, np.float32)
        self._has_gaps = False
        # By column, over trusted members, stand-ins included.
        self.counts: Ints = np.diff(self._by_item.indptr).astype(np.int64)
        self.sums: Floats = np.zeros(self.width)
        self.squares: Floats = np.zeros(self.width)
        rated = self.counts > 0
        starts, scores = self._by_item.indptr[:-1][rated], self._by_item.data.astype(np.float64)
        self.sums[rated] = np.add.reduceat(scores, starts)
        self.squares[rated] = np.add.reduceat(np.square(scores, out=scores), starts)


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
