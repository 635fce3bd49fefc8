"""The service: everything that Ringo can be asked, as a few parts with one subject each."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from engine.domains import DEFAULT_DOMAIN, load_domains
from engine.service.advice import Advice
from engine.service.audience import Audience
from engine.service.clubs import Clubs
from engine.service.core import Core
from engine.service.curation import Curation
from engine.service.digests import Digests
from engine.service.dossiers import Dossiers
from engine.service.erasure import Erasure
from engine.service.exports import Exports
from engine.service.groups import Groups
from engine.service.imports import Imports
from engine.service.interview import Interview
from engine.service.lookups import Lookups, Online
from engine.service.members import Members
from engine.service.moderation import Moderation
from engine.service.names import Names
from engine.service.pages import Pages
from engine.service.panels import Panels
from engine.service.posts import Posts
from engine.service.profiles import Profiles
from engine.service.ratings import Ratings
from engine.service.reports import Reports
from engine.service.reviews import Reviews
from engine.store.database import DATABASE_FILE, Database
from engine.store.items import stock


class Ringo:
    def __init__(self, core: Core, online: Online | None) -> None:
        self.core = core
        self.domains = core.domains
        self.audience = audience = Audience(core)
        self.members = Members(core)
        self.names = Names(core, audience)
        self.ratings = Ratings(core)
        self.reviews = Reviews(core, audience)
        self.advice = Advice(core, audience, self.ratings, self.reviews)
        self.interview = Interview(core, audience, self.ratings, self.advice)
        self.dossiers = Dossiers(core, audience, self.reviews, self.advice)
        self.profiles = Profiles(core, audience)
        self.pages = Pages(core, audience, self.advice)
        self.posts = Posts(core, audience, self.members)
        self.groups = Groups(core, audience, self.advice)
        self.digests = Digests(core, audience, self.advice, self.interview)
        self.clubs = Clubs(core, audience, self.groups, self.dossiers, self.reviews, self.interview)
        self.reports = Reports(core, audience, self.reviews)
        self.curation = Curation(core)
        self.moderation = Moderation(core, audience, self.members, self.curation, self.reviews)
        self.erasure = Erasure(core, audience)
        self.imports = Imports(core, audience)
        self.exports = Exports(core, audience)
        self.panels = Panels(core)
        self.lookups = Lookups(core, audience, self.imports, online)

    @classmethod
    async def open(
        cls,
        folder: Path,
        *,
        algorithm: str = "ringo",
        online: Online | None = None,
        now: Callable[[], float] = time.time,
    ) -> Self:
        """Open the installation in this folder, creating it if it is new. Offline by default."""
        db = await Database.open(folder / DATABASE_FILE)
        try:
            domains = load_domains(folder)
            await stock(db, domains)
            core = Core(db, domains, algorithm, now)
            await core.reload()
        except BaseException:
            await db.close()
            raise
        return cls(core, online)

    async def warm(self) -> None:
        """Fit the default domain now, rather than at the first question."""
        await self.core.tastes.ask(DEFAULT_DOMAIN, lambda taste: taste.size)

    async def upkeep(self) -> None:
        """Housekeeping that a long-running process calls every few seconds."""
        if await self.core.changed_elsewhere():
            await self.core.rebuild()
        self.audience.expire()
        self.core.allowances.expire()
        await self.erasure.scrub()
        await self.core.tastes.upkeep()

    async def close(self) -> None:
        await self.lookups.close()
        await self.core.db.close()
        self.core.tastes.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
