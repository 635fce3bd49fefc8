"""A member's link to ListenBrainz or Last.fm. What they play never becomes a score."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.catalogue.matching import Naming
from engine.catalogue.music_links import Mention
from engine.domains import DEFAULT_DOMAIN
from engine.errors import RingoError
from engine.lookups.plays import NoStatistics, Played, Track
from engine.lookups.web import Busy, Service
from engine.periods import DAY, HOUR
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.catalogue.gate import Gate, Placement
from engine.service.catalogue.links import Leads, Links
from engine.service.catalogue.lookups import Lookups
from engine.service.part import Core, Part
from engine.store import opinions, plays
from engine.store.opinions import Mark
from engine.store.plays import Account

ARTISTS, ALBUMS = 1_000, 200
# Fewer may be a playlist left running.
FEWEST_PLAYS = 5
# Of the artists played most, those that Ringo lacks are added so that they can be rated.
ADDED_AMONG = 50


@dataclass(frozen=True, slots=True)
class Link:
    service: Service
    username: str
    asked_at: float
    # Why the last reading failed, if it did.
    trouble: str
    # How many of the artists and albums that they play are in the catalogue.
    entries: int


@dataclass(frozen=True, slots=True)
class Playing:
    track: Track
    leads: Leads


class Listening(Part):
    def __init__(self, core: Core, gate: Gate, lookups: Lookups, links: Links) -> None:
        super().__init__(core)
        self._gate, self._lookups, self._links = gate, lookups, links

    async def linked(self, viewer: Viewer) -> Link | None:
        if not (account := await self.db.read(plays.account, viewer.member)):
            return None
        entries = len(await self.db.read(plays.played, viewer.member))
        _, service, username, asked_at, trouble = account
        return Link(Service(service), username, asked_at, trouble, entries)

    async def link(self, viewer: Viewer, service: Service, username: str) -> None:
        """Replaces any earlier link, but only if the service will show this listener."""
        self.visibility.check_welcome(viewer)
        self.rate_limits.spend(viewer.member, Limit.IMPORTS)
        account = Account(viewer.member, service.value, username.strip(), self.now())
        try:
            played = await self._read(account)
        except NoStatistics as pending:
            played, account = [], account._replace(trouble=str(pending))
        placement, entries = await self._place(viewer, played)
        added = [
            item
            for one, item in list(zip(played, entries, strict=True))[:ADDED_AMONG]
            if item and not one.album and not (item.id and self.visibility.knows(viewer, item))
        ]
        self._gate.check_room(viewer, added)
        usable = [item if item in added else self._known(viewer, item) for item in entries]
        await self._gate.save(
            viewer, placement, added, lambda db: plays.link(db, account, _counts(played, usable))
        )

    async def unlink(self, viewer: Viewer) -> Service | None:
        """Forget the name and the plays; None if there was no link."""
        old = await self.db.write(plays.unlink, viewer.member)
        return Service(old.service) if old else None

    async def playing(self, viewer: Viewer, link: Link) -> Playing | None:
        self.rate_limits.spend(viewer.member, Limit.LOOKUPS)
        if not (track := await self._lookups.scrobbler(link.service).playing(link.username)):
            return None
        return Playing(track, await self._links.named(viewer, Mention(track.artist, track.album)))

    async def unrated(self, viewer: Viewer, count: int) -> list[tuple[Item, int]]:
        """What the member plays most and has neither rated nor passed over, with its plays."""
        member = viewer.member
        if not (stored := await self.db.read(plays.played, member)):
            return []
        passed = set(await self.db.read(opinions.marked, member, [Mark.NEVER, Mark.UNKNOWN]))
        rated = await self.models.ask(DEFAULT_DOMAIN, lambda model: model.community.scores(member))
        counts: Counter[int] = Counter()
        for number, times in stored.items():
            item = self.catalogue.get(number)
            if (
                item
                and item.id not in rated
                and passed.isdisjoint(i.id for i in (item, *item.credits))
            ):
                counts[item.id] += times
        shown = await self.visibility.shown(viewer, dict(counts.most_common(2 * count)))
        return [(item, counts[item.id]) for item in shown.values()][:count]

    async def refresh_next(self) -> bool:
        """Read again the plays of one member, as is done daily; False when none is due."""
        services, now = [one.value for one in self._lookups.scrobblers], self.now()
        if not (account := await self.db.read(plays.next_due, services, now - DAY, now)):
            return False
        # Whatever goes wrong, this account holds up no other.
        soon = account._replace(asked_at=now - DAY + HOUR)
        await self.db.write(plays.refresh, soon, None)
        viewer, counts = Viewer(account.member), None
        try:
            played = await self._read(account)
        except Busy as busy:
            account = soon._replace(trouble=f"The last reading failed, as {busy.cause}.")
        except RingoError as error:
            account = account._replace(asked_at=now, trouble=str(error))
        else:
            _, entries = await self._place(viewer, played)
            counts = _counts(played, [self._known(viewer, item) for item in entries])
            account = account._replace(asked_at=now, trouble="")
        await self.db.write(plays.refresh, account, counts)
        return True

    async def _read(self, account: Account) -> list[Played]:
        """Artists, and then albums."""
        scrobbler = self._lookups.scrobbler(Service(account.service))
        played = (await scrobbler.top_artists(account.username, ARTISTS))[:ARTISTS]
        with suppress(NoStatistics):
            played += (await scrobbler.top_albums(account.username, ALBUMS))[:ALBUMS]
        return [one for one in played if one.plays >= FEWEST_PLAYS]

    async def _place(
        self, viewer: Viewer, played: Sequence[Played]
    ) -> tuple[Placement, list[Item | None]]:
        names = [Naming(one.name, one.album) for one in played]
        placement = await self._gate.place(viewer, {self.domains[DEFAULT_DOMAIN]: names})
        return placement, [
            self.catalogue.by_mbid(one.mbid or "") or (item if isinstance(item, Item) else None)
            for one, item in zip(played, placement.placed, strict=True)
        ]

    def _known(self, viewer: Viewer, item: Item | None) -> Item | None:
        return item if item and item.id and self.visibility.knows(viewer, item) else None


def _counts(played: Sequence[Played], entries: Sequence[Item | None]) -> Counter[int]:
    """Several spellings and editions may be one entry."""
    counts: Counter[int] = Counter()
    for one, item in zip(played, entries, strict=True):
        if item:
            counts[item.id] += one.plays
    return counts
