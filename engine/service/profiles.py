"""A member's own taste, and the people who share it."""

import asyncio
from dataclasses import dataclass
from itertools import islice

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import reviews
from engine.taste import CROWD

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
class Likeness:
    """How the viewer's taste compares with an open member's or, with no name, an outsider's."""

    name: str | None
    similarity: float | None
    common: int
    favourites: list[Item]


class Profiles(Part):
    async def profile(self, viewer: Viewer, domain: Domain) -> Profile:
        member, seen = viewer.member, self.visibility.seen(viewer)
        ratings = await self.ratings(viewer, domain)
        stats = await self.models.ask(domain.name, lambda m: m.community.stats(member, seen(m)))
        names = self.state.atlases[domain.name].styles.names()
        # An average of one or two would give away the scores behind it.
        fewest = CROWD if viewer.public else 1
        genres = [(names[g], mean, n) for g, mean, n in stats.genres if n >= fewest and g in names]
        highest = [pair for pair in ratings[:5] if pair[1] > domain.scale.midpoint]
        return Profile(
            [] if viewer.public else highest,
            len(ratings),
            await self.db.read(reviews.count, member, domain.name),
            sorted(genres, key=lambda genre: -genre[2]),
            stats.mainstream,
            stats.correlation,
        )

    async def ratings(self, viewer: Viewer, domain: Domain) -> list[tuple[Item, float]]:
        """Everything that the member has rated, highest first."""
        scores = await self.models.ask(domain.name, lambda m: m.community.scores(viewer.member))

        def ranked() -> list[tuple[Item, float]]:
            items = self.visibility.own_items(viewer, scores)
            rated = [(item, scores[item.id]) for item in items if item.id in scores]
            return sorted(rated, key=lambda pair: (-pair[1], (pair[0].artist or pair[0]).name))

        return await asyncio.to_thread(ranked)

    async def neighbors(self, viewer: Viewer, domain: Domain) -> list[Likeness]:
        """The closest of those who may be spoken of. Private members are not even counted."""
        visibility = self.visibility
        found = await self.models.ask(
            domain.name, lambda m: m.community.neighbor_ids(viewer.member)
        )
        ids: list[int] = found.tolist()
        # How a private viewer agrees with a named member is a figure about the viewer.
        named = not viewer.public or visibility.open_route(viewer, viewer.member)
        offered = (
            (other, visibility.open_route(viewer, other)) for other in (ids if named else ())
        )
        names = dict(await visibility.first_to_reach(viewer, offered, NEIGHBORS_SHOWN))
        listed = (other for other in ids if other in names or visibility.is_outsider(other))
        return [
            await self._likeness(viewer, domain, other, names.get(other))
            for other in islice(listed, NEIGHBORS_SHOWN)
        ]

    async def compare(self, viewer: Viewer, domain: Domain, account: int) -> Likeness:
        other = self.memberships.by_account.get(account)
        if other and other.id == viewer.member:
            raise RingoError("That is you; /profile describes your own taste.")
        route = self.visibility.open_route(viewer, other.id) if other else None
        # One answer for strangers and private members, so that it reveals neither.
        if not (other and (name := await self.visibility.name_of(viewer, route))):
            raise RingoError("They have not chosen to be open here; /privacy is where they can.")
        return await self._likeness(viewer, domain, other.id, name)

    async def _likeness(
        self, viewer: Viewer, domain: Domain, other: int, name: str | None
    ) -> Likeness:
        shared = await self.models.ask(
            domain.name, lambda m: m.community.compare(viewer.member, other)
        )
        favourites = shared.favourites if name and not viewer.public else ()
        return Likeness(
            name, shared.similarity, shared.common, self.visibility.own_items(viewer, favourites)
        )
