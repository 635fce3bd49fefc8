"""Open members' recent scores and signed reviews, as a feed, a recap or a digest may tell them."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.scale import Scale
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import activity

# How long something waits before it is told, so that it can be taken back.
SETTLING = 600
MOST_LOVED, FANS_NAMED = 5, 4


@dataclass(frozen=True, slots=True)
class Remark:
    """A score, or a signed review with whatever score its author has given."""

    version: int
    member: int
    item: Item
    scale: Scale
    score: float | None
    review: str
    # Empty until it has been chosen, and Discord has said that the member is still there.
    name: str = ""

    @property
    def liking(self) -> float:
        """From -1 at the bottom of its scale to 1 at the top."""
        return 2 * (self.score - self.scale.midpoint) / self.scale.span if self.score else 0


class Span(NamedTuple):
    domain: Domain
    since: float
    until: float
    # Only versions after this one.
    after: int = 0


class Telling(NamedTuple):
    told: list[Remark]
    # All that there was to choose from.
    among: list[Remark]
    # Discord did not say whether someone who was chosen is still there.
    incomplete: bool


class Activity(Part):
    """It never reads a private member's rows, an import or an unsigned review."""

    def open_members(self, viewer: Viewer) -> list[int]:
        servers = self.visibility.servers(viewer)
        members = set().union(*(self.memberships.open_in[server] for server in servers))
        return [member for member in members if self.visibility.open_route(viewer, member)]

    async def tell(
        self,
        viewer: Viewer,
        members: Iterable[int],
        span: Span,
        choose: Callable[[list[Remark]], Sequence[Remark]],
    ) -> Telling:
        """Of these open members' remarks, the latest first, those that `choose` takes."""
        visibility = self.visibility
        among = await self._remarks(viewer, members, span)
        if not (chosen := await asyncio.to_thread(choose, among)):
            return Telling([], among, incomplete=False)
        speakers = list({one.member for one in chosen})
        answers = await asyncio.gather(
            *(visibility.name_of(viewer, visibility.open_route(viewer, m)) for m in speakers)
        )
        names = dict(zip(speakers, answers, strict=True))
        shown = await visibility.shown(viewer, {one.item.id for one in chosen})
        # Discord may have taken seconds to answer, and anything may have been taken back since.
        still = {one.version: one for one in await self._remarks(viewer, speakers, span)}
        standing = [still[one.version] for one in chosen if one.version in still]
        told = [
            replace(one, name=name, item=item)
            for one in standing
            if (name := names[one.member]) and (item := shown.get(one.item.id))
        ]
        return Telling(told, among, any(not names[one.member] for one in standing))

    async def _remarks(self, viewer: Viewer, members: Iterable[int], span: Span) -> list[Remark]:
        domain, since, until, after = span
        rows = await self.db.read_long(activity.remarks, list(members), since, until, after)
        visibility, known = self.visibility, self.visibility.catalogue_of(viewer)
        reaching = {m for m in {row.member for row in rows} if visibility.open_route(viewer, m)}

        def allowed() -> list[Remark]:
            return [
                Remark(version, member, item, domain.scale, tenths and tenths / 10, review or "")
                for version, member, number, tenths, review in rows
                if member in reaching and number < len(known) and known[number]
                if (item := self.catalogue.get(number)) and item.domain == domain.name
                if not review or visibility.route(viewer, member, item)
            ]

        return await asyncio.to_thread(allowed)


def by_entry(remarks: Iterable[Remark]) -> list[list[Remark]]:
    """The scores that each entry was given, the highest first."""
    given: dict[int, list[Remark]] = defaultdict(list)
    for remark in sorted(remarks, key=lambda one: -one.liking):
        if not remark.review:
            given[remark.item.id].append(remark)
    return list(given.values())


def most_loved(remarks: Iterable[Remark]) -> list[list[Remark]]:
    """For each of the entries that were loved most, some of those who loved it."""
    fans = (
        [one for one in given if (one.score or 0) >= one.scale.favourite]
        for given in by_entry(remarks)
    )
    best = sorted(filter(None, fans), key=lambda given: -sum(one.liking for one in given))
    return [given[:FANS_NAMED] for given in best[:MOST_LOVED]]
