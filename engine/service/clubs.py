"""A channel's pick of the week, and the starter set that gets a new server going."""

from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.periods import DAY, HOUR, WEEK
from engine.service.advice import Wish
from engine.service.audience import Audience
from engine.service.authority import moderated_server, record
from engine.service.core import Core, Part
from engine.service.dossiers import Dossiers
from engine.service.groups import Groups
from engine.service.interview import Interview
from engine.service.reviews import Review, Reviews
from engine.service.verdicts import Verdict
from engine.service.viewer import RollCall, Viewer
from engine.store.database import as_json

# Unix time began on a Thursday.
_FIRST_MONDAY = 4 * DAY
# A large server is represented by its newest members, who are the likeliest to be around.
CONSULTED = 200


@dataclass(frozen=True, slots=True)
class Finding:
    item: Item
    verdict: Verdict | None
    reviews: list[Review]


@dataclass(frozen=True, slots=True)
class Meeting:
    """One week's turn: the verdict on the last pick, and the next pick."""

    channel: int
    server: int
    finding: Finding | None
    pick: Item | None
    next_at: float


class Clubs(Part):
    def __init__(
        self,
        core: Core,
        audience: Audience,
        groups: Groups,
        dossiers: Dossiers,
        reviews: Reviews,
        interview: Interview,
    ) -> None:
        super().__init__(core)
        self._audience = audience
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
        async with self.db.transaction() as tx:
            await tx.run(
                """INSERT INTO clubs (channel, server, domain, due_at) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET domain = ?3, due_at = ?4, retry_at = NULL""",
                channel,
                server,
                domain.name,
                due,
            )
            await record(tx, viewer, server, "start club", now, detail=domain.name)
        return due

    async def stop(self, viewer: Viewer, channel: int) -> None:
        server = moderated_server(viewer)
        async with self.db.transaction() as tx:
            if not await tx.row(
                "DELETE FROM clubs WHERE channel = ? AND server = ? RETURNING 1", channel, server
            ):
                raise RingoError("No club meets in this channel.")
            await record(tx, viewer, server, "stop club", self.now())

    async def claim(self, roll_call: RollCall) -> Meeting | None:
        """Take the next meeting that is due. It is put off first, so a crash cannot loop on it."""
        now = self.now()
        row = await self.db.row(
            """SELECT channel, server, domain, due_at, item FROM clubs
               WHERE due_at <= ?1 AND coalesce(retry_at, 0) <= ?1
               AND domain IN (SELECT value FROM json_each(?2)) LIMIT 1""",
            now,
            as_json(self.domains),
        )
        if row is None:
            return None
        channel, server, domain, due, last_pick = row
        await self.db.write("UPDATE clubs SET retry_at = ? WHERE channel = ?", now + HOUR, channel)
        everyone = Viewer(0, server, roll_call, public=True)
        finding = None
        for item in (await self._audience.shown(everyone, [last_pick])).values():
            verdict = await self._dossiers.verdict(everyone, item, here=True)
            finding = Finding(item, verdict, await self._reviews.of(everyone, item, 3))
        pick = await self._pick(everyone, server, self.domains[domain])
        # After downtime, a pick still gets at least half its week.
        return Meeting(channel, server, finding, pick, _next(due, now + WEEK / 2))

    async def concluded(self, meeting: Meeting) -> None:
        """The verdict has been posted."""
        await self.db.write("UPDATE clubs SET item = NULL WHERE channel = ?", meeting.channel)

    async def adjourn(self, meeting: Meeting) -> None:
        """The new pick has been posted."""
        pick = meeting.pick and meeting.pick.id
        async with self.db.transaction() as tx:
            await tx.run(
                "UPDATE clubs SET item = ?, due_at = ?, retry_at = NULL WHERE channel = ?",
                pick,
                meeting.next_at,
                meeting.channel,
            )
            if pick:
                await tx.run("INSERT OR IGNORE INTO club_picks VALUES (?, ?)", meeting.server, pick)

    async def disband(self, meeting: Meeting) -> None:
        """The channel is gone."""
        await self.db.write("DELETE FROM clubs WHERE channel = ?", meeting.channel)

    async def starter_set(self, viewer: Viewer, wish: Wish, count: int) -> list[Item]:
        """Widely known things that divide opinion, and that this server has not been shown."""
        server = moderated_server(viewer)
        posted = await self.db.column("SELECT item FROM posts WHERE server = ?", server)
        everyone = Viewer(0, server, viewer.roll_call, public=True)
        questions = await self._interview.questions(
            everyone, wish, count, skip=self.catalogue.each(posted)
        )
        if not questions.items:
            raise RingoError(f"There are no {wish.domain.plural} left to post; /add brings more.")
        async with self.db.transaction() as tx:
            await record(tx, viewer, server, "post starter set", self.now())
        return questions.items

    async def _pick(self, everyone: Viewer, server: int, domain: Domain) -> Item | None:
        members = sorted(self.circles.members_of[server])[-CONSULTED:]
        past = await self.db.column("SELECT item FROM club_picks WHERE server = ?", server)
        picks = await self._groups.pick(everyone, Wish(domain, domain.albums), members or [0], past)
        heard = {item.artist for item in self.catalogue.each(past) if item.artist}
        return min(picks, key=lambda pick: pick.artist in heard, default=None)


def _next(anchor: float, after: float) -> float:
    """The first moment after `after` that is a whole number of weeks from `anchor`."""
    return after + WEEK - (after - anchor) % WEEK
