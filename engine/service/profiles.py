"""A member's own taste, and the people who share it."""

import asyncio
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.viewer import Viewer
from engine.taste import Community, Neighbor

NEIGHBORS_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Profile:
    # Empty in a channel, where no member's scores are shown.
    highest: list[tuple[Item, float]]
    rated: int
    reviewed: int
    # Genre, mean score and number rated, the most rated first.
    genres: list[tuple[str, float, int]]
    mainstream: float | None
    predictable: float | None


@dataclass(frozen=True, slots=True)
class Kindred:
    """Another member; only one who chose to be visible has a name and favourites."""

    name: str | None
    outsider: bool
    similarity: float | None
    common: int
    favourites: list[Item]


@dataclass(frozen=True, slots=True)
class Neighbors:
    consulted: int
    found: int
    closest: list[Kindred]


class Profiles(Part):
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience

    async def profile(self, viewer: Viewer, domain: Domain) -> Profile:
        member = viewer.member
        ratings = await self.ratings(viewer, domain)
        portrait = await self.tastes.ask(domain.name, lambda taste: taste.portrait(member))
        reviewed = await self.db.value(
            "SELECT count(*) FROM reviews JOIN items ON items.id = item "
            "WHERE member = ? AND domain = ?",
            member,
            domain.name,
        )
        names = self.catalogue.genre_names(domain.name)
        # An average of one or two would give away the scores behind it.
        fewest = 3 if viewer.public else 1
        genres = [
            (names[g], mean, n) for g, mean, n in portrait.genres if n >= fewest and g in names
        ]
        return Profile(
            [] if viewer.public else ratings[:5],
            len(ratings),
            reviewed,
            sorted(genres, key=lambda genre: -genre[2]),
            portrait.mainstream,
            portrait.correlation,
        )

    async def ratings(self, viewer: Viewer, domain: Domain) -> list[tuple[Item, float]]:
        """Everything that the member has rated, highest first."""

        def ranked(taste: Community) -> list[tuple[Item, float]]:
            scores = taste.scores(viewer.member)
            rated = [
                (item, scores[item.id]) for item in self.catalogue.each(scores) if item.id in scores
            ]
            return sorted(rated, key=lambda pair: (-pair[1], (pair[0].artist or pair[0]).name))

        return await self.tastes.ask(domain.name, ranked)

    async def neighbors(self, viewer: Viewer, domain: Domain) -> Neighbors:
        member = viewer.member
        around, found = await self.tastes.ask(
            domain.name,
            lambda taste: (taste.neighbors(member, NEIGHBORS_SHOWN), len(taste.circle(member))),
        )

        async def describe(neighbor: Neighbor) -> Kindred:
            named = await self._compare(viewer, domain, neighbor.member)
            outsider = neighbor.member not in self.circles.by_id
            name, favourites = (named.name, named.favourites) if named else (None, [])
            return Kindred(name, outsider, neighbor.similarity, neighbor.common, favourites)

        closest = await asyncio.gather(*map(describe, around.neighbors))
        return Neighbors(around.consulted, found, closest)

    async def compare(self, viewer: Viewer, domain: Domain, account: int) -> Kindred:
        other = self.circles.by_account.get(account)
        if other and other.id == viewer.member:
            raise RingoError("That is you; /profile describes your own taste.")
        # One answer for strangers and private members, so that it reveals neither.
        if not (kindred := other and await self._compare(viewer, domain, other.id)):
            raise RingoError("They have not chosen to be visible here; /privacy is where they can.")
        return kindred

    async def _compare(self, viewer: Viewer, domain: Domain, other: int) -> Kindred | None:
        name = self.circles.is_visible(other) and await self._audience.name_of(viewer, other)
        if not name:
            return None
        shared = await self.tastes.ask(domain.name, lambda t: t.compare(viewer.member, other))
        favourites = [] if viewer.public else self.catalogue.each(shared.favourites)
        return Kindred(name, False, shared.similarity, shared.common, favourites)
