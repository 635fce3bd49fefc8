"""A member's ratings, searched, filtered and sorted."""

import asyncio
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.atlas.scenes import Years
from engine.catalogue.item import Item
from engine.catalogue.names import fold
from engine.collector import collector_paused
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import opinions
from engine.taste import Bools, Floats, Ints

PAGE = 15
_MOST_BY_NAME = 1_500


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
        total = len(ids)
        kept = await asyncio.to_thread(self._matching, viewer, query, ids, values)
        ids, values = ids[kept], values[kept]
        pages = max(len(ids) - 1, 0) // PAGE + 1
        page = min(page, pages - 1)
        start, end = page * PAGE, (page + 1) * PAGE
        if query.order in (Order.NEWEST, Order.OLDEST):
            newest = query.order is Order.NEWEST
            first = await self.db.read(opinions.by_date, member, ids.tolist(), newest, end)
        else:
            ranks = -values if query.order is Order.HIGHEST else values
            first = self._by_score(viewer, ids, ranks, start, end)
        shown = first[start:end]
        on_page = np.isin(ids, shown)
        scores = dict(zip(ids[on_page].tolist(), values[on_page].tolist(), strict=True))
        if own:
            items = visibility.own_items(viewer, shown)
            dates = await self.db.read(opinions.rated_at, member, shown)
        else:
            items, dates = list((await visibility.shown(viewer, shown)).values()), {}
        rated = [Rated(i, scores[i.id], dates.get(i.id)) for i in items if i.id in scores]
        mean = float(values.mean()) if len(ids) else 0
        return Listing(owner, rated, page, pages, len(ids), total, mean)

    @collector_paused()
    def _matching(self, viewer: Viewer, query: Query, ids: Ints, scores: Floats) -> Bools:
        kept = np.ones(len(ids), np.bool_)
        if artist := query.artist:
            kept &= np.isin(ids, [one.id for one in (artist, *self.catalogue.albums(artist))])
        if query.tenths:
            tenths = (scores * 10).round()
            kept &= (query.tenths[0] <= tenths) & (tenths <= query.tenths[1])
        if query.albums is not None:
            kept &= (self.catalogue.artists[ids] > 0) == query.albums
        if not (query.years or query.style or query.search):
            return kept
        items = self.visibility.own_items(viewer, ids[kept].tolist())
        if query.years:
            first, last = query.years
            items = [item for item in items if item.year and first <= item.year <= last]
        if query.style:
            styles = self.state.atlases[query.domain.name].styles
            fits = cache(lambda own: query.style in styles.covering(own))
            items = [item for item in items if fits(item.styles)]
        return np.isin(ids, [item.id for item in _searched(items, query.search)])

    def _by_score(
        self, viewer: Viewer, ids: Ints, ranks: Floats, start: int, end: int
    ) -> list[int]:
        """The first `end`. From `start`, equal scores go by artist, unless there are very many."""
        order = np.lexsort((ids, self.catalogue.artists[ids], ranks))
        ids, ranks = ids[order], ranks[order]
        for rank in np.unique(ranks[start:end]):
            tied = np.flatnonzero(ranks == rank)
            if len(tied) <= _MOST_BY_NAME:
                items = sorted(self.visibility.own_items(viewer, ids[tied].tolist()), key=_filed)
                ids[tied[: len(items)]] = [item.id for item in items]
        first: list[int] = ids[:end].tolist()
        return first


def _filed(item: Item) -> tuple[str, int]:
    return (item.artist or item).name.casefold(), item.year or 0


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
