"""Picks for several members at once."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.periods import DAY
from engine.service.advice import PICKS, Advice, Wish
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.viewer import Person, Viewer
from engine.store.database import as_json

LARGEST_GROUP = 25
OPEN_FOR = 30 * DAY


@dataclass(frozen=True, slots=True)
class Gathering:
    id: int
    wish: Wish
    guests: list[Person]
    picks: list[Item]
    # How many of them have rated nothing here, and so have no say.
    strangers: int


class Groups(Part):
    def __init__(self, core: Core, audience: Audience, advice: Advice) -> None:
        super().__init__(core)
        self._audience = audience
        self._advice = advice

    async def open(self, viewer: Viewer, wish: Wish) -> Gathering:
        wish.domain.check_albums(wish.albums)
        async with self.db.transaction() as tx:
            await tx.run("DELETE FROM gatherings WHERE opened_at < ?", self.now() - OPEN_FOR)
            number = await tx.value(
                "INSERT INTO gatherings VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                wish.domain.name,
                wish.albums,
                wish.genre,
                self.now(),
            )
        return await self.attend(viewer, number, coming=True)

    async def attend(self, viewer: Viewer, number: int, *, coming: bool) -> Gathering:
        """Join or leave, and pick again for whoever is now there."""
        async with self.db.transaction() as tx:
            row = await tx.row(
                "SELECT domain, albums, genre FROM gatherings WHERE id = ? AND opened_at > ?",
                number,
                self.now() - OPEN_FOR,
            )
            if row is None:
                raise RingoError("This gathering has ended; start another with /together.")
            await tx.run(
                "DELETE FROM guests WHERE gathering = ? AND member = ?", number, viewer.member
            )
            if coming:
                await tx.run("INSERT INTO guests VALUES (?, ?)", number, viewer.member)
            members = await tx.column("SELECT member FROM guests WHERE gathering = ?", number)
            if len(members) > LARGEST_GROUP:
                raise RingoError(f"This gathering is full: it holds {LARGEST_GROUP} people.")
        wish = Wish(self.domains[row[0]], bool(row[1]), row[2])
        channel = Viewer(0, viewer.server, viewer.roll_call, public=True)
        picks = await self.pick(channel, wish, members) if len(members) > 1 else []
        strangers = await self.tastes.ask(
            wish.domain.name, lambda taste: sum(not taste.scores(member) for member in members)
        )
        guests = await asyncio.gather(*(self._audience.person(channel, m) for m in members))
        return Gathering(number, wish, list(filter(None, guests)), picks, strangers)

    async def pick(
        self, channel: Viewer, wish: Wish, members: Sequence[int], skip: Iterable[int] = ()
    ) -> list[Item]:
        """What all of these members should enjoy, with nothing that too many have ruled out."""
        # One "not interested" is a veto among friends; a whole server needs a tenth of its own.
        vetoes = 1 if len(members) <= LARGEST_GROUP else len(members) // 10
        refused = await self.db.column(
            """SELECT item FROM open_marks
               WHERE mark = 'never' AND member IN (SELECT value FROM json_each(?))
               GROUP BY item HAVING count(*) >= ?""",
            as_json(members),
            vetoes,
        )
        wanted = await self._advice.wanted(channel, wish, [*refused, *skip])
        picks = await self.tastes.ask(
            wish.domain.name, lambda taste: taste.together(members, wanted, PICKS)
        )
        return list((await self._audience.shown(channel, (pick.item for pick in picks))).values())
