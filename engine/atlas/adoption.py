"""Finds the entries of the atlas that a catalogue already has, so that they keep their ids."""

from collections.abc import Iterable, Mapping, Sequence

from engine.atlas.entries import Entry
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.item import Item
from engine.catalogue.matching import Matcher, Naming
from engine.catalogue.names import fold
from engine.domains import Domain


class Adoption:
    """Gives each entry that it finds the id of its row. No two entries get the same."""

    def __init__(self, catalogue: Catalogue, domain: Domain, stocked: Mapping[str, int]) -> None:
        """`stocked` has the ids, by key, from an earlier edition."""
        self._catalogue, self._domain, self._stocked = catalogue, domain, stocked
        self._taken: set[int] = set()

    def adopt(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            entry.item.id = self._stocked.get(entry.key, 0)
        self._taken = {entry.item.id for entry in entries}
        if not self._catalogue.items(self._domain.name):
            return
        new = [entry for entry in entries if not entry.item.id]
        albums = [entry for entry in new if entry.credits]
        named = [entry for entry in new if not entry.credits]
        # Two people seldom describe a namesake in the same words, but an album tells which it is.
        shared = [e for e in albums if self._has_namesakes(e.credits[0])]
        found = self._place(Naming(e.credits[0].item.name, e.item.name) for e in shared)
        self._claim(
            (e.credits[0], album and album.artist) for e, album in zip(shared, found, strict=True)
        )
        self._claim(zip(named, self._place(map(self._naming, named)), strict=True))
        self._adopt_albums(albums)

    def _has_namesakes(self, artist: Entry) -> bool:
        alike = self._catalogue.named(self._domain.name, artist.item.name)
        return not artist.item.id and len(alike) + artist.namesake > 1

    def _naming(self, entry: Entry) -> Naming:
        item = entry.item
        note = item.note if entry.namesake or not self._domain.albums else ""
        return Naming(item.name, year=item.year, note=note, aliases=item.aliases)

    def _adopt_albums(self, albums: Sequence[Entry]) -> None:
        sought = [
            (entry, artist)
            for entry in albums
            for artist in self._catalogue.each(credit.item.id for credit in entry.credits)
        ]
        found = self._place(Naming(by.name, e.item.name, e.item.year, by.note) for e, by in sought)
        self._claim(
            (entry, album)
            for (entry, artist), album in zip(sought, found, strict=True)
            if album and artist.id in (by.id for by in album.credits)
        )

    def _place(self, names: Iterable[Naming]) -> list[Item | None]:
        matcher = Matcher(self._catalogue, self._domain, _is_plain, consistent=True)
        return [one if isinstance(one, Item) and one.id else None for one in matcher.place(names)]

    def _claim(self, matches: Iterable[tuple[Entry, Item | None]]) -> None:
        """A row of just that name has first claim, even one that the operator has merged away."""
        pairs = [(entry, item) for entry, item in matches if item]
        exact = [
            (entry, row)
            for entry, item in pairs
            for row in self._catalogue.merged(item)
            if fold(row.name) == fold(entry.item.name)
        ]
        exact.sort(key=lambda pair: pair[0].item.name != pair[1].name)
        for entry, row in (*exact, *pairs):
            if not entry.item.id and row.id not in self._taken:
                entry.item.id = row.id
                self._taken.add(row.id)


def _is_plain(item: Item) -> bool:
    """A member's note may set their entry apart from the well-known one, and an alias mislead."""
    return item.confirmed or not (item.note or item.aliases)
