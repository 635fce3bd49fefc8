"""From what a member typed to the item that they meant, and adding what is missing."""

import asyncio
import re
from collections.abc import Sequence
from functools import partial

from engine.catalogue.catalogue import Scope
from engine.catalogue.item import Item
from engine.catalogue.names import LONGEST_NAME, fold, printable, tidy, undate
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.allowance import Allowance
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.viewer import Viewer
from engine.store.items import insert_items
from engine.store.removals import removed_names

# What autocomplete submits, since a name may belong to several items.
_CHOSEN = re.compile(r"id:([0-9]{1,15})")
_BRACKETED = re.compile(r"(.+) \((.+)\)")
_DASH = re.compile(r" [-–—] ")
OFFERED = 10
# Autocomplete must answer within three seconds, and cannot defer.
ROLL_CALL_PATIENCE = 1.0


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
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience

    async def get(self, viewer: Viewer, item_id: int) -> Item:
        """The item behind a button, if it is still there and the viewer may see it."""
        item = self.catalogue.get(item_id)
        if item and (await self._audience.reaches(viewer, item) or await self._own(viewer, item)):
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
            if scope not in (item.domain, item.artist):
                raise RingoError(f"{item.title} does not go with the other options; choose again.")
            return [item], []
        name = self.catalogue.proper(scope, name)
        if same := await self._reaching(viewer, self._resolve(viewer, scope, name)):
            return same, []
        unseen = self.catalogue.named(scope, name)
        if own := [item for item in unseen if await self._own(viewer, item)]:
            return own, []
        for item in unseen:
            self._check_not_hidden(viewer, item)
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
        knows = partial(self._audience.knows, viewer)
        items = self.catalogue.search(scope).complete(typed, knows, 25)
        try:
            async with asyncio.timeout(ROLL_CALL_PATIENCE):
                return await self._reaching(viewer, items)
        except TimeoutError:
            # The question to Discord goes on, and its answer serves the next keystroke.
            return [item for item in items if item.confirmed]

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
        return await self._reaching(viewer, self.catalogue.albums(artist))

    async def add(
        self, viewer: Viewer, domain: Domain, name: str, artist: Item | None = None, note: str = ""
    ) -> Item:
        """Add an item or, given its artist, an album. A note sets it apart from a namesake."""
        self._audience.check_welcome(viewer)
        domain.check_albums(artist is not None)
        name, year = self.catalogue.proper(artist or domain.name, name), None
        if artist or not domain.albums:
            name, year, bracketed = undate(name)
            note = bracketed or note
        note = tidy(note) if note else ""
        async with self.db.transaction() as tx:
            # Read again now that no reload can come between this and the commit.
            scope = (artist and self.catalogue.get(artist.id)) or domain.name
            if artist and isinstance(scope, str):
                raise RingoError("That artist has been removed.")
            namesakes = self.catalogue.named(scope, name)
            if not namesakes and fold(name) in await removed_names(tx, scope):
                raise RingoError("Whoever runs this bot has removed that entry.")
            # Another server may have added it unseen; sharing the entry pools the ratings.
            same = [i for i in namesakes if fold(i.note) == fold(note) and year in (None, i.year)]
            by = None if isinstance(scope, str) else scope
            drafts = [] if same else [Item(domain.name, name, by, note, year)]
            item = (same or drafts)[0]
            self._check_not_hidden(viewer, item)
            if item.confirmed or viewer.member in self.catalogue.adders(item):
                return item
            self.core.allowances.spend(
                viewer.member, Allowance.ALBUMS if artist else Allowance.NAMES
            )
            await insert_items(tx, drafts)
            await tx.run("INSERT OR IGNORE INTO additions VALUES (?, ?)", item.id, viewer.member)
        self.core.shelve(drafts)
        self.catalogue.credit(item, viewer.member)
        return item

    async def _find(self, viewer: Viewer, scope: Scope, typed: str) -> Item:
        same, alike = await self.duplicates(viewer, scope, typed)
        if len(same) == 1:
            return same[0]
        raise Unclear(self.catalogue.proper(scope, typed), same or alike, namesakes=bool(same))

    async def _reaching(self, viewer: Viewer, items: Sequence[Item]) -> list[Item]:
        return [item for item in items if await self._audience.reaches(viewer, item)]

    def _resolve(self, viewer: Viewer, scope: Scope, typed: str) -> list[Item]:
        """The viewer's items that are called exactly this, or labelled so."""
        chosen, catalogue = _CHOSEN.fullmatch(typed), self.catalogue
        candidates = catalogue.each([int(chosen[1])]) if chosen else catalogue.named(scope, typed)
        found = [item for item in candidates if self._audience.knows(viewer, item)]
        if found or len(typed) > LONGEST_NAME:
            return found
        if bracketed := _BRACKETED.fullmatch(typed):
            found = [
                item
                for item in catalogue.named(scope, bracketed[1])
                if self._audience.knows(viewer, item)
                and fold(bracketed[2])
                in (str(item.year), fold(item.note), fold(f"{item.year}, {item.note}"))
            ]
        # Discord sometimes submits a choice's label, "Artist – Album", in place of its value.
        if not found and isinstance(scope, str) and len(parts := _DASH.split(typed, 1)) == 2:
            artists = self._resolve(viewer, scope, parts[0])
            return [album for by in artists for album in self._resolve(viewer, by, parts[1])]
        return found

    async def _near(self, viewer: Viewer, scope: Scope, typed: str) -> list[Item]:
        if isinstance(scope, str) and self.domains[scope].addresses:
            return []
        # "Solaris (1968)" should bring up the other films of that name.
        bracketed = _BRACKETED.fullmatch(typed)
        search = self.catalogue.search(scope)
        alike = await asyncio.to_thread(search.near, fold(bracketed[1] if bracketed else typed))
        return [item for item in alike if self._audience.knows(viewer, item)][:OFFERED]

    async def _own(self, viewer: Viewer, item: Item) -> bool:
        """Members can always get back to what they rated or wrote, to change or delete it."""
        return not viewer.public and bool(
            await self.db.row(
                """SELECT 1 FROM ratings WHERE member = ?1 AND item = ?2
                   UNION SELECT 1 FROM reviews WHERE member = ?1 AND item = ?2
                   UNION SELECT 1 FROM marks WHERE member = ?1 AND item = ?2""",
                viewer.member,
                item.id,
            )
        )

    def _check_not_hidden(self, viewer: Viewer, item: Item) -> None:
        if item.id in self.circles.hidden_items[viewer.server]:
            raise RingoError("This server's moderators have hidden that entry.")


def _plain(genre: str) -> str:
    return re.sub(r"\W", "", fold(genre[:100]))
