"""The open members behind an entry: who gave it what, and how often the viewer agrees with them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.catalogue.item import Item
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.service.state.models import Model
from engine.store import reviews
from engine.tallies import Sight
from engine.taste import Accord, Floats, Ints, places_in

NAMED_ON_A_CARD = 5
WHO_PAGE = 10


@dataclass(frozen=True, slots=True)
class Rater:
    member: int
    name: str
    score: float
    # If they have not rated the artist, how many albums the score is the mean of.
    albums: int
    # None in a channel, where it would be a figure about whoever asked.
    accord: Accord | None


@dataclass(frozen=True, slots=True)
class Who:
    # Each with their review, if they signed one.
    raters: list[tuple[Rater, str]]
    more: bool


class _Given(NamedTuple):
    """One entry's open raters, as parallel arrays."""

    members: Ints
    scores: Floats
    albums: Ints

    def rows(self, order: Ints) -> list[tuple[int, float, int]]:
        return list(zip(*(column[order].tolist() for column in self), strict=True))


class Raters(Part):
    """Private members are never among them, nor counted, nor felt in the order."""

    async def of(
        self, viewer: Viewer, item: Item, count: int = NAMED_ON_A_CARD, *, closest: bool = True
    ) -> list[Rater]:
        """Those who feel most strongly, highest score first.

        With `closest`, the viewer's neighbours are chosen before them. A rating has just outdated
        the neighbours, and should not wait for them to be found again.
        """
        sight, family = self.visibility.sight(viewer), self._family(viewer, item)
        midpoint = self.domains[item.domain].scale.midpoint

        def choose(model: Model) -> list[tuple[int, float, int]]:
            given = _given(model, sight, family)
            if not len(given.members):
                return []
            keys = [-np.abs(given.scores - midpoint)]
            if closest and len(given.members) > count:
                keys.append(_ranks(model, sight, given.members))
            return given.rows(np.lexsort(keys))

        chosen = await self.models.ask(item.domain, choose)
        found = await self._named(viewer, item.domain, chosen, count)
        return sorted(found, key=lambda rater: -rater.score)

    async def behind(
        self, viewer: Viewer, items: Sequence[Item], *, avoid: bool = False
    ) -> list[Rater | None]:
        """For each pick, the closest open neighbour who loves it or, to avoid, dislikes it."""
        if viewer.public or not items:
            return [None for _ in items]
        sight, domain = self.visibility.sight(viewer), self.domains[items[0].domain]
        families = [self._family(viewer, item) for item in items]

        def choose(model: Model, family: Ints) -> list[tuple[int, float, int]]:
            given, scale = _given(model, sight, family), domain.scale
            ranks = _ranks(model, sight, given.members)
            felt = scale.low + scale.high - given.scores if avoid else given.scores
            kept = np.flatnonzero(np.isfinite(ranks) & (felt >= scale.favourite))
            return given.rows(kept[ranks[kept].argsort()])

        chosen = await self.models.ask(domain.name, lambda m: [choose(m, f) for f in families])
        found = await asyncio.gather(*(self._named(viewer, domain.name, c, 1) for c in chosen))
        return [next(iter(raters), None) for raters in found]

    async def who(self, viewer: Viewer, item: Item, page: int = 0) -> Who:
        """A page of all of them, highest score first."""
        sight, family = self.visibility.sight(viewer), self._family(viewer, item)

        def choose(model: Model) -> list[tuple[int, float, int]]:
            given = _given(model, sight, family)
            return given.rows(np.argsort(-given.scores, kind="stable"))

        ranked, start = await self.models.ask(item.domain, choose), page * WHO_PAGE
        raters = await self._named(viewer, item.domain, ranked[start : start + WHO_PAGE], WHO_PAGE)
        signed = await self.db.read(reviews.signed_by, [one.member for one in raters], item.id)
        words = {
            review.author: review.text
            for review in signed
            if self.visibility.route(viewer, review.author, item)
        }
        return Who(
            [(rater, words.get(rater.member, "")) for rater in raters],
            len(ranked) > start + WHO_PAGE,
        )

    def _family(self, viewer: Viewer, item: Item) -> Ints:
        """The entry, and then those of its albums that the viewer has."""
        known = self.visibility.catalogue_of(viewer)
        return np.array([item.id, *(a.id for a in self.catalogue.albums(item) if known[a.id])])

    async def _named(
        self, viewer: Viewer, domain: str, chosen: list[tuple[int, float, int]], count: int
    ) -> list[Rater]:
        offered = ((row, self.visibility.open_route(viewer, row[0])) for row in chosen)
        if not (found := await self.visibility.first_to_reach(viewer, offered, count)):
            return []

        def accords(model: Model) -> list[Accord | None]:
            beside = model.community.side_by_side
            return [
                None if viewer.public else beside(viewer.member, member).accord
                for (member, *_), _ in found
            ]

        return [
            Rater(member, name, score, albums, accord)
            for ((member, score, albums), name), accord in zip(
                found, await self.models.ask(domain, accords), strict=True
            )
        ]


def _given(model: Model, sight: Sight, family: Ints) -> _Given:
    """A member's score of the entry itself, or else the mean of those that they gave its albums."""
    items, members, tenths, _ = model.tallies.open_scores(sight, family)
    if len(family) == 1 or not len(members):
        order = members.argsort()
        return _Given(members[order], tenths[order] / 10, np.zeros(len(order), np.int64))
    ids, places = np.unique(members, return_inverse=True)
    albums = np.bincount(places, minlength=len(ids))
    scores = np.bincount(places, tenths, len(ids)) / np.maximum(albums, 1)
    direct = items == family[0]
    scores[places[direct]], albums[places[direct]] = tenths[direct], 0
    return _Given(ids, scores.round() / 10, albums)


def _ranks(model: Model, sight: Sight, members: Ints) -> Floats:
    """Of rising member ids: each one's place among the viewer's neighbours, or infinity."""
    ranks = np.full(len(members), np.inf)
    if sight.member and len(members):
        places = places_in(members, model.community.neighbor_ids(sight.member))
        ranks[places[places >= 0]] = np.flatnonzero(places >= 0)
    return ranks
