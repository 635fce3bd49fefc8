"""A member's ratings, searched, filtered and sorted."""

import asyncio
import heapq
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from engine.atlas.scenes import Years
from engine.catalogue.item import Item
from engine.catalogue.names import fold
from engine.collector import collector_paused
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import opinions

PAGE = 15


class Order(StrEnum):
    HIGHEST = "highest"
    LOWEST = "lowest"
    NEWEST = "newest"
    OLDEST = "oldest"


@dataclass(frozen=True, slots=True)
class Query:
    """Whose ratings are wanted, and which of them."""

    domain: Domain
    member: int
    order: Order = Order.HIGHEST
    # None for both artists and albums.
    albums: bool | None = None
    artist: Item | None = None
    style: str = ""
    # When it came out.
    years: Years | None = None
    # The lowest and highest score, in tenths.
    tenths: tuple[int, int] | None = None
    search: str = ""


class Rated(NamedTuple):
    item: Item
    score: float
    # Told only to its owner: beside an unsigned review's arrival, a date would point to them.
    rated_at: float | None


@dataclass(frozen=True, slots=True)
class Listing:
    # None for the viewer's own.
    owner: str | None
    ratings: list[Rated]
    page: int
    pages: int
    found: int
    total: int
    mean: float


class Library(Part):
    async def listing(self, viewer: Viewer, query: Query, page: int = 0) -> Listing:
        """The viewer's own, or an open member's. A page past the end gives the last."""
        member, visibility = query.member, self.visibility
        own = member == viewer.member and not viewer.public
        owner = None if own else await visibility.open_name(viewer, member)
        ids, values = await self.models.ask(query.domain.name, lambda m: m.community.stated(member))
        if not own:
            known = visibility.catalogue_of(viewer)[ids]
            ids, values = ids[known], values[known]
        scores = dict(zip(ids.tolist(), values.tolist(), strict=True))
        found = await asyncio.to_thread(self._matching, viewer, query, scores)
        pages = max(len(found) - 1, 0) // PAGE + 1
        page = min(page, pages - 1)
        items = (await self._first(query, found, scores, (page + 1) * PAGE))[page * PAGE :]
        shown = [item.id for item in items]
        dates = await self.db.read(opinions.rated_at, member, shown) if own else {}
        if not own:
            items = list((await visibility.shown(viewer, shown)).values())
        mean = sum(map(scores.__getitem__, found)) / max(len(found), 1)
        rated = [Rated(i, scores[i.id], dates.get(i.id)) for i in items if i.id in scores]
        return Listing(owner, rated, page, pages, len(found), len(scores), mean)

    @collector_paused()
    def _matching(self, viewer: Viewer, query: Query, scores: dict[int, float]) -> dict[int, Item]:
        ids: Iterable[int] = scores
        if artist := query.artist:
            ids = [i.id for i in (artist, *self.catalogue.albums(artist)) if i.id in scores]
        if query.tenths:
            low, high = (tenths / 10 for tenths in query.tenths)
            ids = [number for number in ids if low <= scores[number] <= high]
        items = self.visibility.own_items(viewer, ids)
        if query.albums is not None:
            items = [item for item in items if bool(item.artist) == query.albums]
        if query.years:
            first, last = query.years
            items = [item for item in items if item.year and first <= item.year <= last]
        if query.style:
            styles = self.state.atlases[query.domain.name].styles
            fits = cache(lambda own: query.style in styles.covering(own))
            items = [item for item in items if fits(item.styles)]
        if query.search:
            items = _searched(items, query.search)
        return {item.id: item for item in items if item.id in scores}

    async def _first(
        self, query: Query, found: dict[int, Item], scores: dict[int, float], count: int
    ) -> list[Item]:
        if query.order in (Order.NEWEST, Order.OLDEST):
            newest = query.order is Order.NEWEST
            ids = await self.db.read(opinions.by_date, query.member, found, newest, count)
            return [found[number] for number in ids]
        sign = -1 if query.order is Order.HIGHEST else 1
        return await asyncio.to_thread(_by_score, found, lambda n: sign * scores[n], count)


@collector_paused()
def _by_score(found: dict[int, Item], rank: Callable[[int], float], count: int) -> list[Item]:
    """Equal scores go by artist. Only those that may make the cut are compared by name."""
    ranks = list(map(rank, found))
    cut = max(heapq.nsmallest(count, ranks), default=0)
    near = [(r, item) for r, item in zip(ranks, found.values(), strict=True) if r <= cut]

    def place(pair: tuple[float, Item]) -> tuple[float, str, int, int]:
        score, item = pair
        return score, (item.artist or item).name.casefold(), item.year or 0, item.id

    return [item for _, item in heapq.nsmallest(count, near, key=place)]


def _searched(items: list[Item], typed: str) -> list[Item]:
    """Each word is somewhere in the name or the artist's, whatever the case and accents."""
    folded = cache(fold)
    for word in fold(typed).split():
        items = [
            item
            for item in items
            if word in folded(item.name)
            or (item.artist and word in folded(item.credit if item.partners else item.artist.name))
        ]
    return items
