"""A channel's pick of the week, and the starter set that gets a new server going."""

from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.periods import DAY, HOUR, WEEK
from engine.service.access.permissions import moderated_server
from engine.service.access.viewer import RollCall, Viewer
from engine.service.dossiers import Dossiers
from engine.service.part import Core, Part
from engine.service.recommend.advice import Wish
from engine.service.recommend.groups import Groups
from engine.service.recommend.interview import Interview
from engine.service.reviews import Review, Reviews
from engine.store import actions, clubs, posts
from engine.tallies import Tally

# Unix time began on a Thursday.
_FIRST_MONDAY = 4 * DAY
# A large server is represented by its newest members, who are the likeliest to be around.
CONSULTED = 200


@dataclass(frozen=True, slots=True)
class Verdict:
    item: Item
    tally: Tally | None
    reviews: list[Review]


@dataclass(frozen=True, slots=True)
class Meeting:
    """One week's turn: the verdict on the last pick, and the next pick."""

    channel: int
    server: int
    verdict: Verdict | None
    pick: Item | None
    next_at: float


class Clubs(Part):
    def __init__(
        self,
        core: Core,
        groups: Groups,
        dossiers: Dossiers,
        reviews: Reviews,
        interview: Interview,
    ) -> None:
        super().__init__(core)
        self._groups = groups
        self._dossiers = dossiers
        self._reviews = reviews
        self._interview = interview

    async def schedule(
        self, viewer: Viewer, channel: int, domain: Domain, weekday: int | None, hour: int
    ) -> float:
        """Meet weekly on a day (0 is Monday) at an hour in UTC, or weekly from now."""
        server, now = moderated_server(viewer), self.now()
        due = now if weekday is None else _next(_FIRST_MONDAY + (weekday * 24 + hour) * HOUR, now)
        await self.db.write(clubs.schedule, self._actor(viewer, server), channel, domain.name, due)
        return due

    async def stop(self, viewer: Viewer, channel: int) -> None:
        await self.db.write(clubs.stop, self._actor(viewer, moderated_server(viewer)), channel)

    async def claim(self, roll_call: RollCall) -> Meeting | None:
        """Take the next meeting that is due."""
        now = self.now()
        if not (club := await self.db.write(clubs.claim, self.domains, now)):
            return None
        everyone, verdict = Viewer(0, club.server, roll_call, public=True), None
        for item in (await self.visibility.shown(everyone, [club.item or 0])).values():
            tally = await self._dossiers.tally(everyone, item, here=True)
            verdict = Verdict(item, tally, await self._reviews.of(everyone, item, 3))
        pick = await self._pick(everyone, club.server, self.domains[club.domain])
        # After downtime, a pick still gets at least half its week.
        return Meeting(club.channel, club.server, verdict, pick, _next(club.due_at, now + WEEK / 2))

    async def concluded(self, meeting: Meeting) -> None:
        """The verdict has been posted."""
        await self.db.write(clubs.conclude, meeting.channel)

    async def adjourn(self, meeting: Meeting) -> None:
        """The new pick has been posted."""
        pick = meeting.pick.id if meeting.pick else None
        await self.db.write(clubs.adjourn, meeting.channel, meeting.server, pick, meeting.next_at)

    async def disband(self, meeting: Meeting) -> None:
        """The channel is gone."""
        await self.db.write(clubs.disband, meeting.channel)

    async def starter_set(self, viewer: Viewer, wish: Wish, count: int) -> list[Item]:
        """Widely known things that divide opinion, and that this server has not been shown."""
        server = moderated_server(viewer)
        posted = await self.db.read(posts.posted_in, server)
        questions = await self._interview.questions(viewer.channel, wish, count, skip=posted)
        if not questions.items:
            raise RingoError(f"There are no {wish.domain.plural} left to post; /add brings more.")
        await self.db.write(actions.record, self._actor(viewer, server), "post starter set")
        return questions.items

    async def _pick(self, everyone: Viewer, server: int, domain: Domain) -> Item | None:
        members = sorted(self.memberships.members_of[server])[-CONSULTED:]
        past = await self.db.read(clubs.past_picks, server)
        picks = await self._groups.pick(everyone, Wish(domain, domain.albums), members or [0], past)
        heard = {item.artist.id for item in self.catalogue.each(past) if item.artist}
        return min(picks, key=lambda pick: (pick.artist or pick).id in heard, default=None)


def _next(anchor: float, after: float) -> float:
    """The first moment after `after` that is a whole number of weeks from `anchor`."""
    return after + WEEK - (after - anchor) % WEEK
