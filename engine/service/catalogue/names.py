"""From what a member typed to the item that they meant, and adding what is missing."""

import asyncio
import re
from collections.abc import Iterable, Sequence

from engine.catalogue.catalogue import Scope
from engine.catalogue.item import Item, Wording
from engine.catalogue.names import LONGEST_NAME, fold, printable, tidy, undate
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.catalogue.gate import Gate
from engine.service.part import Core, Part
from engine.store import opinions

# What autocomplete submits, since a name may belong to several items.
_CHOSEN = re.compile(r"id:([0-9]{1,15})")
_BRACKETED = re.compile(r"(.+) \((.+)\)")
_DASH = re.compile(r" [-–—] ")
OFFERED = 10


def reference(item: Item) -> str:
    return f"id:{item.id}"


class Unclear(RingoError):
    """A name fits several items, or none exactly. Only the member may choose."""

    def __init__(self, typed: str, offers: Sequence[Item], namesakes: bool) -> None:
        self.typed, self.offers, self.namesakes = typed, offers, namesakes
        super().__init__(
            f"More than one entry is called “{typed}”."
            if namesakes
            else f"Ringo does not know “{typed}” yet."
        )


class Names(Part):
    def __init__(self, core: Core, gate: Gate) -> None:
        super().__init__(core)
        self._gate = gate

    async def get(self, viewer: Viewer, item_id: int) -> Item:
        """The item behind a button, if it is still there and the viewer may see it."""
        for item in await self._reaching(viewer, [item_id]) or await self._own(viewer, [item_id]):
            return item
        raise RingoError("That entry has been removed, or is not available here.")

    async def find(self, viewer: Viewer, domain: Domain, name: str) -> Item:
        return await self._find(viewer, domain.name, name)

    async def find_album(self, viewer: Viewer, artist: Item, title: str) -> Item:
        self.domains[artist.domain].check_albums()
        return await self._find(viewer, artist, title)

    async def duplicates(
        self, viewer: Viewer, scope: Scope, name: str
    ) -> tuple[list[Item], list[Item]]:
        """What is already there under this very name or, failing that, under one like it."""
        if chosen := _CHOSEN.fullmatch(name):
            item = await self.get(viewer, int(chosen[1]))
            if (scope if isinstance(scope, str) else scope.id) not in (
                item.domain,
                item.artist and item.artist.id,
            ):
                raise RingoError(f"{item.title} does not go with the other options; choose again.")
            return [item], []
        name = self.catalogue.proper(scope, name)
        if same := await self._reaching(viewer, _ids(self._resolve(viewer, scope, name))):
            return same, []
        unseen = self.catalogue.named(scope, name)
        if own := await self._own(viewer, _ids(unseen)):
            return own, []
        for item in unseen:
            self._gate.check_not_hidden(viewer, item)
        return [], await self._reaching(viewer, await self._near(viewer, scope, name))

    async def complete(
        self, viewer: Viewer, domain: Domain, typed: str, artist: str = ""
    ) -> list[Item]:
        """Up to 25 items for autocomplete; with `artist`, that artist's albums."""
        scope: Scope = domain.name
        if artist:
            artists = self._resolve(viewer, scope, artist)
            if len(artists) != 1:
                return []
            scope = artists[0]
        typed = self.catalogue.key(scope, printable(typed[:LONGEST_NAME]).strip())
        known = self.visibility.catalogue_of(viewer)
        return await self._reaching(
            viewer, self.catalogue.search(scope).complete(typed, known.item, 25)
        )

    def genres(self, domain: Domain, typed: str = "") -> list[str]:
        plain = _plain(typed)
        return [genre for genre in self.catalogue.genres(domain.name) if plain in _plain(genre)]

    def genre(self, domain: Domain, typed: str) -> str:
        """The genre in its proper spelling; "" stands for any."""
        if not typed:
            return ""
        alike = self.genres(domain, typed)
        for genre in alike:
            if _plain(genre) == _plain(typed) or len(alike) == 1:
                return genre
        known = ", ".join((alike or self.genres(domain))[:30]) or "none yet"
        raise RingoError(f"There is no genre called “{typed[:40]}”; Ringo has {known}.")

    async def albums(self, viewer: Viewer, artist: Item) -> list[Item]:
        self.domains[artist.domain].check_albums()
        return await self._reaching(viewer, _ids(self.catalogue.albums(artist)))

    async def add(
        self, viewer: Viewer, domain: Domain, name: str, artist: Item | None = None, note: str = ""
    ) -> Item:
        """Add an item or, given its artist, an album. A note sets it apart from a namesake."""
        domain.check_albums(artist is not None)
        name, year = self.catalogue.proper(artist or domain.name, name), None
        if artist or not domain.albums:
            name, year, bracketed = undate(name)
            note = bracketed or note
        wording = Wording(name, tidy(note) if note else "", year)
        return await self._gate.add(viewer, artist or domain.name, wording)

    async def _find(self, viewer: Viewer, scope: Scope, typed: str) -> Item:
        same, alike = await self.duplicates(viewer, scope, typed)
        if len(same) == 1:
            return same[0]
        raise Unclear(self.catalogue.proper(scope, typed), same or alike, namesakes=bool(same))

    async def _reaching(self, viewer: Viewer, ids: Iterable[int]) -> list[Item]:
        return list((await self.visibility.shown(viewer, ids)).values())

    def _resolve(self, viewer: Viewer, scope: Scope, typed: str) -> list[Item]:
        """The viewer's items that are called exactly this, or labelled so."""
        chosen, catalogue = _CHOSEN.fullmatch(typed), self.catalogue
        candidates = catalogue.each([int(chosen[1])]) if chosen else catalogue.named(scope, typed)
        found = [item for item in candidates if self.visibility.knows(viewer, item)]
        if found or len(typed) > LONGEST_NAME:
            return found
        if bracketed := _BRACKETED.fullmatch(typed):
            found = [
                item
                for item in self.visibility.own_items(
                    viewer, _ids(catalogue.named(scope, bracketed[1]))
                )
                if self.visibility.knows(viewer, item)
                and fold(bracketed[2])
                in (str(item.year), fold(item.note), fold(f"{item.year}, {item.note}"))
            ]
        # Discord sometimes submits a choice's label, "Artist – Album", in place of its value.
        if not found and isinstance(scope, str) and len(parts := _DASH.split(typed, 1)) == 2:
            artists = self._resolve(viewer, scope, parts[0])
            return [album for by in artists for album in self._resolve(viewer, by, parts[1])]
        return found

    async def _near(self, viewer: Viewer, scope: Scope, typed: str) -> list[int]:
        if isinstance(scope, str) and self.domains[scope].addresses:
            return []
        # "Solaris (1968)" should bring up the other films of that name.
        bracketed = _BRACKETED.fullmatch(typed)
        search = self.catalogue.search(scope)
        alike = await asyncio.to_thread(search.near, fold(bracketed[1] if bracketed else typed))
        known = self.visibility.catalogue_of(viewer)
        return [number for number in alike if known[number]][:OFFERED]

    async def _own(self, viewer: Viewer, ids: Iterable[int]) -> list[Item]:
        """Members can always get back to what they rated or wrote, to change or delete it."""
        return [
            item
            for item in self.visibility.own_items(viewer, () if viewer.public else ids)
            if await self.db.read(opinions.has_any, viewer.member, item.id)
        ]


def _ids(items: Iterable[Item]) -> list[int]:
    return [item.id for item in items]


def _plain(genre: str) -> str:
    return re.sub(r"\W", "", fold(genre[:100]))
