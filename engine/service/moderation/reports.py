"""The queue of members' reports and dossier notes that await a moderator."""

from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.access.permissions import moderated_server, server_in_charge
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.reviews import Reviews, checked_text
from engine.store import reports
from engine.store.reports import StoredReport

LONGEST_REPORT = 1_000
LONGEST_NOTE = 500


@dataclass(frozen=True, slots=True)
class Report:
    id: int
    text: str
    item: Item | None
    about_review: bool
    # The words that were reported, unless their author deleted them for good.
    words: str | None
    # The review's id while it is published, and whether it has been edited since.
    review: int | None
    edited: bool
    for_operator: bool


@dataclass(frozen=True, slots=True)
class Note:
    id: int
    text: str
    item: Item


class Reports(Part):
    def __init__(self, core: Core, reviews: Reviews) -> None:
        super().__init__(core)
        self._reviews = reviews
        # Queues with something that nobody has been told of; None is the operator's.
        self._unannounced: set[int | None] = set()

    async def submit(
        self, viewer: Viewer, text: str, item: Item | None = None, review: int | None = None
    ) -> bool:
        """File a report; returns whether it went to a server's moderators, not the operator."""
        self.visibility.check_welcome(viewer)
        if not (text := checked_text(text, "report", LONGEST_REPORT)):
            raise RingoError("The report is empty; say in a few words what is wrong.")
        server: int | None = viewer.server
        reported = None
        if review:
            # It goes to moderators who can already read the review, and so can act on it.
            reported, server = await self._reviews.readable(viewer, review)
            item = self.catalogue.get(reported.item)
        elif item and not self.visibility.carried(viewer, item):
            server = None
        self.rate_limits.spend(viewer.member, Limit.REPORTS)
        await self.db.write(
            reports.submit, server, viewer.member, text, item.id if item else None, reported
        )
        self._unannounced.add(server)
        return server is not None

    async def submit_note(self, viewer: Viewer, item: Item, text: str) -> None:
        """Offer a note for a dossier; it appears once this server's moderators approve it."""
        if not self.visibility.carried(viewer, item):
            raise RingoError("Notes go to moderators, so submit it in a server that has the entry.")
        self.visibility.check_welcome(viewer)
        if not (text := checked_text(text, "note", LONGEST_NOTE)):
            raise RingoError("The note is empty.")
        self.rate_limits.spend(viewer.member, Limit.REPORTS)
        await self.db.write(reports.offer_note, viewer.server, viewer.member, item.id, text)
        self._unannounced.add(viewer.server)

    def announce(self, viewer: Viewer) -> bool:
        """Whether the viewer is the first to be told that their queue has something new."""
        theirs: set[int | None] = {viewer.server} if viewer.moderator and viewer.server else set()
        if viewer.operator:
            theirs.add(None)
        news = not self._unannounced.isdisjoint(theirs)
        self._unannounced -= theirs
        return news

    async def queue(self, viewer: Viewer) -> list[Report | Note]:
        """What awaits the viewer, oldest first."""
        server = server_in_charge(viewer)
        self.announce(viewer)
        waiting = await self.db.read(reports.waiting, server, viewer.operator)
        notes = await self.db.read(reports.waiting_notes, server)
        return [
            *(self._report(viewer, report) for report in waiting if not self._is_settled(report)),
            *(
                Note(note.id, note.text, item)
                for note in notes
                for item in self.visibility.own_items(viewer, [note.item])
            ),
        ]

    async def close(self, viewer: Viewer, report: int) -> None:
        actor = self._actor(viewer, server_in_charge(viewer))
        await self.db.write(reports.close, actor, viewer.operator, report)

    async def pass_on(self, viewer: Viewer, report: int) -> None:
        """Hand the operator a report that only they can act on."""
        if await self.db.write(
            reports.pass_on, self._actor(viewer, moderated_server(viewer)), report
        ):
            self._unannounced.add(None)

    async def judge_note(self, viewer: Viewer, note: int, *, approve: bool) -> None:
        actor = self._actor(viewer, moderated_server(viewer))
        await self.db.write(reports.judge_note, actor, note, approve)

    def _is_settled(self, report: StoredReport) -> bool:
        """Hiding a review settles the reports about it, until that is undone."""
        item = self.catalogue.get(report.item)
        return bool(
            report.author
            and item
            and self.visibility.hides_review(report.server, report.author, item)
        )

    def _report(self, viewer: Viewer, report: StoredReport) -> Report:
        return Report(
            report.id,
            report.text,
            next(iter(self.visibility.own_items(viewer, [report.item or 0])), None),
            about_review=bool(report.author),
            words=report.words,
            review=report.review if report.review_now else None,
            edited=report.review_now not in (None, report.words),
            for_operator=not report.server,
        )
