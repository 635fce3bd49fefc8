"""A channel's pick of the week, and the starter set that gets a new server going."""

from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.periods import DAY, HOUR, WEEK, next_weekly
from engine.service.access.permissions import moderated_server
from engine.service.access.viewer import RollCall, Viewer
from engine.service.clubs.nominations import Nomination, Nominations
from engine.service.clubs.verdicts import Pick, Verdict, Verdicts
from engine.service.part import Core, Part
from engine.service.recommend.advice import Wish
from engine.service.recommend.groups import Groups
from engine.service.recommend.interview import Interview
from engine.store import actions, clubs, posts
from engine.store.clubs import Club, Picker

__all__ = ["Agenda", "Change", "Club", "Clubs", "Meeting", "Picker"]

# Unix time began on a Thursday.
_FIRST_MONDAY = 4 * DAY
USUAL_HOUR = 18
# Neither downtime nor a change of day leaves a pick less than this.
SHORTEST_WEEK = WEEK / 2
BALLOT_NOTICE = 2 * DAY
# A large server is represented by its newest members, who are the likeliest to be around.
CONSULTED = 200


@dataclass(frozen=True, slots=True)
class Change:
    """What a moderator asked for. Whatever is left out stays as it is."""

    domain: Domain | None = None
    picker: Picker | None = None
    # 0 is Monday, and the hour is in UTC.
    weekday: int | None = None
    hour: int | None = None


@dataclass(frozen=True, slots=True)
class Agenda:
    """Where a club stands between meetings."""

    club: Club
    pick: Pick | None
    nominations: list[Nomination]
    has_history: bool


@dataclass(frozen=True, slots=True)
class Meeting:
    """One week's turn: the verdict on the last pick, and the next pick."""

    # As it will be afterwards, due at the end of the new week.
    club: Club
    verdict: Verdict | None
    pick: Item | None
    # None where Ringo picked.
    nomination: Nomination | None


class Clubs(Part):
    def __init__(
        self,
        core: Core,
        groups: Groups,
        interview: Interview,
        nominations: Nominations,
        verdicts: Verdicts,
    ) -> None:
        super().__init__(core)
        self._groups, self._interview = groups, interview
        self._nominations, self._verdicts = nominations, verdicts

    async def in_server(self, viewer: Viewer) -> list[Club]:
        if not viewer.server:
            raise RingoError("A club meets in a server that Ringo has been added to.")
        found = await self.db.read(clubs.in_server, viewer.server)
        return [club for club in found if club.domain in self.domains]

    async def get(self, viewer: Viewer, channel: int) -> Club:
        for club in await self.in_server(viewer):
            if club.channel == channel:
                return club
        raise RingoError("That club has ended.")

    async def agenda(self, viewer: Viewer, club: Club) -> Agenda:
        return Agenda(
            club,
            await self._verdicts.pick_of(viewer, await self.db.read(clubs.this_week, club)),
            await self._nominations.standing(viewer, club),
            await self._verdicts.any_in(viewer, club.channel),
        )

    async def schedule(
        self, viewer: Viewer, channel: int, usual: Domain, change: Change
    ) -> tuple[Club | None, Club]:
        """Start a club or change it, but never end its week. Returns it as it was and as it is."""
        server, now = moderated_server(viewer), self.now()
        old = await self.db.read(clubs.in_channel, channel)
        if not old and change.weekday is None and change.hour is not None:
            raise RingoError("Give a day with that hour, or leave both out to start now.")
        club = old or Club(channel, server, usual.name, now, Picker.VOTE)
        club = club._replace(
            domain=change.domain.name if change.domain else club.domain,
            picker=change.picker or club.picker,
        )
        if (change.weekday, change.hour) != (None, None):
            club = club._replace(due_at=await self._next_meeting(old, change))
        await self.db.write(clubs.schedule, self._actor(viewer, server), club)
        return old, club

    async def stop(self, viewer: Viewer, channel: int) -> None:
        await self.db.write(clubs.stop, self._actor(viewer, moderated_server(viewer)), channel)

    async def claim(self, roll_call: RollCall) -> Meeting | None:
        """Take the next meeting that is due."""
        now = self.now()
        if not (club := await self.db.write(clubs.claim, self.domains, now)):
            return None
        everyone = Viewer(0, club.server, roll_call, public=True)
        agenda = await self.agenda(everyone, club)
        verdict = await self._verdicts.on(everyone, agenda.pick) if agenda.pick else None
        winner = next(iter(agenda.nominations), None)
        pick = winner.item if winner else await self._pick(everyone, club)
        club = club._replace(due_at=next_weekly(club.due_at, now + SHORTEST_WEEK))
        return Meeting(club, verdict, pick, winner)

    async def claim_ballot(self, roll_call: RollCall) -> Agenda | None:
        """Take a vote that closes soon. It counts as posted from now, so it is never repeated."""
        for club in await self.db.read(clubs.unpolled, self.domains, self.now(), BALLOT_NOTICE):
            agenda = await self.agenda(Viewer(0, club.server, roll_call, public=True), club)
            if len(agenda.nominations) > 1:
                await self.db.write(clubs.note_polled, club.channel)
                return agenda
        return None

    async def concluded(self, meeting: Meeting) -> None:
        """The verdict has been posted."""
        await self.db.write(clubs.conclude, meeting.club.channel)

    async def adjourn(self, meeting: Meeting) -> None:
        """The new pick has been posted."""
        pick = meeting.pick.id if meeting.pick else None
        nomination = meeting.nomination.id if meeting.nomination else None
        await self.db.write(clubs.adjourn, meeting.club, pick, nomination, self.now())

    async def note_thread(self, club: Club, thread: int) -> None:
        await self.db.write(clubs.note_thread, club.channel, thread)

    async def disband(self, club: Club) -> None:
        """The channel is gone."""
        await self.db.write(clubs.disband, club.channel)

    async def starter_set(self, viewer: Viewer, wish: Wish, count: int) -> list[Item]:
        """Widely known things that divide opinion, and that this server has not been shown."""
        server = moderated_server(viewer)
        posted = await self.db.read(posts.posted_in, server)
        questions = await self._interview.questions(viewer.channel, wish, count, skip=posted)
        if not questions.items:
            raise RingoError(f"There are no {wish.domain.plural} left to post; /add brings more.")
        await self.db.write(actions.record, self._actor(viewer, server), "post starter set")
        return questions.items

    async def _next_meeting(self, old: Club | None, change: Change) -> float:
        now = self.now()
        usual = divmod(int((old.due_at - _FIRST_MONDAY) % WEEK // HOUR), 24) if old else None
        weekday, hour = usual or (0, USUAL_HOUR)
        weekday = weekday if change.weekday is None else change.weekday
        hour = hour if change.hour is None else change.hour
        if old and (weekday, hour) == usual:
            return old.due_at
        earliest = now
        if old and (week := await self.db.read(clubs.this_week, old)):
            earliest = max(now + DAY, min(week.began_at or now, now) + SHORTEST_WEEK)
        return next_weekly(_FIRST_MONDAY + weekday * DAY + hour * HOUR, earliest)

    async def _pick(self, everyone: Viewer, club: Club) -> Item | None:
        domain = self.domains[club.domain]
        members = sorted(self.memberships.members_of[club.server])[-CONSULTED:]
        past = self.catalogue.each(await self.db.read(clubs.picks, club.server))
        picks = await self._groups.pick(
            everyone, Wish(domain, domain.albums), members or [0], (item.id for item in past)
        )
        heard = {item.artist.id for item in past if item.artist}
        return min(picks, key=lambda pick: (pick.artist or pick).id in heard, default=None)
