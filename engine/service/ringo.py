"""The service: everything that Ringo can be asked, as a few parts with one subject each."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from engine.domains import DEFAULT_DOMAIN, load_domains
from engine.lookups.web import Online
from engine.service.activity import Activity
from engine.service.catalogue.curation import Curation
from engine.service.catalogue.duplicates import Duplicates
from engine.service.catalogue.gate import Gate
from engine.service.catalogue.links import Links
from engine.service.catalogue.lookups import Lookups
from engine.service.catalogue.names import Names
from engine.service.catalogue.stocking import Stocking
from engine.service.catalogue.styles import StyleGuide
from engine.service.clubs.meetings import Clubs
from engine.service.clubs.nominations import Nominations
from engine.service.clubs.verdicts import Verdicts
from engine.service.dossiers import Dossiers
from engine.service.erasure import Erasure
from engine.service.feed.feeds import Feeds
from engine.service.history import History
from engine.service.listening import Listening
from engine.service.members import Members
from engine.service.moderation.reports import Reports
from engine.service.moderation.sanctions import Moderation
from engine.service.part import Core
from engine.service.people.comparisons import Comparisons
from engine.service.people.library import Library
from engine.service.people.prompts import Prompts
from engine.service.people.raters import Raters
from engine.service.people.recommendations import Recommendations
from engine.service.posts import Posts
from engine.service.profiles import Profiles
from engine.service.ratings import Ratings
from engine.service.recommend.advice import Advice
from engine.service.recommend.digests import Digests
from engine.service.recommend.favourites import Favourites
from engine.service.recommend.groups import Groups
from engine.service.recommend.interview import Interview
from engine.service.recommend.pages import Pages
from engine.service.recommend.wishes import Wishes
from engine.service.releases import Releases
from engine.service.reviews import Reviews
from engine.service.servers import Servers
from engine.service.state.state import State
from engine.service.transfer.exports import Exports
from engine.service.transfer.imports import Imports
from engine.service.transfer.panels import Panels
from engine.store.connection import DATABASE_FILE
from engine.store.database import Database


class Ringo:
    def __init__(self, state: State, online: Online | None) -> None:
        core = Core(state)
        self.state, self.domains, self._rate_limits = state, state.domains, core.rate_limits
        self.gate = gate = Gate(core)
        self.stocking = Stocking(core, gate)
        self.styles = StyleGuide(core)
        self.members = Members(core)
        self.servers = Servers(core)
        self.names = Names(core, self.styles, gate)
        self.ratings = Ratings(core)
        self.reviews = Reviews(core)
        self.raters = Raters(core)
        self.history = History(core)
        self.advice = Advice(core, self.reviews, self.raters)
        self.interview = Interview(core, self.advice)
        self.wishes = Wishes(core, self.names, self.styles)
        self.dossiers = Dossiers(core, self.advice, self.reviews)
        self.library = Library(core)
        self.profiles = Profiles(core, self.library)
        self.comparisons = Comparisons(core)
        self.recommendations = Recommendations(core)
        self.prompts = Prompts(core, self.reviews)
        self.pages = Pages(core, self.advice)
        self.posts = Posts(core, self.members)
        self.groups = Groups(core, self.advice)
        self.nominations = Nominations(core)
        self.verdicts = Verdicts(core, self.dossiers, self.reviews, self.raters)
        self.clubs = Clubs(core, self.groups, self.interview, self.nominations, self.verdicts)
        activity = Activity(core)
        self.feeds = Feeds(core, activity)
        self.reports = Reports(core, self.reviews)
        self.curation = Curation(core)
        self.duplicates = Duplicates(core, self.curation)
        self.moderation = Moderation(core, self.members, self.reviews)
        self.erasure = Erasure(core)
        self.imports = Imports(core, gate)
        self.exports = Exports(core)
        self.panels = Panels(core, gate)
        self.lookups = Lookups(core, gate, self.imports, online)
        self.links = Links(core, gate, self.lookups)
        self.favourites = Favourites(core, self.names, self.styles, self.interview, self.links)
        self.listening = Listening(core, gate, self.lookups, self.links)
        self.releases = Releases(core, self.lookups)
        self.digests = Digests(
            core, self.advice, self.interview, self.listening, self.releases, activity
        )

    @classmethod
    async def open(
        cls,
        folder: Path,
        *,
        algorithm: str = "ringo",
        online: Online | None = None,
        now: Callable[[], float] = time.time,
        atlas: Path | None = None,
        warming: bool = False,
    ) -> Self:
        """Open the installation in this folder, creating it if it is new. Offline by default.

        `atlas` is a folder to use in place of the atlas that comes with Ringo. With `warming`,
        the first fit begins at once, for a program that is going to need it.
        """
        db = await Database.open(folder / DATABASE_FILE)
        ringo = None
        try:
            ringo = cls(State(db, load_domains(folder), algorithm, now, atlas), online)
            due = await ringo.stocking.due()
            # Stocking would void the fit, and the start would then wait for a second one.
            if warming and not due:
                ringo.state.models.prepare(DEFAULT_DOMAIN)
            await ringo.state.reload()
            await ringo.stocking.stock(due)
            await ringo.imports.take_back_unfinished()
            await ringo.duplicates.join_after_upgrade()
            await ringo.erasure.finish()
        except BaseException:
            await (ringo or db).close()
            raise
        return ringo

    async def warm(self) -> None:
        """Fit the default domain and index the names now, rather than at the first question."""
        catalogue = self.state.memory.catalogue
        # Between questions, and not on a thread that would compete with the first of them.
        while await self.state.models.ask(DEFAULT_DOMAIN, lambda _: catalogue.index_some()):
            pass

    async def refit(self, domain: str = DEFAULT_DOMAIN) -> None:
        """Learn from all the ratings now, rather than when `upkeep` finds it due."""
        await self.state.models.refit(domain)

    async def upkeep(self) -> None:
        """Housekeeping that a long-running process calls every few seconds."""
        if await self.state.changed_elsewhere():
            await self.state.reload()
        self._rate_limits.expire()
        await self.imports.take_back_unfinished()
        await self.erasure.finish()
        await self.history.expire()
        await self.erasure.scrub()
        await self.state.models.upkeep()

    async def close(self) -> None:
        await self.lookups.close()
        await self.state.db.close()
        self.state.models.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
