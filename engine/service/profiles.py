"""A member's own taste, and the people who share it."""

from dataclasses import dataclass, replace
from itertools import islice

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.people.library import Library, Query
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

    member: int
    name: str | None
    similarity: float | None
    common: int
    favourites: list[Item]


class Profiles(Part):
    def __init__(self, core: Core, library: Library) -> None:
        super().__init__(core)
        self._library = library

    async def profile(self, viewer: Viewer, domain: Domain) -> Profile:
        member, seen = viewer.member, self.visibility.seen(viewer)
        listing = await self._library.listing(replace(viewer, public=False), Query(domain, member))
        stats = await self.models.ask(domain.name, lambda m: m.community.stats(member, seen(m)))
        names = self.state.atlases[domain.name].styles.names()
        # An average of one or two would give away the scores behind it.
        fewest = CROWD if viewer.public else 1
        genres = [(names[g], mean, n) for g, mean, n in stats.genres if n >= fewest and g in names]
        highest = [(item, s) for item, s, _ in listing.ratings[:5] if s > domain.scale.midpoint]
        return Profile(
            [] if viewer.public else highest,
            listing.total,
            await self.db.read(reviews.count, member, domain.name),
            sorted(genres, key=lambda genre: -genre[2]),
            stats.mainstream,
            stats.correlation,
        )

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

    async def _likeness(
        self, viewer: Viewer, domain: Domain, other: int, name: str | None
    ) -> Likeness:
        shared = await self.models.ask(
            domain.name, lambda m: m.community.compare(viewer.member, other)
        )
        favourites = shared.favourites if name and not viewer.public else ()
        return Likeness(
            other,
            name,
            shared.similarity,
            shared.common,
            self.visibility.own_items(viewer, favourites),
        )
