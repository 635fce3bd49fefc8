"""What a server's moderators can do, all of it confined to that server."""

import asyncio
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.permissions import moderated_server, server_in_charge
from engine.service.access.viewer import Person, Viewer
from engine.service.members import Members
from engine.service.part import Core, Part
from engine.service.reviews import Reviews, checked_text
from engine.store import actions, reports, servers
from engine.store.actions import UNDOABLE, Logged
from engine.store.sanctions import Sanction

LONGEST_NEWS = 600


@dataclass(frozen=True, slots=True)
class Action:
    id: int
    kind: str
    when: float
    moderator: Person | None
    target: Person | None
    item: Item | None
    # It is about the author of a review, whom the moderator was not told.
    anonymous: bool
    detail: str
    undone: bool
    undoable: bool


class Moderation(Part):
    def __init__(self, core: Core, members: Members, reviews: Reviews) -> None:
        super().__init__(core)
        self._members = members
        self._reviews = reviews

    async def hide_item(self, viewer: Viewer, item: Item) -> int:
        """Each sanction returns its number in the log, by which it is undone."""
        return await self._impose(viewer, Sanction.HIDE_ITEM, item=item.id)

    async def hide_review(self, viewer: Viewer, review_id: int) -> int:
        moderated_server(viewer)
        review, _ = await self._reviews.readable(viewer, review_id)
        about = {"item": review.item, "member": review.author, "version": review.version}
        return await self._impose(viewer, Sanction.HIDE_REVIEW, anonymous=True, **about)

    async def block(self, viewer: Viewer, account: int) -> int:
        """Keep a member's names, reviews, notes and cards out of this server."""
        moderated_server(viewer)
        member = await self._members.arrive(account)
        return await self._impose(viewer, Sanction.BLOCK, member=member.id)

    async def block_author(self, viewer: Viewer, report_id: int) -> int:
        """Block whoever wrote a reported review, even if they have since deleted it."""
        report = await self.db.read(reports.get, moderated_server(viewer), report_id)
        if not (report and report.author):
            raise RingoError("That report has been closed.")
        return await self._impose(
            viewer, Sanction.BLOCK, anonymous=True, item=report.item, member=report.author
        )

    async def set_domain(self, viewer: Viewer, channel: int, domain: Domain) -> None:
        actor = self._actor(viewer, moderated_server(viewer))
        await self.db.write(servers.set_domain, actor, channel, domain.name)

    async def set_news(self, viewer: Viewer, text: str) -> None:
        """The note that goes out once in each subscriber's next digest; an empty one clears it."""
        actor = self._actor(viewer, moderated_server(viewer))
        await self.db.write(servers.set_news, actor, checked_text(text, "note", LONGEST_NEWS))

    async def log(self, viewer: Viewer, start: int, count: int) -> list[Action]:
        """Part of the viewer's log, newest first."""
        rows = await self.db.read(
            actions.page, server_in_charge(viewer), viewer.operator, start, count
        )
        return await asyncio.gather(*(self._action(viewer, row) for row in rows))

    async def undo(self, viewer: Viewer, action: int) -> None:
        await self.db.write(actions.undo, server_in_charge(viewer), viewer.operator, action)

    async def _impose(self, viewer: Viewer, kind: Sanction, **about: int | None) -> int:
        actor = self._actor(viewer, moderated_server(viewer))
        return await self.db.write(actions.impose, actor, kind, **about)

    async def _action(self, viewer: Viewer, row: Logged) -> Action:
        return Action(
            row.id,
            row.kind,
            row.acted_at,
            await self.visibility.person(viewer, row.moderator),
            await self.visibility.person(viewer, None if row.anonymous else row.member),
            next(iter(self.visibility.own_items(viewer, [row.item or 0])), None),
            anonymous=bool(row.anonymous),
            detail=row.words or row.detail,
            undone=bool(row.undone),
            undoable=row.kind in UNDOABLE and not row.undone,
        )
