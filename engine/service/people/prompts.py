"""Which favourite a member is asked to review, so that it is suggested with words beside it."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.periods import DAY, is_waiting
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.reviews import Reviews
from engine.service.state.models import Model
from engine.store import prompts

APART = 3 * DAY
# A newcomer is left to find their feet.
FEWEST_RATINGS = 10
_FAVOURITES, _NEIGHBORS, _CHECKED = 10, 2, 4


class Prompt(NamedTuple):
    item: Item
    # Ringo expects an open neighbour who has not rated it to love it.
    in_demand: bool


class Prompts(Part):
    """The choice rests only on what the viewer may see, so it tells nothing of a private member."""

    def __init__(self, core: Core, reviews: Reviews) -> None:
        super().__init__(core)
        self._reviews = reviews

    async def take(self, viewer: Viewer, domain: Domain, *, wanted: bool = False) -> Prompt | None:
        """Each favourite is asked about once; unless `wanted`, at most one in three days."""
        visibility, member, now = self.visibility, viewer.member, self.now()
        if viewer.public or not visibility.servers(viewer):
            return None
        if visibility.is_blocked(viewer.server, member):
            return None
        last = await self.db.read(prompts.last_asked, member)
        if not wanted and is_waiting(last + APART, now, APART):
            return None
        demand = await self._favourites(viewer, domain, 1 if wanted else FEWEST_RATINGS)
        if not (items := visibility.own_items(viewer, demand)):
            return None
        written = await self._reviews.of_each(viewer, items, 1)
        for item, reviews in zip(items, written, strict=True):
            if not reviews:
                await self._note(member, [item.id], now)
                return Prompt(item, demand.get(item.id, False))
        # These need no more words, and would keep the rest from their turn.
        await self._note(member, list(demand), 0)
        return None

    async def _note(self, member: int, items: list[int], when: float) -> None:
        # At worst they are asked again.
        with suppress(RingoError):
            await self.db.write(prompts.note_asked, member, items, when)

    async def _favourites(self, viewer: Viewer, domain: Domain, fewest: int) -> dict[int, bool]:
        """The few most wanted, each with whether anybody is expected to love it."""
        member, visibility, loved = viewer.member, self.visibility, domain.scale.favourite
        settled = await self.db.read(prompts.settled, member)
        known, sight = visibility.catalogue_of(viewer), visibility.sight(viewer)
        seen = visibility.seen(viewer)

        def choose(model: Model) -> dict[int, bool]:
            community = model.community
            ids, scores = community.stated(member)
            kept = (scores >= loved) & known.take(ids, mode="clip") & ~np.isin(ids, settled)
            if len(ids) < fewest or not kept.any():
                return {}
            neighbors = community.neighbor_ids(member)
            others = neighbors[sight.open_to_them.take(neighbors, mode="clip")][:_NEIGHBORS]
            unheard = [~np.isin(ids, community.stated(int(other)).items) for other in others]
            audience = np.sum([np.zeros(len(ids)), *unheard], axis=0)
            places = np.flatnonzero(kept)[
                np.lexsort((-scores[kept], -audience[kept]))[:_FAVOURITES]
            ]
            ids, demand = ids[places], np.zeros(len(places))
            for other, unrated in zip(others, unheard, strict=True):
                if (new := unrated[places]).any():
                    forecasts = community.forecast(int(other), ids[new], seen(model))
                    demand[new] += np.array([one.score or 0 for one in forecasts]) >= loved
            first = np.argsort(-demand, kind="stable")[:_CHECKED]
            return dict(zip(ids[first].tolist(), (demand[first] > 0).tolist(), strict=True))

        return await self.models.ask(domain.name, choose)
