"""From what a member typed to the item that they meant, and adding what is missing."""

import asyncio
import re
from collections.abc import Iterable, Sequence

from engine.catalogue.candidates import Candidate, certain
from engine.catalogue.catalogue import Scope
from engine.catalogue.credits import named_in
from engine.catalogue.item import Item, Wording
from engine.catalogue.likeness import Likeness
from engine.catalogue.match_rules import Fit
from engine.catalogue.names import LONGEST_NAME, fold, loose, printable, tidy, undate
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.catalogue.gate import Gate
from engine.service.catalogue.styles import StyleGuide
from engine.service.part import Core, Part
from engine.store import opinions

# What autocomplete submits, since a name may belong to several items.
_CHOSEN = re.compile(r"id:([0-9]{1,15})")
_BRACKETED = re.compile(r"(.+) \((.+)\)")
_DASH = re.compile(r" [-–—] ")
_ADDRESS = re.compile(r"\s*<?(?:https?://|www\.|spotify:)\S", re.IGNORECASE)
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
    def __init__(self, core: Core, styles: StyleGuide, gate: Gate) -> None:
        super().__init__(core)
        self._styles = styles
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
        if same := await self.exactly(viewer, scope, name):
            return same, []
        unseen = certain(self._candidates(viewer, scope, name))
        if own := await self._own(viewer, _ids(unseen)):
            return own, []
        for item in unseen:
            self._gate.check_not_hidden(viewer, item)
        return [], await self.near(viewer, scope, name)

    async def exactly(self, viewer: Viewer, scope: Scope, name: str) -> list[Item]:
        return await self._reaching(viewer, _ids(self.resolve(viewer, scope, name)))

    async def near(self, viewer: Viewer, scope: Scope, name: str) -> list[Item]:
        """What a name that fits nothing exactly may have meant, the likeliest first."""
        found = self._candidates(viewer, scope, name)
        alike = [*_ids(one.item for one in found), *await self._near(viewer, scope, name)]
        known = self.visibility.catalogue_of(viewer)
        offered = [number for number in dict.fromkeys(alike) if known[number]]
        return await self._reaching(viewer, offered[:OFFERED])

    async def artist_and_album(
        self, viewer: Viewer, domain: Domain, typed: str
    ) -> tuple[Item, str] | None:
        """If what was typed reads as a known artist, a dash and a title."""
        if not (domain.albums and len(parts := _DASH.split(typed, 1)) == 2):
            return None
        artists = await self.exactly(viewer, domain.name, parts[0])
        return (artists[0], parts[1]) if len(artists) == 1 else None

    async def complete(
        self, viewer: Viewer, domain: Domain, typed: str, artist: str = ""
    ) -> list[Item]:
        """Up to 25 items for autocomplete; with `artist`, that artist's albums."""
        scope: Scope = domain.name
        if artist:
            artists = self.resolve(viewer, scope, artist)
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
        meant = self._styles.style(domain, typed)
        found = [one for one in self._styles.all(domain) if one == meant or plain in _plain(one)]
        return sorted(found, key=lambda genre: genre != meant)

    def genre(self, domain: Domain, typed: str) -> str:
        """The genre in its proper spelling; "" stands for any."""
        if not typed:
            return ""
        if style := self._styles.style(domain, typed):
            return style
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
        self.check_addable(domain, name)
        name, year = self.catalogue.proper(artist or domain.name, name), None
        if artist or not domain.albums:
            name, year, bracketed = undate(name)
            note = bracketed or note
        wording = Wording(name, tidy(note) if note else "", year)
        return await self._gate.add(viewer, artist or domain.name, wording)

    def check_addable(self, domain: Domain, name: str) -> None:
        if not domain.addresses and _ADDRESS.match(name):
            raise RingoError("That is a web address. Type the name instead.")

    async def _find(self, viewer: Viewer, scope: Scope, typed: str) -> Item:
        same, alike = await self.duplicates(viewer, scope, typed)
        if len(same) == 1:
            return same[0]
        raise Unclear(self.catalogue.proper(scope, typed), same or alike, namesakes=bool(same))

    async def _reaching(self, viewer: Viewer, ids: Iterable[int]) -> list[Item]:
        return list((await self.visibility.shown(viewer, ids)).values())

    def resolve(self, viewer: Viewer, scope: Scope, typed: str) -> list[Item]:
        """The viewer's items that are called exactly this, or labelled so."""
        if chosen := _CHOSEN.fullmatch(typed):
            entries = self.catalogue.each([int(chosen[1])])
            return [item for item in entries if self.visibility.knows(viewer, item)]
        if len(typed) > 2 * LONGEST_NAME:
            return []
        likeness, found = self._closest(viewer, scope, typed)
        if likeness < Likeness.EXACT and (bracketed := _BRACKETED.fullmatch(typed)):
            namesakes = _ids(self._closest(viewer, scope, bracketed[1])[1])
            labelled = [
                item
                for item in self.visibility.own_items(viewer, namesakes)
                if fold(bracketed[2])
                in (str(item.year), fold(item.note), fold(f"{item.year}, {item.note}"))
            ]
            found = labelled or found
        # Discord sometimes submits a choice's label, "Artist – Album", in place of its value.
        if not found and isinstance(scope, str) and len(parts := _DASH.split(typed, 1)) == 2:
            artists = self.resolve(viewer, scope, parts[0])
            return [album for by in artists for album in self.resolve(viewer, by, parts[1])]
        return found

    def _closest(self, viewer: Viewer, scope: Scope, typed: str) -> tuple[Likeness, list[Item]]:
        """The viewer's entries that are certainly so called, and how closely they are."""
        same = [
            one
            for one in self._candidates(viewer, scope, typed)
            if one.fit is Fit.SAME and self.visibility.knows(viewer, one.item)
        ]
        most = max((one.likeness for one in same), default=Likeness.NONE)
        return most, [one.item for one in same if one.likeness is most]

    def _candidates(self, viewer: Viewer, scope: Scope, typed: str) -> list[Candidate]:
        if isinstance(scope, str):
            return self._gate.finder(viewer, scope).named(Wording(typed))
        return self._gate.finder(viewer, scope.domain).albums(Wording(typed), [scope])

    async def _near(self, viewer: Viewer, scope: Scope, typed: str) -> list[int]:
        if isinstance(scope, str) and self.domains[scope].addresses:
            return []
        parts: list[Item] = []
        if isinstance(scope, str) and self.domains[scope].albums:
            # It may be an album's title, a joint credit, or an artist and then a title.
            parts += self.catalogue.titled(scope, loose(fold(typed)))
            for name in named_in(_DASH.split(typed, 1)[0]):
                parts += self._closest(viewer, scope, name)[1]
        # "Solaris (1968)" should bring up the other films of that name.
        bracketed = _BRACKETED.fullmatch(typed)
        search = self.catalogue.search(scope)
        alike = await asyncio.to_thread(search.near, fold(bracketed[1] if bracketed else typed))
        return [*_ids(parts), *alike]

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
