"""Picks for several members at once."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.service.access.viewer import Person, Viewer
from engine.service.part import Core, Part
from engine.service.recommend.advice import PICKS, Advice, Wish
from engine.store import groups, opinions
from engine.store.groups import LARGEST_GROUP, StoredGathering

__all__ = ["LARGEST_GROUP", "Gathering", "Groups"]


@dataclass(frozen=True, slots=True)
class Gathering:
    id: int
    wish: Wish
    guests: list[Person]
    picks: list[Item]
    # How many of them have no rating or favourite here, and so have no say.
    strangers: int


class Groups(Part):
    def __init__(self, core: Core, advice: Advice) -> None:
        super().__init__(core)
        self._advice = advice

    async def open(self, viewer: Viewer, wish: Wish) -> Gathering:
        wish.domain.check_albums(wish.albums)
        number = await self.db.write(
            groups.open_one, wish.domain.name, wish.albums, wish.genre, self.now()
        )
        return await self.attend(viewer, number, coming=True)

    async def attend(self, viewer: Viewer, number: int, *, coming: bool) -> Gathering:
        """Join or leave, and pick again for whoever is now there."""
        if coming:
            self.visibility.check_welcome(viewer)
        stored = await self.db.write(groups.attend, number, viewer.member, coming, self.now())
        return await self._picked(viewer, number, stored)

    async def current(self, viewer: Viewer, number: int) -> Gathering:
        """Pick again, for the same guests."""
        return await self._picked(
            viewer, number, await self.db.read(groups.one, number, self.now())
        )

    async def _picked(self, viewer: Viewer, number: int, stored: StoredGathering) -> Gathering:
        wish, channel = (
            Wish(self.domains[stored.domain], stored.albums, stored.genre),
            viewer.channel,
        )
        members = [m for m in stored.guests if not self.visibility.is_blocked(viewer.server, m)]
        picks = await self.pick(channel, wish, members) if len(members) > 1 else []
        loved = await self._favourites(wish, members)
        strangers = await self.models.ask(
            wish.domain.name,
            lambda m: sum(not (loved[one] or m.community.scores(one)) for one in members),
        )
        guests = await asyncio.gather(*(self.visibility.person(channel, m) for m in members))
        return Gathering(number, wish, list(filter(None, guests)), picks, strangers)

    async def pick(
        self, channel: Viewer, wish: Wish, members: Sequence[int], skip: Iterable[int] = ()
    ) -> list[Item]:
        """What all of these members should enjoy, with nothing that too many have ruled out."""
        # One "not interested" is a veto among friends; a whole server needs a tenth of its own.
        vetoes = 1 if len(members) <= LARGEST_GROUP else len(members) // 10
        refused = await self.db.read(opinions.refused_by, members, vetoes)
        wanted = await self._advice.wanted(
            channel, wish, [*self._advice.with_albums(refused), *skip]
        )
        loved = await self._favourites(wish, members)
        picks = await self.models.ask(
            wish.domain.name, lambda model: model.community.together(members, wanted, PICKS, loved)
        )
        return list((await self.visibility.shown(channel, (pick.item for pick in picks))).values())

    async def _favourites(self, wish: Wish, members: Sequence[int]) -> dict[int, list[int]]:
        stored = await self.db.read(lambda db: [opinions.favourites(db, one) for one in members])
        return {
            member: [
                item.id for item in self.catalogue.each(ids) if item.domain == wish.domain.name
            ]
            for member, ids in zip(members, stored, strict=True)
        }
