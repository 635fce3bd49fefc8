"""The DM digest. Its schedule lives in the database, so downtime neither repeats nor piles up."""

from dataclasses import dataclass, replace

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.periods import DAY, HOUR
from engine.service.advice import Advice, Suggestions, Wish
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.interview import Interview
from engine.service.viewer import RollCall, Viewer
from engine.store.database import as_json

CADENCES = {"weekly": 7, "fortnightly": 14, "monthly": 30}
TO_RATE = 3
FEWEST_RATINGS = 5


@dataclass(frozen=True, slots=True)
class Due:
    member: int
    account: int
    domain: Domain
    last_sent: float
    claimed_at: float


@dataclass(frozen=True, slots=True)
class Digest:
    wish: Wish
    suggestions: Suggestions
    to_rate: list[Item]
    # Each server's note from its moderators.
    news: list[tuple[int, str]]

    @property
    def empty(self) -> bool:
        return not (self.suggestions.picks or self.to_rate or self.news)


class Digests(Part):
    def __init__(
        self, core: Core, audience: Audience, advice: Advice, interview: Interview
    ) -> None:
        super().__init__(core)
        self._audience = audience
        self._advice = advice
        self._interview = interview

    async def subscribe(self, viewer: Viewer, domain: Domain, cadence: str) -> float | None:
        """Start, change or resume a digest; returns when the next is due, or None for at once."""
        if (days := CADENCES.get(cadence.lower())) is None:
            raise RingoError(f"A digest comes {', '.join(CADENCES)}, not “{cadence[:20]}”.")
        rated = await self.tastes.ask(domain.name, lambda taste: len(taste.scores(viewer.member)))
        # A newcomer is given time for the interview, or their first digest would not be personal.
        soonest = self.now() + (0 if rated >= FEWEST_RATINGS else HOUR)
        async with self.db.transaction() as tx:
            await tx.run("UPDATE subscriptions SET paused = 0 WHERE member = ?", viewer.member)
            due: float = await tx.value(
                """INSERT INTO subscriptions (member, domain, days, due_at) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET days = ?3, due_at = max(?4, sent_at + ?3 * ?5)
                   RETURNING due_at""",
                viewer.member,
                domain.name,
                days,
                soonest,
                DAY,
            )
        return due if due > self.now() else None

    async def unsubscribe(self, viewer: Viewer) -> None:
        await self.db.write("DELETE FROM subscriptions WHERE member = ?", viewer.member)

    async def claim(self) -> Due | None:
        """Take the longest overdue digest. Its next is booked first, so a crash repeats nothing."""
        now = self.now()
        overdue = """SELECT member, account, domain, sent_at
                     FROM subscriptions JOIN members ON id = member
                     WHERE NOT paused AND due_at <= ? AND domain IN (SELECT value FROM json_each(?))
                     ORDER BY due_at LIMIT 1"""
        if not (row := await self.db.row(overdue, now, as_json(self.domains))):
            return None
        member, account, domain, last_sent = row
        await self.db.write(
            """UPDATE subscriptions SET due_at = ?1 + days * ?2, sent_at = ?1
               WHERE member = ?3 AND domain = ?4""",
            now,
            DAY,
            member,
            domain,
        )
        return Due(member, account, self.domains[domain], last_sent, now)

    async def prepare(self, due: Due, roll_call: RollCall) -> Digest:
        viewer = Viewer(due.member, None, roll_call)
        sent_before = await self.db.column(
            "SELECT item FROM suggested WHERE member = ?", due.member
        )
        wish = Wish(due.domain)
        suggestions = await self._advice.suggest(viewer, wish, skip=sent_before)
        if not suggestions.picks and due.domain.albums:
            wish = replace(wish, albums=True)
            suggestions = await self._advice.suggest(viewer, wish, skip=sent_before)
        picked = [pick.item for pick in suggestions.picks]
        questions = await self._interview.questions(viewer, Wish(due.domain), TO_RATE, skip=picked)
        news = await self.db.rows(
            """SELECT server, text FROM news
               WHERE written_at > ? AND server IN (SELECT value FROM json_each(?))""",
            due.last_sent,
            as_json(self.circles.servers(viewer)),
        )
        current = [(s, text) for s, text in news if await self._audience.still_in(viewer, s)]
        return Digest(wish, suggestions, questions.items, current)

    async def still_wanted(self, due: Due) -> bool:
        """False if the member unsubscribed or was erased while their digest was being prepared."""
        return bool(
            await self.db.row(
                "SELECT 1 FROM subscriptions WHERE member = ? AND domain = ?",
                due.member,
                due.domain.name,
            )
        )

    async def delivered(self, due: Due, digest: Digest) -> None:
        await self.db.write(
            """INSERT OR IGNORE INTO suggested
               SELECT members.id, value FROM members, json_each(?) WHERE members.id = ?""",
            as_json(pick.item.id for pick in digest.suggestions.picks),
            due.member,
        )

    async def postpone(self, due: Due) -> None:
        """Delivery failed for a passing reason; try again in an hour."""
        await self.db.write(
            "UPDATE subscriptions SET due_at = ?, sent_at = ? WHERE member = ? AND domain = ?",
            self.now() + HOUR,
            due.last_sent,
            due.member,
            due.domain.name,
        )

    async def pause(self, due: Due) -> None:
        """The member's DMs are closed; stop until they subscribe again, and owe them word of it."""
        await self.postpone(due)
        async with self.db.transaction() as tx:
            await tx.run("UPDATE subscriptions SET paused = 1 WHERE member = ?", due.member)
            await tx.run("UPDATE members SET missed_digest = 1 WHERE id = ?", due.member)
        if member := self.circles.by_id.get(due.member):
            member.missed_digest = True
