"""The DM digest. Its schedule lives in the database, so downtime neither repeats nor piles up."""

from dataclasses import dataclass, replace

from engine.catalogue.item import Item
from engine.domains import DEFAULT_DOMAIN, Domain
from engine.errors import RingoError
from engine.periods import HOUR, WEEK
from engine.service.access.viewer import RollCall, Viewer
from engine.service.activity import SETTLING, Activity, Remark, Span, most_loved
from engine.service.listening import Listening
from engine.service.part import Core, Part
from engine.service.recommend.advice import Advice, Suggestions, Wish
from engine.service.recommend.interview import Interview
from engine.service.releases import NewReleases, Releases
from engine.store import digests, opinions, servers
from engine.store.digests import Due
from engine.store.opinions import Mark

__all__ = ["CADENCES", "Digest", "Digests", "Due"]

CADENCES = {"weekly": 7, "fortnightly": 14, "monthly": 30}
TO_RATE = 3
MUCH_PLAYED = 4
FEWEST_RATINGS = 5
NEIGHBORS_HEARD = 20


@dataclass(frozen=True, slots=True)
class Digest:
    wish: Wish
    suggestions: Suggestions
    to_rate: list[Item]
    # Each server's note from its moderators.
    news: list[tuple[int, str]]
    # What they play a lot and have not rated, with its plays.
    played: list[tuple[Item, int]]
    releases: NewReleases
    # For each entry, the open neighbours who have loved it since the last digest.
    loved: list[list[Remark]]

    @property
    def empty(self) -> bool:
        return not (
            self.suggestions.picks
            or self.to_rate
            or self.news
            or self.played
            or self.loved
            or self.releases.found
        )


class Digests(Part):
    def __init__(
        self,
        core: Core,
        advice: Advice,
        interview: Interview,
        listening: Listening,
        releases: Releases,
        activity: Activity,
    ) -> None:
        super().__init__(core)
        self._advice = advice
        self._interview = interview
        self._listening, self._releases = listening, releases
        self._activity = activity

    async def subscribe(self, viewer: Viewer, domain: Domain, cadence: str) -> float | None:
        """Start, change or resume a digest; returns when the next is due, or None for at once."""
        if (days := CADENCES.get(cadence.lower())) is None:
            raise RingoError(f"A digest comes {', '.join(CADENCES)}, not “{cadence[:20]}”.")
        rated = await self.models.ask(domain.name, lambda m: len(m.community.scores(viewer.member)))
        # A newcomer is given time for the interview, or their first digest would not be personal.
        soonest = self.now() + (0 if rated >= FEWEST_RATINGS else HOUR)
        due = await self.db.write(digests.subscribe, viewer.member, domain.name, days, soonest)
        return due if due > self.now() else None

    async def unsubscribe(self, viewer: Viewer, domain: Domain | None = None) -> dict[Domain, str]:
        """End one digest, or all. Returns the cadence of each that has ended."""
        ended = await self.db.write(
            digests.unsubscribe, viewer.member, domain.name if domain else None
        )
        cadences = {days: cadence for cadence, days in CADENCES.items()}
        return {
            self.domains[name]: cadences[days]
            for name, days in ended.items()
            if name in self.domains
        }

    async def claim(self) -> Due | None:
        return await self.db.write(digests.claim, self.domains, self.now())

    async def prepare(self, due: Due, roll_call: RollCall) -> Digest:
        viewer, domain = Viewer(due.member, None, roll_call), self.domains[due.domain]
        sent_before = await self.db.read(digests.suggested, due.member)
        wish = Wish(domain)
        suggestions = await self._advice.suggest(viewer, wish, skip=sent_before)
        if not suggestions.picks and domain.albums:
            wish = replace(wish, albums=True)
            suggestions = await self._advice.suggest(viewer, wish, skip=sent_before)
        picked = [pick.item.id for pick in suggestions.picks]
        music = domain.name == DEFAULT_DOMAIN
        played = await self._listening.unrated(viewer, MUCH_PLAYED) if music else []
        listed = [*picked, *(item.id for item, _ in played)]
        questions = await self._interview.questions(viewer, Wish(domain), TO_RATE, skip=listed)
        releases = await self._releases.since(viewer, domain, due.last_sent)
        news = await self.db.read(
            servers.news_since, self.visibility.servers(viewer), due.last_sent
        )
        current = [(s, text) for s, text in news if await self.visibility.still_in(viewer, s)]
        loved = await self._loved_by_neighbors(viewer, domain, due.last_sent)
        return Digest(wish, suggestions, questions.items, current, played, releases, loved)

    async def still_wanted(self, due: Due) -> bool:
        """False if the member unsubscribed or was erased while their digest was being prepared."""
        return await self.db.read(digests.is_subscribed, due.member, due.domain)

    async def delivered(self, due: Due, digest: Digest) -> None:
        picked = [pick.item.id for pick in digest.suggestions.picks]
        await self.db.write(digests.note_suggested, due.member, picked)

    async def postpone(self, due: Due) -> None:
        """Delivery failed for a passing reason; try again in an hour."""
        await self.db.write(digests.postpone, due, self.now(), pause=False)

    async def pause(self, due: Due) -> None:
        """The member's DMs are closed; stop until they subscribe again, and owe them word of it."""
        await self.db.write(digests.postpone, due, self.now(), pause=True)

    async def _loved_by_neighbors(
        self, viewer: Viewer, domain: Domain, last_sent: float
    ) -> list[list[Remark]]:
        """Open ones only: that even several private members loved something gives scores away."""
        member, now = viewer.member, self.now()
        neighbors, rated = await self.models.ask(
            domain.name, lambda m: (m.community.neighbor_ids(member), m.community.scores(member))
        )
        open_ones = set(self._activity.open_members(viewer))
        if not (heard := [n for n in neighbors.tolist() if n in open_ones][:NEIGHBORS_HEARD]):
            return []
        refused = await self.db.read(opinions.marked, member, [Mark.NEVER])
        passed = {*rated, *self._advice.with_albums(refused)}

        def choose(remarks: list[Remark]) -> list[Remark]:
            new = (r for r in remarks if r.item.id not in passed)
            return [one for given in most_loved(new) for one in given]

        span = Span(domain, (last_sent or now - WEEK) - SETTLING, now - SETTLING)
        return most_loved((await self._activity.tell(viewer, heard, span, choose)).told)
