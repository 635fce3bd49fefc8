"""What the parts of the service share: the database, and what is derived from it."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from engine.catalogue.catalogue import Catalogue, genre_id
from engine.catalogue.item import Item
from engine.domains import Domains
from engine.scale import Scale
from engine.service.allowance import Allowances
from engine.service.circles import Circles
from engine.service.tastes import Tastes
from engine.store.database import Database, Reader
from engine.store.items import read_catalogue
from engine.store.snapshots import read_hints, read_ratings
from engine.taste import Community, Hints, Ratings
from engine.taste import ItemTable as Shelf


class Core:
    """Memory is changed straight after the commit that it mirrors, with no `await` between."""

    def __init__(
        self, db: Database, domains: Domains, algorithm: str, now: Callable[[], float]
    ) -> None:
        self.db = db
        self.domains = domains
        self.now = now
        self.catalogue = Catalogue(domains)
        self.circles = Circles()
        self.tastes = Tastes(self.snapshot, algorithm, now)
        self.allowances = Allowances(now)
        self._version_seen = 0
        self._reloading = asyncio.Lock()

    async def reload(self) -> None:
        """Read the catalogue and the circles afresh."""
        async with self._reloading:
            async with self.db.at_rest() as writer:
                version, edits = await _version(writer), self.catalogue.edits
            # A large catalogue takes seconds, so writes go on; only an addition spoils the copy.
            async with self.db.snapshot() as db:
                catalogue = await read_catalogue(db, self.domains)
            async with self.db.at_rest(), self.db.snapshot() as db:
                if self.catalogue.edits != edits:
                    catalogue = await read_catalogue(db, self.domains)
                self.catalogue, self.circles = catalogue, await Circles.read(db, catalogue)
                self._version_seen = version

    async def rebuild(self) -> None:
        await self.reload()
        await self.tastes.refit_all()

    async def changed_elsewhere(self) -> bool:
        """Whether another process has written to the database since it was last read."""
        async with self.db.at_rest() as writer:
            return await _version(writer) != self._version_seen

    def shelve(self, items: Iterable[Item]) -> None:
        """Make newly saved items known to the catalogue and the models."""
        for item in items:
            self.catalogue.add(item)
            artist = item.artist.id if item.artist else 0
            genres = tuple(map(genre_id, item.styles))
            self.tastes.tell(
                item.domain, partial(Community.add_item, item=item.id, parent=artist, genres=genres)
            )

    def rated(self, domain: str, member: int, scores: Mapping[int, float | None]) -> None:
        """Make newly saved scores count."""
        self.tastes.tell(domain, lambda taste: taste.rate_many(member, scores), len(scores))

    async def snapshot(self, domain: str) -> tuple[Scale, Ratings, Shelf, Hints]:
        """Everything that the domain's model is fitted to."""
        shelf = await asyncio.to_thread(self.catalogue.shelf, domain)
        async with self.db.snapshot() as db:
            ratings = await read_ratings(db, domain, shelf.items)
            hints = await read_hints(db, domain, shelf.items)
        return self.domains[domain].scale, ratings, shelf, hints


async def _version(writer: Reader) -> int:
    return int(await writer.value("PRAGMA data_version"))


class Part:
    """One subject of the service."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.db = core.db
        self.domains = core.domains
        self.tastes = core.tastes
        self.now = core.now

    @property
    def catalogue(self) -> Catalogue:
        return self.core.catalogue

    @property
    def circles(self) -> Circles:
        return self.core.circles
