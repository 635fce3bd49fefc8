"""How members steer a club: each puts up one nomination, and a vote or their turn decides."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Person, Viewer
from engine.service.part import Core, Part
from engine.store import clubs, nominations
from engine.store.clubs import Club, Picker
from engine.store.nominations import StoredNomination

# Three rows of buttons.
MOST_NOMINATIONS = 15


@dataclass(frozen=True, slots=True)
class Nomination:
    id: int
    item: Item
    nominator: Person
    votes: int
    # The viewer made it; the viewer voted for it.
    own: bool
    backed: bool


class Nominations(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        # By channel, so that two at once cannot both take the last place or the same record.
        self._turns: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def standing(self, viewer: Viewer, club: Club) -> list[Nomination]:
        """Those that can be picked, starting with the one that would be if the club met now."""
        if club.picker is Picker.RINGO:
            return []
        stored = await self._eligible(viewer, club)
        people = await asyncio.gather(*(self.visibility.person(viewer, n.member) for n in stored))
        votes = await self.db.read(nominations.votes, club.channel)
        counts = Counter(n for voter, n in votes.items() if self._takes_part(club, voter))
        you = 0 if viewer.public else viewer.member
        order = {
            one.id: -counts[one.id] if club.picker is Picker.VOTE else one.last_turn
            for one in stored
        }
        found = [
            Nomination(
                one.id, item, person, counts[one.id], one.member == you, votes.get(you) == one.id
            )
            for (one, item), person in zip(stored.items(), people, strict=True)
            # Asking for their name may have shown that they have left.
            if person and self._takes_part(club, one.member)
        ]
        return sorted(found, key=lambda one: order[one.id])

    def check_open(self, viewer: Viewer, club: Club) -> None:
        self.visibility.check_welcome(viewer)
        if club.picker is Picker.RINGO:
            raise RingoError(
                "Ringo picks for this club. A moderator can hand that to members with /mod club."
            )

    async def albums_of(self, viewer: Viewer, artist: Item) -> list[Item]:
        """Those that this server has, the best known first."""
        albums = sorted(self.catalogue.albums(artist), key=lambda album: -album.fame)
        return list((await self.visibility.shown(viewer.channel, (a.id for a in albums))).values())

    async def nominate(self, viewer: Viewer, club: Club, item: Item) -> Item | None:
        """Put it up in place of the member's last nomination, which is returned."""
        self.check_open(viewer, club)
        domain = self.domains[club.domain]
        if item.domain != domain.name or bool(item.artist) != domain.albums:
            raise RingoError(f"This club picks {'albums' if domain.albums else domain.plural}.")
        if not await self.visibility.shown(viewer.channel, [item.id]):
            raise RingoError("This server does not have that entry; /add brings it here.")
        if item.id in await self._had(club):
            raise RingoError(f"This server has already had {item.title} as a club's pick.")
        async with self._turns[club.channel]:
            standing = await self.standing(viewer, club)
            old = next((one.item for one in standing if one.own), None)
            if old and old.id == item.id:
                return None
            if any(one.item.id == item.id for one in standing):
                raise RingoError(f"{item.title} has been nominated already; /club lists it.")
            if not old and len(standing) >= MOST_NOMINATIONS:
                raise RingoError(
                    f"A club holds {MOST_NOMINATIONS} nominations; try after its next pick."
                )
            self.rate_limits.spend(viewer.member, Limit.NOMINATIONS)
            await self.db.write(
                nominations.nominate, club.channel, viewer.member, item.id, self.now()
            )
        return old

    async def withdraw(self, viewer: Viewer, club: Club) -> bool:
        return await self.db.write(nominations.withdraw, club.channel, viewer.member)

    async def vote(self, viewer: Viewer, club: Club, nomination: int) -> Item:
        """Give the member's one vote to this nomination."""
        self.visibility.check_welcome(viewer)
        if club.picker is not Picker.VOTE:
            raise RingoError("This club no longer picks by vote.")
        for one, item in (await self._eligible(viewer, club)).items():
            if one.id == nomination and await self.db.write(
                nominations.vote, club.channel, viewer.member, nomination
            ):
                return item
        raise RingoError("That nomination has been picked or withdrawn; /club has the others.")

    async def abstain(self, viewer: Viewer, club: Club) -> None:
        await self.db.write(nominations.abstain, club.channel, viewer.member)

    async def _eligible(self, viewer: Viewer, club: Club) -> dict[StoredNomination, Item]:
        """The others are kept, in case a block, a hide or a change of domain is undone."""
        stored = [
            (one, item.id)
            for one in await self.db.read(nominations.of_club, club)
            if self._takes_part(club, one.member)
            and (item := self.catalogue.get(one.item))
            and item.domain == club.domain
        ]
        shown = await self.visibility.shown(viewer.channel, (number for _, number in stored))
        had = await self._had(club)
        # Popping leaves only the first of two nominations that a merge has made one.
        found = {one: shown.pop(n) for one, n in stored if n in shown and n not in had}
        return dict(list(found.items())[:MOST_NOMINATIONS])

    async def _had(self, club: Club) -> set[int]:
        return {
            item.id for item in self.catalogue.each(await self.db.read(clubs.picks, club.server))
        }

    def _takes_part(self, club: Club, member: int) -> bool:
        return bool(self.visibility.route(Viewer(0, club.server, public=True), member))
