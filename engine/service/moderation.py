"""What a server's moderators can do, all of it confined to that server."""

from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.audience import Audience
from engine.service.authority import moderated_server, record, server_in_charge
from engine.service.circles import Sanction
from engine.service.core import Core, Part
from engine.service.curation import UNDOABLE, Curation
from engine.service.members import Members
from engine.service.reviews import Reviews, checked_text
from engine.service.viewer import Person, Viewer

LONGEST_NEWS = 600
_UNDOABLE = {*Sanction, "approve note", *UNDOABLE}


@dataclass(frozen=True, slots=True)
class Action:
    id: int
    kind: str
    when: float
    # The author of an anonymous review stays unnamed, even once blocked for it.
    moderator: Person | None
    target: Person | None
    item: Item | None
    detail: str
    undone: bool
    undoable: bool


class Moderation(Part):
    def __init__(
        self, core: Core, audience: Audience, members: Members, curation: Curation, reviews: Reviews
    ) -> None:
        super().__init__(core)
        self._audience = audience
        self._members = members
        self._reviews = reviews
        self._curation = curation

    async def hide_item(self, viewer: Viewer, item: Item) -> int:
        """Each sanction returns its number in the log, by which it is undone."""
        return await self._impose(viewer, Sanction.HIDE_ITEM, item=item.id)

    async def hide_review(self, viewer: Viewer, review: int) -> int:
        moderated_server(viewer)
        author, item = await self._reviews.author(viewer, review)
        return await self._impose(viewer, Sanction.HIDE_REVIEW, item=item.id, member=author)

    async def block(self, viewer: Viewer, account: int) -> int:
        """Keep a member's names, reviews, notes and cards out of this server."""
        moderated_server(viewer)
        member = await self._members.arrive(account, None)
        return await self._impose(viewer, Sanction.BLOCK, member=member.id)

    async def block_author(self, viewer: Viewer, report: int) -> int:
        """Block whoever wrote a reported review, even if they have since deleted it."""
        row = await self.db.row(
            "SELECT author, item FROM reports WHERE id = ? AND server = ? AND author",
            report,
            moderated_server(viewer),
        )
        if row is None:
            raise RingoError("That report has been closed.")
        return await self._impose(viewer, Sanction.BLOCK, item=row[1], member=row[0])

    async def set_domain(self, viewer: Viewer, channel: int, domain: Domain) -> None:
        server = moderated_server(viewer)
        async with self.db.transaction() as tx:
            await tx.run("REPLACE INTO channels VALUES (?, ?, ?)", channel, server, domain.name)
            await record(tx, viewer, server, "set domain", self.now(), detail=domain.name)
        self.circles.channel_domains[channel] = domain.name

    async def set_news(self, viewer: Viewer, text: str) -> None:
        """The note that goes out once in each subscriber's next digest; an empty one clears it."""
        server, now = moderated_server(viewer), self.now()
        text = checked_text(text, "note", LONGEST_NEWS)
        async with self.db.transaction() as tx:
            await tx.run("DELETE FROM news WHERE server = ?", server)
            if text:
                await tx.run(
                    "INSERT INTO news VALUES (?, ?, ?, ?)", server, viewer.member, text, now
                )
            await record(tx, viewer, server, "set news" if text else "clear news", now)

    async def log(self, viewer: Viewer, start: int, count: int) -> list[Action]:
        """Part of the viewer's log, newest first."""
        rows = await self.db.rows(
            """SELECT id, kind, acted_at, moderator, iif(item IS NULL, member, NULL),
                      item, detail, undone
               FROM actions WHERE server = ? OR (server IS NULL AND ?)
               ORDER BY id DESC LIMIT ? OFFSET ?""",
            server_in_charge(viewer),
            viewer.operator,
            count,
            start,
        )
        return [
            Action(
                number,
                kind,
                when,
                await self._audience.person(viewer, moderator),
                await self._audience.person(viewer, target),
                self.catalogue.get(item),
                detail=detail,
                undone=bool(undone),
                undoable=kind in _UNDOABLE and not undone,
            )
            for number, kind, when, moderator, target, item, detail, undone in rows
        ]

    async def undo(self, viewer: Viewer, action: int) -> None:
        row = await self.db.row(
            """SELECT kind, before FROM actions
               WHERE id = ? AND NOT undone AND (server = ? OR (server IS NULL AND ?))""",
            action,
            server_in_charge(viewer),
            viewer.operator,
        )
        if row is None or row[0] not in _UNDOABLE:
            raise RingoError("That has already been undone, or is not yours to undo.")
        kind, before = row
        if kind in UNDOABLE:
            await self._curation.undo(viewer, action)
            return
        async with self.db.transaction() as tx:
            await tx.run("UPDATE actions SET undone = 1 WHERE id = ?", action)
            if kind == "approve note":
                await tx.run("UPDATE notes SET approved = 0 WHERE id = ?", before)
        await self._enforce()

    async def _impose(
        self, viewer: Viewer, kind: Sanction, item: int | None = None, member: int | None = None
    ) -> int:
        server = moderated_server(viewer)
        async with self.db.transaction() as tx:
            # A double click must not leave a second copy in force after the first is undone.
            number: int = await tx.value(
                """SELECT id FROM actions
                   WHERE server = ? AND kind = ? AND item IS ? AND member IS ? AND NOT undone""",
                server,
                kind,
                item,
                member,
            ) or await record(tx, viewer, server, kind, self.now(), item=item, member=member)
        await self._enforce()
        return number

    async def _enforce(self) -> None:
        async with self.db.at_rest() as db:
            await self.circles.read_sanctions(db, self.catalogue)
