"""Every item in memory, by id and by name."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import chain

import numpy as np

from engine.catalogue.addresses import address_key, normalise
from engine.catalogue.credits import is_various
from engine.catalogue.item import Item, StoredItem
from engine.catalogue.names import fold, loose, spellings, tidy, words
from engine.catalogue.search import NameSearch
from engine.catalogue.titles import Cut, readings_of_folded
from engine.domains import Domains
from engine.taste import Bools, Ints, ItemTable
from engine.taste.arrays import grown

# Where a name is looked up: a domain's name, or an artist for one of their albums.
Scope = str | Item

# Thousands of albums may share a title, or the words before a colon, which then say little.
_MOST_UNDER_A_PART = 40
_INDEXED_AT_ONCE = 300


class Catalogue:
    """Holds the entries that are in use. One that changes is replaced by a new `Item`."""

    def __init__(self, domains: Domains) -> None:
        self._domains = {name: name for name in domains}
        self._addressed = {domain.name for domain in domains.values() if domain.addresses}
        self._with_albums = {domain.name for domain in domains.values() if domain.albums}
        self._by_id: dict[int, Item] = {}
        self._by_mbid: dict[str, Item] = {}
        # By scope, and by the loose key of each reading of each name.
        self._by_name: dict[str | int, dict[str, tuple[Item, ...]]] = {}
        # By domain, every artist's albums in the same way.
        self._by_title: dict[str, dict[str, tuple[Item, ...]]] = {name: {} for name in domains}
        self._by_domain: dict[str, dict[int, Item]] = {name: {} for name in domains}
        self._albums: dict[int, dict[int, Item]] = defaultdict(dict)
        self._joint: dict[int, Item] = {}
        self._duplicates: dict[int, list[Item]] = {}
        self._searches: dict[str, NameSearch] = defaultdict(NameSearch)
        self._genre_sizes: dict[str, Counter[str]] = defaultdict(Counter)
        # By id: whether everyone may see it, an album's artist, and the entry that it leads to.
        self.confirmed: Bools = np.zeros(1, np.bool_)
        self.artists: Ints = np.zeros(1, np.int32)
        self.survivors: Ints = np.zeros(1, np.int32)
        self.last_id = 0
        # The ids of "Various Artists", who is nobody to suggest or to ask about.
        self.placeholders: set[int] = set()
        # Indexing names is most of a start's work, and the first picks do not need it.
        self._unindexed: deque[Item] = deque()
        self._indexing = threading.Lock()

    def get(self, item_id: int | None) -> Item | None:
        """The item, or the one it was merged into; None once it has been removed."""
        return self._by_id.get(item_id or 0)

    def by_mbid(self, mbid: str) -> Item | None:
        return self._by_mbid.get(mbid)

    def each(self, item_ids: Iterable[int]) -> list[Item]:
        return [item for item_id in item_ids if (item := self._by_id.get(item_id))]

    def merged(self, item: Item) -> list[Item]:
        """The entry, and the duplicates that have been merged into it."""
        return [self._by_id.get(item.id, item), *self._duplicates.get(item.id, ())]

    @property
    def with_duplicates(self) -> Container[int]:
        """The ids of the entries that others have been merged into."""
        return self._duplicates

    def ids_of(self, item: Item) -> list[int]:
        return [one.id for one in self.merged(item)]

    def items(self, domain: str) -> list[Item]:
        return list(self._by_domain[domain].values())

    def albums(self, artist: Item) -> list[Item]:
        albums = self._albums.get(artist.id, {}).values()
        return sorted(albums, key=lambda album: (album.year or 9999, album.name))

    def partners(self, domain: str) -> Ints:
        """Rows of an album and an artist, for each artist of a joint credit after the first."""
        joint = [album for album in list(self._joint.values()) if album.domain == domain]
        pairs = [(album.id, artist.id) for album in joint for artist in album.partners]
        return np.array(pairs, np.int64).reshape(-1, 2)

    def proper(self, scope: Scope, name: str) -> str:
        """The name as it would be stored."""
        return normalise(name) if scope in self._addressed else tidy(name)

    def key(self, scope: Scope, name: str) -> str:
        return address_key(name) if scope in self._addressed else fold(name)

    def keys(self, scope: Scope, name: str) -> list[str]:
        """The keys under which a name resolves directly, in the order to try them."""
        key = self.key(scope, name)
        return [key] if scope in self._addressed else spellings(key)

    def readings(self, scope: Scope, key: str) -> dict[str, Cut]:
        return {key: Cut.NOTHING} if scope in self._addressed else readings_of_folded(key)

    def alike(self, scope: Scope, reading: str) -> tuple[Item, ...]:
        """The entries that have a name with this reading, the best known first."""
        self.index_names()
        names = self._by_name.get(scope if isinstance(scope, str) else scope.id)
        return names.get(reading, ()) if names else ()

    def titled(self, domain: str, reading: str) -> tuple[Item, ...]:
        """Albums by anyone. Of a very common title, only the best known."""
        self.index_names()
        return self._by_title[domain].get(reading, ())

    def under(self, scope: Scope, key: str) -> tuple[Item, ...]:
        """The entries that somebody calls exactly this, once folded."""
        alike = self.alike(scope, key if scope in self._addressed else loose(key))
        return tuple(item for item in alike if key in self._keys_of(item))

    def named(self, scope: Scope, name: str) -> tuple[Item, ...]:
        """Everything that the name resolves to directly."""
        return next(filter(None, (self.under(scope, key) for key in self.keys(scope, name))), ())

    def search(self, scope: Scope) -> NameSearch:
        if isinstance(scope, str):
            self.index_names()
            return self._searches[scope]
        search = NameSearch()
        for album in self.albums(scope):
            search.put(album.id, self._typed_as(album, self._keys_of(album)))
        return search

    def genres(self, domain: str) -> list[str]:
        """The domain's genres, the largest first."""
        return [genre for genre, size in self._genre_sizes[domain].most_common() if size]

    def table(self, domain: str, numbers: Callable[[tuple[str, ...]], Sequence[int]]) -> ItemTable:
        """`numbers` gives the genres, as the maths knows them, of an entry with some styles."""
        items = self.items(domain)
        genres = [numbers(item.styles) for item in items]
        ids = np.array([item.id for item in items], np.int64)
        tagged = ids.repeat(list(map(len, genres))), np.fromiter(chain(*genres), np.int64)
        return ItemTable(
            ids,
            np.array([item.artist.id if item.artist else 0 for item in items], np.int64),
            np.column_stack(tagged),
            np.array([item.fame for item in items]),
            self.partners(domain),
            np.array([item.year or 0 for item in items], np.int64),
        )

    def index_names(self) -> None:
        """Finish indexing the first entries' names. Any thread may; a look-up by name does."""
        while self._unindexed:
            self.index_some()

    def index_some(self) -> bool:
        """A few milliseconds of `index_names`. Returns whether any are left."""
        with self._indexing:
            for _ in range(min(_INDEXED_AT_ONCE, len(self._unindexed))):
                # It leaves the queue last, or another thread might find the queue empty early.
                self._index_name(self._unindexed[0])
                self._unindexed.popleft()
        return bool(self._unindexed)

    def update(
        self, stale: Iterable[int], rows: Sequence[StoredItem]
    ) -> tuple[list[Item], list[Item]]:
        """Forget some entries and learn others. Returns those that have gone, and those learnt."""
        self.index_names()
        first = not self._by_id
        ids = () if first else dict.fromkeys([*stale, *(row.id for row in rows)])
        dropped = [item for number in ids if (item := self.get(number)) and item.id == number]
        for item in dropped:
            self._drop(item)
        learnt = self._learn(rows)
        self._unindexed.extend(learnt)
        if not first:
            self.index_names()
        gone = [item for item in dropped if item.id not in self._by_domain[item.domain]]
        for item in gone:
            self._searches[item.domain].put(item.id, ())
        return gone, learnt

    def _learn(self, rows: Sequence[StoredItem]) -> list[Item]:
        self.last_id = max(self.last_id, max((row.id for row in rows), default=0))
        self.confirmed = grown(self.confirmed, self.last_id + 1)
        self.artists = grown(self.artists, self.last_id + 1)
        self.survivors = grown(self.survivors, self.last_id + 1)
        by_id, domains, learnt = self._by_id, self._domains, []
        for row in _in_order(rows):
            artist, domain = by_id.get(row.artist or 0), domains.get(row.domain)
            if row.removed or not domain or (row.artist and not artist):
                continue
            partners: tuple[Item, ...] = ()
            if row.partners:
                credited = dict.fromkeys(self.each(row.partners))
                partners = tuple(by for by in credited if by is not artist)
            item = row.as_item(domain, artist, partners)
            if not row.merged_into:
                learnt.append(item)
                by_id[item.id] = item
            elif survivor := by_id.get(row.merged_into):
                self._duplicates.setdefault(survivor.id, []).append(item)
                by_id[item.id], self.survivors[item.id] = survivor, survivor.id
        for item in learnt:
            self._list(item)
        ids = [item.id for item in learnt]
        self.survivors[ids] = ids
        self.confirmed[ids] = [item.confirmed for item in learnt]
        self.artists[ids] = [item.artist.id if item.artist else 0 for item in learnt]
        return learnt

    def _list(self, item: Item) -> None:
        self._by_domain[item.domain][item.id] = item
        if item.partners:
            self._joint[item.id] = item
        for genre in item.genres:
            self._genre_sizes[item.domain][genre] += 1
        for one in self.merged(item) if item.id in self._duplicates else (item,):
            if one.mbid:
                self._by_mbid[one.mbid] = item
        if item.artist:
            for artist in self._artists_of(item):
                self._albums[artist][item.id] = item
        elif item.domain in self._with_albums and is_various(item.name):
            self.placeholders.add(item.id)

    def _index_name(self, item: Item) -> None:
        keys = self._keys_of(item)
        readings = self._readings_of(item, keys)
        for scope in self._scopes_of(item):
            _file(self._by_name.setdefault(scope, {}), item, readings, Cut.SUBTITLE)
        if item.artist:
            _file(self._by_title[item.domain], item, readings, Cut.NOTHING)
        # Albums too, since people type a title where the artist is asked for.
        self._searches[item.domain].put(item.id, self._typed_as(item, keys))

    def _drop(self, item: Item) -> None:
        del self._by_domain[item.domain][item.id]
        self.placeholders.discard(item.id)
        self._joint.pop(item.id, None)
        self._genre_sizes[item.domain].subtract(item.genres)
        readings = self._readings_of(item, self._keys_of(item))
        for artist in self._artists_of(item):
            del self._albums[artist][item.id]
        for scope in self._scopes_of(item):
            _unfile(self._by_name[scope], item, readings)
        if item.artist:
            _unfile(self._by_title[item.domain], item, readings)
        for one in self.merged(item):
            self._by_mbid.pop(one.mbid or "", None)
            del self._by_id[one.id]
            self.survivors[one.id] = self.confirmed[one.id] = 0
        self._duplicates.pop(item.id, None)

    def _scopes_of(self, item: Item) -> Iterable[str | int]:
        return self._artists_of(item) or (item.domain,)

    def _artists_of(self, item: Item) -> Iterable[int]:
        """An album is under each of its artists, and under those of its merged duplicates."""
        if not item.artist:
            return ()
        if not (item.partners or item.id in self._duplicates):
            return (item.artist.id,)
        return {artist.id for one in self.merged(item) for artist in one.credits}

    def _readings_of(self, item: Item, keys: Iterable[str]) -> dict[str, Cut]:
        found: dict[str, Cut] = {}
        for key in keys:
            for reading, cut in self.readings(item.domain, key).items():
                found[reading] = min(cut, found.get(reading, cut))
        return found

    def _typed_as(self, item: Item, keys: dict[str, None]) -> dict[str, None]:
        """People leave punctuation out: "wu tang" for Wu-Tang Clan, and "rem" for R.E.M."""
        if item.artist or item.domain in self._addressed:
            return keys
        return keys | {
            words(key.replace(".", "")): None for key in keys if not key.replace(" ", "").isalnum()
        }

    def _keys_of(self, item: Item) -> dict[str, None]:
        """Of every name that anyone has for it."""
        scope = item.artist or item.domain
        if not (item.aliases or item.wordings or item.id in self._duplicates):
            return {self.key(scope, item.name): None}
        return dict.fromkeys(
            self.key(scope, name)
            for one in self.merged(item)
            for wording in (one.wording, *(one.wordings or {}).values())
            for name in (wording.name, *wording.aliases)
        )


def _in_order(rows: Sequence[StoredItem]) -> list[StoredItem]:
    """Artists before albums, survivors before duplicates, and the best known first for searches."""
    albums = Counter([row.artist for row in rows])
    keys = (
        [-albums.get(row.id, 0) for row in rows],
        [-row.fame for row in rows],
        [bool(row.merged_into) for row in rows],
        [bool(row.artist) for row in rows],
    )
    return [rows[place] for place in np.lexsort(keys).tolist()]


def _file(
    index: dict[str, tuple[Item, ...]], item: Item, readings: dict[str, Cut], limited_from: Cut
) -> None:
    alone = (item,)
    for reading, cut in readings.items():
        if not (others := index.get(reading)):
            index[reading] = alone
        elif cut < limited_from or len(others) < _MOST_UNDER_A_PART:
            index[reading] = tuple(sorted((*others, item), key=_seniority))


def _unfile(index: dict[str, tuple[Item, ...]], item: Item, readings: Iterable[str]) -> None:
    for reading in readings:
        if others := tuple(other for other in index.pop(reading, ()) if other is not item):
            index[reading] = others


def _seniority(item: Item) -> tuple[float, int]:
    return -item.fame, item.id
