"""What a server made of its club's picks. Nothing is kept: each look is a tally like any other."""

from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.dossiers import Dossiers
from engine.service.part import Core, Part
from engine.service.people.raters import Rater, Raters
from engine.service.reviews import Review, Reviews
from engine.store import clubs
from engine.store.clubs import Week
from engine.tallies import Tally

QUOTED = 3
NAMED = 12
WEEKS_A_PAGE = 8


@dataclass(frozen=True, slots=True)
class Pick:
    week: Week
    item: Item
    # Their name, unless it was Ringo's pick or they have gone.
    nominator: str | None


@dataclass(frozen=True, slots=True)
class Verdict:
    pick: Pick
    tally: Tally | None
    raters: list[Rater]
    reviews: list[Review]


@dataclass(frozen=True, slots=True)
class Past:
    picks: list[tuple[Pick, Tally | None]]
    more: bool


class Verdicts(Part):
    def __init__(self, core: Core, dossiers: Dossiers, reviews: Reviews, raters: Raters) -> None:
        super().__init__(core)
        self._dossiers, self._reviews, self._raters = dossiers, reviews, raters

    async def pick_of(self, viewer: Viewer, week: Week | None) -> Pick | None:
        """None if its entry has since been hidden or removed."""
        if not (week and (shown := await self.visibility.shown(viewer.channel, [week.item]))):
            return None
        route = self.visibility.route(viewer.channel, week.nominator or 0)
        return Pick(week, next(iter(shown.values())), await self.visibility.name_of(viewer, route))

    async def on(self, viewer: Viewer, pick: Pick) -> Verdict:
        """As the whole channel may see it, whoever asks."""
        everyone, item = viewer.channel, pick.item
        # Names come first, since asking for them may show that somebody has left.
        raters = await self._raters.of(everyone, item, NAMED)
        reviews = await self._reviews.of(everyone, item, QUOTED)
        return Verdict(pick, await self._dossiers.tally(everyone, item, here=True), raters, reviews)

    async def of_week(self, viewer: Viewer, number: int) -> Verdict:
        week = await self.db.read(clubs.past_week, viewer.server or 0, number)
        if not (pick := await self.pick_of(viewer, week)):
            raise RingoError("That pick has been removed, or is not available here.")
        return await self.on(viewer, pick)

    async def any_in(self, viewer: Viewer, channel: int) -> bool:
        return bool(await self._weeks(viewer, channel))

    async def past(self, viewer: Viewer, channel: int, page: int = 0) -> Past:
        """A page of the weeks that are over, the latest first."""
        weeks, end = await self._weeks(viewer, channel), (page + 1) * WEEKS_A_PAGE
        picks = [
            (pick, await self._dossiers.tally(viewer.channel, pick.item, here=True))
            for week in weeks[end - WEEKS_A_PAGE : end]
            if (pick := await self.pick_of(viewer, week))
        ]
        return Past(picks, len(weeks) > end)

    async def _weeks(self, viewer: Viewer, channel: int) -> list[Week]:
        return [
            week
            for week in await self.db.read(clubs.past_weeks, viewer.server or 0, channel)
            if (item := self.catalogue.get(week.item))
            and item.domain in self.domains
            and self.visibility.knows(viewer.channel, item)
        ]
