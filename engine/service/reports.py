"""The queue of members' reports and dossier notes that await a moderator."""

from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.allowance import Allowance
from engine.service.audience import Audience
from engine.service.authority import moderated_server, record, server_in_charge
from engine.service.core import Core, Part
from engine.service.reviews import Reviews, checked_text
from engine.service.viewer import Viewer

LONGEST_REPORT = 1_000
LONGEST_NOTE = 500


@dataclass(frozen=True, slots=True)
class Report:
    id: int
    text: str
    item: Item | None
    about_review: bool
    # That review's id and text, unless it has been deleted since.
    review: tuple[int, str] | None
    for_operator: bool


@dataclass(frozen=True, slots=True)
class Note:
    id: int
    text: str
    item: Item


class Reports(Part):
    def __init__(self, core: Core, audience: Audience, reviews: Reviews) -> None:
        super().__init__(core)
        self._audience = audience
        self._reviews = reviews
        # Queues with something that nobody has been told of; None is the operator's.
        self._unannounced: set[int | None] = set()

    async def submit(
        self, viewer: Viewer, text: str, item: Item | None = None, review: int | None = None
    ) -> bool:
        """File a report; returns whether it went to a server's moderators, not the operator."""
        self._audience.check_welcome(viewer)
        if not (text := checked_text(text, "report", LONGEST_REPORT)):
            raise RingoError("The report is empty; say in a few words what is wrong.")
        server: int | None = viewer.server
        author = None
        if review:
            author, item = await self._reviews.author(viewer, review)
            # It goes to moderators who can already read the review, and so can act on it.
            server = self.circles.shared(viewer, author)[0]
        elif item and not self._audience.carried(viewer, item):
            server = None
        self.core.allowances.spend(viewer.member, Allowance.REPORTS)
        await self.db.write(
            "INSERT INTO reports (server, member, item, author, text) VALUES (?, ?, ?, ?, ?)",
            server,
            viewer.member,
            item and item.id,
            author,
            text,
        )
        self._unannounced.add(server)
        return server is not None

    async def submit_note(self, viewer: Viewer, item: Item, text: str) -> None:
        """Offer a note for a dossier; it appears once this server's moderators approve it."""
        if not self._audience.carried(viewer, item):
            raise RingoError("Notes go to moderators, so submit it in a server that has the entry.")
        self._audience.check_welcome(viewer)
        if not (text := checked_text(text, "note", LONGEST_NOTE)):
            raise RingoError("The note is empty.")
        self.core.allowances.spend(viewer.member, Allowance.REPORTS)
        await self.db.write(
            "INSERT INTO notes (server, member, item, text) VALUES (?, ?, ?, ?)",
            viewer.server,
            viewer.member,
            item.id,
            text,
        )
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
        reports = await self.db.rows(
            """SELECT id, text, item, author, server FROM reports
               WHERE server = ? OR (server IS NULL AND ?) ORDER BY id""",
            server,
            viewer.operator,
        )
        notes = await self.db.rows(
            "SELECT id, text, item FROM notes WHERE server = ? AND NOT approved ORDER BY id", server
        )
        return [
            *[await self._report(*row) for row in reports],
            *(Note(n, text, item) for n, text, i in notes if (item := self.catalogue.get(i))),
        ]

    async def close(self, viewer: Viewer, report: int) -> None:
        async with self.db.transaction() as tx:
            if closed := await tx.row(
                """DELETE FROM reports WHERE id = ? AND (server = ? OR (server IS NULL AND ?))
                   RETURNING server, item""",
                report,
                server_in_charge(viewer),
                viewer.operator,
            ):
                await record(tx, viewer, closed[0], "close report", self.now(), item=closed[1])

    async def pass_on(self, viewer: Viewer, report: int) -> None:
        """Hand the operator a report that only they can act on."""
        server = moderated_server(viewer)
        async with self.db.transaction() as tx:
            if passed := await tx.row(
                """UPDATE reports SET server = NULL WHERE id = ? AND server = ? AND author IS NULL
                   RETURNING item""",
                report,
                server,
            ):
                await record(tx, viewer, server, "pass on report", self.now(), item=passed[0])
                self._unannounced.add(None)

    async def judge_note(self, viewer: Viewer, note: int, *, approve: bool) -> None:
        server = moderated_server(viewer)
        change = "UPDATE notes SET approved = 1" if approve else "DELETE FROM notes"
        async with self.db.transaction() as tx:
            if item := await tx.value(
                f"{change} WHERE id = ? AND server = ? AND NOT approved RETURNING item",
                note,
                server,
            ):
                kind = "approve note" if approve else "reject note"
                await record(tx, viewer, server, kind, self.now(), item=item, before=note)

    async def _report(
        self, number: int, text: str, item_id: int, author: int | None, server: int | None
    ) -> Report:
        item, review = self.catalogue.get(item_id), None
        if author and item:
            review = await self.db.row(
                "SELECT id, text FROM reviews WHERE member = ? AND item = ? AND shared",
                author,
                item.id,
            )
        return Report(
            number, text, item, bool(author), (review[0], review[1]) if review else None, not server
        )
