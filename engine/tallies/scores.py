"""One domain's scores, each with what may be shown of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.taste import Bools, Ints, Seen
from engine.taste.arrays import grown, spans

# Private scores enter figures this many at a time: three, besides whichever of them is looking.
BATCH = 4


class Scores(NamedTuple):
    """Rows of the `ratings` table as parallel arrays."""

    items: Ints
    members: Ints
    servers: Ints  # the number of the server in whose tallies it counts, or 0
    tenths: Ints  # 0 where a rating has gone
    counted: Ints  # the tenths that a batch has let in, or 0
    secret: Bools
    public: Bools  # an outsider's, or given by a reaction in its server

    def at(self, where: Ints | Bools) -> "Scores":
        return Scores._make(column[where] for column in self)


@dataclass(frozen=True, slots=True)
class Sight:
    """What one viewer may see. The masks are indexed by member, and end with a False."""

    member: int  # 0 for a whole channel
    servers: list[int]
    open_to_them: Bools
    open_anywhere: Bools
    # For one server's own figures: its number, and its members.
    scope: tuple[int, Bools] | None = None


class Usable(NamedTuple):
    items: Ints
    members: Ints
    tenths: Ints
    private: Bools  # it may be part of a figure, but not be shown singly


class Tallies:
    """The rows that it starts with are sorted by item and member; later ones follow in a tail."""

    def __init__(self, scores: Scores, distrusted: Ints) -> None:
        self._scores, self._sorted, self._size = scores, len(scores.items), len(scores.items)
        self._distrusted = np.zeros(distrusted.max(initial=0) + 2, np.bool_)
        self._distrusted[distrusted] = True
        # By item, where its first rows begin.
        self._starts: Ints = np.append(0, np.bincount(scores.items).cumsum())
        # The later rows by item and member, and the items that have any.
        self._tail: dict[int, int] = {}
        self._tailed: set[int] = set()
        # The rows of one item in one server are a pool, within which batches are made.
        self._pools: Ints = np.zeros(self._size, np.int32)
        batched = np.flatnonzero(scores.counted.astype(np.bool_) & ~_is_outsiders(scores))
        self._first_pools, self._pools[batched] = np.unique(
            _pool_keys(scores.at(batched)), return_inverse=True
        )
        self._later_pools: dict[int, int] = {}

    def update(self, changed: Scores) -> Bools:
        """Returns which rows have another score, and not just another batch."""
        rows = np.array(list(map(self._row, changed.items.tolist(), changed.members.tolist())))
        self._scores = Scores._make(grown(column, self._size) for column in self._scores)
        rescored: Bools = self._scores.tenths[rows] != changed.tenths
        for column, values in zip(self._scores, changed, strict=True):
            column[rows] = values
        self._pools = grown(self._pools, self._size)
        batched = changed.counted > 0
        self._pools[rows[batched]] = list(map(self._pool, _pool_keys(changed.at(batched)).tolist()))
        return rescored

    def usable(self, sight: Sight, items: Ints | None = None) -> Usable:
        """The scores of some items, or of all, as this viewer's figures may use them."""
        rows = slice(self._size) if items is None else self._rows_of(items)
        scores = Scores._make(column[rows] for column in self._scores)
        members = scores.members
        exposed = sight.open_to_them.take(members, mode="clip") | (members == sight.member)
        for server in (0, *sight.servers):
            exposed |= scores.public & (scores.servers == server)
        trusted = ~self._distrusted.take(members, mode="clip")
        private = (scores.counted > 0) & ~exposed & trusted
        # Members who have since become open, here or elsewhere, no longer cover for the rest.
        if np.count_nonzero(private):
            pools = self._pools[rows]
            cover = private & scores.secret & ~sight.open_anywhere.take(members, mode="clip")
            covered = np.bincount(pools[cover], minlength=pools.max() + 1)
            private &= covered[pools] >= BATCH - bool(sight.member)
        exposed &= trusted & (scores.tenths > 0)
        if sight.scope:
            server, its_members = sight.scope
            private &= scores.servers == server
            exposed &= its_members.take(members, mode="clip")
        kept = (exposed | private).nonzero()[0]
        tenths = np.where(private, scores.counted, scores.tenths)
        return Usable(scores.items[kept], members[kept], tenths[kept], private[kept])

    def open_scores(self, sight: Sight, items: Ints) -> Usable:
        """The scores of these items that may stand beside a name, apart from the viewer's own."""
        scores, rows = self._scores, self._rows_of(items)
        members = scores.members[rows]
        named = sight.open_to_them.take(members, mode="clip") & (members != sight.member)
        rows = rows[named & (scores.tenths[rows] > 0)]
        private = np.zeros(len(rows), np.bool_)
        return Usable(scores.items[rows], scores.members[rows], scores.tenths[rows], private)

    def seen(self, sight: Sight, items: Ints) -> Seen:
        """As `usable`, in the terms that predictions take."""
        usable, order = self.usable(sight, items), items.argsort()
        places = order[items[order].searchsorted(usable.items)]
        return Seen(places, usable.members, usable.tenths / 10, usable.private)

    def _rows_of(self, items: Ints) -> Ints:
        starts = self._starts.take(items, mode="clip")
        rows = spans(starts, self._starts.take(items + 1, mode="clip") - starts)
        if self._tailed.isdisjoint(items.tolist()):
            return rows
        # As `np.isin`, which takes longer to choose a method than this takes to answer.
        wanted = np.zeros(int(items.max()) + 2, np.bool_)
        wanted[items] = True
        later = wanted.take(self._scores.items[self._sorted : self._size], mode="clip").nonzero()[0]
        return np.concatenate([rows, later + self._sorted])

    def _row(self, item: int, member: int) -> int:
        members = self._scores.members
        start, stop = self._starts.take((item, item + 1), mode="clip").tolist()
        row: int = start + int(members[start:stop].searchsorted(np.int32(member)))
        if row < stop and members[row] == member:
            return row
        self._tailed.add(item)
        row = self._tail.setdefault(item << 32 | member, self._size)
        self._size = max(self._size, row + 1)
        return row

    def _pool(self, key: int) -> int:
        first = self._first_pools
        if (place := int(first.searchsorted(key))) < len(first) and first[place] == key:
            return place
        return self._later_pools.setdefault(key, len(first) + len(self._later_pools))


def _is_outsiders(scores: Scores) -> Bools:
    found: Bools = scores.public & (scores.servers == 0)
    return found


def _pool_keys(scores: Scores) -> Ints:
    return scores.items.astype(np.int64) << 32 | scores.servers
