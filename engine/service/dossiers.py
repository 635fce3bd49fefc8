"""What the community knows about an item, and its charts."""

from dataclasses import dataclass, replace

import numpy as np

from engine.catalogue.item import Item
from engine.catalogue.listening import listening_links
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.recommend.advice import Advice, Wish
from engine.service.reviews import Review, Reviews
from engine.service.state.models import Model
from engine.store import lookups, reports
from engine.tallies import Chart, Sight, Standing, Tally, chart, tally

NOTES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Dossier:
    item: Item
    tally: Tally | None
    albums: list[tuple[Item, Tally | None]]
    reviews: list[Review]
    related: list[Item]
    notes: list[str]
    links: list[str]


class Dossiers(Part):
    def __init__(self, core: Core, advice: Advice, reviews: Reviews) -> None:
        super().__init__(core)
        self._advice, self._reviews = advice, reviews

    async def tally(self, viewer: Viewer, item: Item, *, here: bool = False) -> Tally | None:
        """What everyone, or this server alone, made of the item and of its albums."""
        sight, family = (
            self.visibility.sight(viewer, here=here),
            [item, *self.catalogue.albums(item)],
        )
        return await self.models.ask(item.domain, lambda model: self._tally(model, sight, family))

    async def dossier(self, viewer: Viewer, item: Item) -> Dossier:
        visibility = self.visibility
        shown = await visibility.shown(viewer, (album.id for album in self.catalogue.albums(item)))
        known, sight = visibility.catalogue_of(viewer), visibility.sight(viewer)
        albums, related = await self.models.ask(
            item.domain,
            lambda model: (
                [(album, self._tally(model, sight, [album])) for album in shown.values()],
                model.community.related(item.id, known),
            ),
        )
        return Dossier(
            item,
            await self.tally(viewer, item),
            albums,
            reviews=await self._reviews.of(viewer, item, 2),
            related=list((await visibility.shown(viewer, related)).values()),
            notes=await self._notes(viewer, item),
            links=await self.links(item),
        )

    async def links(self, item: Item) -> list[str]:
        """Where to listen: the artist's own pages when they are known, and otherwise searches."""
        domain = self.domains[item.domain]
        if not domain.albums:
            return [item.name] if domain.addresses else []
        return listening_links(item, await self.db.read(lookups.listening_links, item.id))

    async def chart(
        self, viewer: Viewer, wish: Wish, which: Chart, *, here: bool
    ) -> list[tuple[Item, Standing]]:
        wanted = await self._advice.wanted(viewer, wish)
        visibility, catalogue = self.visibility, self.catalogue
        sight, known = visibility.sight(viewer, here=here), visibility.catalogue_of(viewer)
        artists, also = catalogue.artists, catalogue.partners(wish.domain.name)
        also = also[:0] if wish.albums else also

        def standings(model: Model) -> list[Standing]:
            allowed = np.zeros(len(artists), bool)
            allowed[model.community.matching(replace(wanted, allowed=known))] = True
            toward = np.where(wish.albums | (artists == 0), np.arange(len(artists)), artists)
            usable, scale = model.tallies.usable(sight), wish.domain.scale
            return chart(
                which, usable, toward, also, allowed, scale, sight.member, visibility.blur_secret
            )

        found = await self.models.ask(wish.domain.name, standings)
        shown = await visibility.shown(viewer, (standing.item for standing in found))
        return [(shown[standing.item], standing) for standing in found if standing.item in shown]

    def _tally(self, model: Model, sight: Sight, items: list[Item]) -> Tally | None:
        usable = model.tallies.usable(sight, np.array([item.id for item in items]))
        scale = self.domains[items[0].domain].scale
        return tally(usable, scale, sight.member, self.visibility.blur_secret)

    async def _notes(self, viewer: Viewer, item: Item) -> list[str]:
        notes = await self.db.read(reports.approved_notes, self.catalogue.ids_of(item))
        offered = (
            (note.text, self.visibility.route_through(viewer, note.author, note.server))
            for note in notes
        )
        return [
            text for text, _ in await self.visibility.first_to_reach(viewer, offered, NOTES_SHOWN)
        ]
