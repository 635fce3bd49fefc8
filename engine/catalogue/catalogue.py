"""Every item in memory, by id and by name."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.catalogue.addresses import address_key, normalise
from engine.catalogue.item import Item
from engine.catalogue.names import fold, spellings, tidy
from engine.catalogue.search import NameSearch
from engine.domains import Domains
from engine.taste import ItemTable as Shelf

# Where a name is looked up: a domain's name, or an artist for one of their albums.
Scope = str | Item

_GENRE_IDS: dict[str, int] = {}


def genre_id(genre: str) -> int:
    """The number that the maths knows a genre by. It outlives a reload, as models do."""
    return _GENRE_IDS.setdefault(genre, len(_GENRE_IDS) + 1)


class Catalogue:
    def __init__(self, domains: Domains) -> None:
        self._addressed = {domain.name for domain in domains.values() if domain.addresses}
        self._by_id: dict[int, Item] = {}
        self._by_mbid: dict[str, Item] = {}
        self._by_name: dict[Scope, dict[str, tuple[Item, ...]]] = {}
        self._shelves: dict[str, list[Item]] = defaultdict(list)
        self._albums: dict[int, list[Item]] = {}
        self._absorbed: dict[int, list[int]] = {}
        self._searches: dict[str, NameSearch] = defaultdict(NameSearch)
        self._genre_sizes: dict[str, Counter[str]] = defaultdict(Counter)
        self._confirmed = bytearray()
        self._adders: dict[int, tuple[int, ...]] = {}
        self.additions: dict[int, array[int]] = {}
        # Rises with every change.
        self.edits = 0

    def get(self, item_id: int) -> Item | None:
        """The item, or the one it was merged into; None once it has been removed."""
        return self._by_id.get(item_id)

    def by_mbid(self, mbid: str) -> Item | None:
        return self._by_mbid.get(mbid)

    def each(self, item_ids: Iterable[int]) -> list[Item]:
        return [item for item_id in item_ids if (item := self._by_id.get(item_id))]

    def ids_of(self, item: Item) -> list[int]:
        """Its id, and those of the duplicates merged into it."""
        return [item.id, *self._absorbed.get(item.id, ())]

    def items(self, domain: str) -> list[Item]:
        return list(self._shelves[domain])

    def albums(self, artist: Item) -> list[Item]:
        albums = self._albums.get(artist.id, ())
        return sorted(albums, key=lambda album: (album.year or 9999, album.name))

    def proper(self, scope: Scope, name: str) -> str:
        """The name as it would be stored."""
        return normalise(name) if scope in self._addressed else tidy(name)

    def key(self, scope: Scope, name: str) -> str:
        return address_key(name) if scope in self._addressed else fold(name)

    def keys(self, scope: Scope, name: str) -> list[str]:
        """The keys under which a name resolves directly, in the order to try them."""
        key = self.key(scope, name)
        return [key] if scope in self._addressed else spellings(key)

    def under(self, scope: Scope, key: str) -> tuple[Item, ...]:
        names = self._by_name.get(scope)
        return names.get(key, ()) if names else ()

    def named(self, scope: Scope, name: str) -> tuple[Item, ...]:
        """Everything that the name resolves to directly."""
        return next(filter(None, (self.under(scope, key) for key in self.keys(scope, name))), ())

    def search(self, scope: Scope) -> NameSearch:
        if isinstance(scope, str):
            return self._searches[scope]
        return NameSearch((fold(album.name), album) for album in self.albums(scope))

    def genres(self, domain: str) -> list[str]:
        """The domain's genres, the largest first."""
        return [genre for genre, _ in self._genre_sizes[domain].most_common()]

    def genre_names(self, domain: str) -> dict[int | None, str]:
        return {genre_id(genre): genre for genre in self._genre_sizes[domain]}

    def adders(self, item: Item) -> Sequence[int]:
        return self._adders.get(item.id, ())

    def confirmed(self) -> NDArray[np.bool_]:
        """A fresh mask, indexed by item id, of what everyone may see."""
        return np.frombuffer(bytes(self._confirmed), np.bool_).copy()

    def shelf(self, domain: str) -> Shelf:
        items = self.items(domain)
        tagged = [(item.id, genre_id(genre)) for item in items for genre in item.styles]
        return Shelf(
            np.array([item.id for item in items], np.int64),
            np.array([item.artist.id if item.artist else 0 for item in items], np.int64),
            np.array(tagged, np.int64).reshape(-1, 2),
            np.array([item.fame for item in items]),
        )

    def add(self, item: Item) -> None:
        if item.id in self._by_id:
            return
        self._by_id[item.id] = item
        self._shelves[item.domain].append(item)
        if item.artist:
            self._albums.setdefault(item.artist.id, []).append(item)
        for genre in item.genres:
            self._genre_sizes[item.domain][genre] += 1
        if item.id >= len(self._confirmed):
            self._confirmed += bytes(item.id + 1024 - len(self._confirmed))
        self._index(item)

    def absorb(self, duplicate: Item, survivor: Item) -> None:
        """Lead the duplicate's id and names to the survivor."""
        self._by_id[duplicate.id] = survivor
        self._absorbed.setdefault(survivor.id, []).append(duplicate.id)
        self._also_known_as(survivor, duplicate)

    def amend(self, item: Item, described: Item) -> None:
        """Give the item another description. Its earlier names go on finding it."""
        item.name, item.note, item.year = described.name, described.note, described.year
        item.aliases, item.mbid, item.confirmed = (
            described.aliases,
            described.mbid,
            described.confirmed,
        )
        self._index(item)

    def credit(self, item: Item, member: int) -> None:
        """Record that a member added the item, which makes it known in their servers."""
        adders = self._adders.get(item.id, ())
        if member not in adders:
            self.edits += 1
            self._adders[item.id] = (*adders, member)
            self.additions.setdefault(member, array("q")).append(item.id)

    def _index(self, item: Item) -> None:
        self.edits += 1
        self._confirmed[item.id] = item.confirmed
        self._also_known_as(item, item)

    def _also_known_as(self, item: Item, other: Item) -> None:
        if other.mbid:
            self._by_mbid[other.mbid] = item
        for name in (other.name, *other.aliases):
            self._call(item, name)

    def _call(self, item: Item, name: str) -> None:
        """Let the item be found by this name."""
        scope = item.artist or item.domain
        key = self.key(scope, name)
        names = self._by_name.setdefault(scope, {})
        namesakes = names.get(key, ())
        if item not in namesakes:
            names[key] = (*namesakes, item)
            # Albums too, since people type a title where the artist is asked for.
            self._searches[item.domain].add(key, item)
