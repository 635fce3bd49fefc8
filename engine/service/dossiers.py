"""What the community knows about an item, and its charts."""

from dataclasses import dataclass
from urllib.parse import quote

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.advice import Advice, Wish
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.reviews import Review, Reviews
from engine.service.verdicts import Verdict, fewest_others, verdict_on
from engine.service.viewer import Viewer
from engine.store.database import as_json
from engine.taste.results import Standing

_SEARCHES = (
    "https://www.youtube.com/results?search_query={}",
    "https://open.spotify.com/search/{}",
    "https://bandcamp.com/search?q={}",
)


@dataclass(frozen=True, slots=True)
class Dossier:
    item: Item
    verdict: Verdict | None
    albums: list[tuple[Item, Verdict | None]]
    reviews: list[Review]
    related: list[Item]
    notes: list[str]
    links: list[str]


class Dossiers(Part):
    def __init__(self, core: Core, audience: Audience, reviews: Reviews, advice: Advice) -> None:
        super().__init__(core)
        self._audience = audience
        self._reviews = reviews
        self._advice = advice

    async def verdict(self, viewer: Viewer, item: Item, *, here: bool = False) -> Verdict | None:
        """What everyone, or this server alone, made of the item."""
        scale = self.domains[item.domain].scale
        among = self._members_here(viewer) if here else None
        return await self.tastes.ask(
            item.domain, lambda taste: verdict_on(taste, item, scale, viewer, among)
        )

    async def dossier(self, viewer: Viewer, item: Item) -> Dossier:
        scale = self.domains[item.domain].scale
        shown = await self._audience.shown(viewer, (a.id for a in self.catalogue.albums(item)))
        known = self._audience.catalogue_of(viewer)
        verdict, albums, related = await self.tastes.ask(
            item.domain,
            lambda taste: (
                verdict_on(taste, item, scale, viewer),
                [(album, verdict_on(taste, album, scale, viewer)) for album in shown.values()],
                taste.related(item.id, known),
            ),
        )
        return Dossier(
            item,
            verdict,
            albums,
            reviews=await self._reviews.of(viewer, item, 2),
            related=list((await self._audience.shown(viewer, related)).values()),
            notes=await self._notes(viewer, item),
            links=await self.links(item),
        )

    async def links(self, item: Item) -> list[str]:
        """Where to listen: the artist's own pages when they are known, and otherwise searches."""
        domain = self.domains[item.domain]
        if not domain.albums:
            return [item.name] if domain.addresses else []
        known = await self.db.column("SELECT url FROM listening_links WHERE item = ?", item.id)
        words = f"{item.artist.name} {item.name}" if item.artist else item.name
        # A byte takes three characters when escaped, and a link button holds 512.
        words = words.encode()[:150].decode(errors="ignore")
        return known or [search.format(quote(words, safe="")) for search in _SEARCHES]

    async def chart(
        self, viewer: Viewer, wish: Wish, which: str, *, here: bool
    ) -> list[tuple[Item, Standing]]:
        wanted = await self._advice.wanted(viewer, wish)
        members = self._members_here(viewer) if here else None
        besides = None if viewer.public else viewer.member
        charts = await self.tastes.ask(
            wish.domain.name,
            lambda taste: taste.chart(wanted, members, besides, fewest_others(viewer)),
        )
        standings: tuple[Standing, ...] = getattr(charts, which)
        shown = await self._audience.shown(viewer, (standing.item for standing in standings))
        return [
            (shown[standing.item], standing) for standing in standings if standing.item in shown
        ]

    def _members_here(self, viewer: Viewer) -> list[int]:
        if viewer.server is None:
            raise RingoError("A server's own chart can only be shown in that server.")
        return list(self.circles.members_of[viewer.server])

    async def _notes(self, viewer: Viewer, item: Item) -> list[str]:
        rows = await self.db.rows(
            """SELECT server, member, text FROM notes
               WHERE approved AND item IN (SELECT value FROM json_each(?)) ORDER BY id DESC""",
            as_json(self.catalogue.ids_of(item)),
        )
        return [
            text
            for server, author, text in rows
            if server in self.circles.shared(viewer, author)
            and await self._audience.name_of(viewer, author, [server])
        ]
