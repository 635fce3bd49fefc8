"""A member's earlier scores and reviews, and the way back to them."""

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.periods import HOUR, is_waiting
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.store import erasures, history
from engine.store.connection import Connection
from engine.store.history import UNDOABLE_FOR, Kind, Version

__all__ = ["History", "Kind", "Version"]

MOST_LISTED = 25


class History(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._next_expiry = 0.0

    async def of(self, viewer: Viewer, item: Item) -> list[Version]:
        """What the member has said of it, the latest first."""
        return await self.db.read(history.versions_of, viewer.member, item.id, MOST_LISTED)

    async def recently_replaced(self, viewer: Viewer) -> list[Item]:
        since = self.now() - UNDOABLE_FOR
        ids = await self.db.read_long(history.recently_replaced, viewer.member, since, MOST_LISTED)
        return self.visibility.own_items(viewer, ids)

    async def undo(self, viewer: Viewer, version: int) -> Version:
        """Take back one score, mark, review or deletion. Anything said since still stands."""
        return await self._set_undone(viewer, version, self.now())

    async def redo(self, viewer: Viewer, version: int) -> Version:
        return await self._set_undone(viewer, version, None)

    async def expire(self) -> None:
        """Delete for good the reviews that can no longer be brought back."""
        if is_waiting(self._next_expiry, now := self.now(), HOUR):
            return
        self._next_expiry = now + HOUR
        while expired := await self.db.read_long(history.expired_reviews, now):
            await self.db.write(_purge, expired, now)

    async def _set_undone(self, viewer: Viewer, version: int, when: float | None) -> Version:
        found = await self.db.read(history.get, viewer.member, version)
        if not found:
            raise RingoError("That is too old to change, or was someone else's.")
        # Either way, words may come back into view.
        if found.kind is Kind.REVIEW:
            self.rate_limits.spend(viewer.member, Limit.REVIEWS)
        return await self.db.write(history.set_undone, viewer.member, found, when)


def _purge(db: Connection, versions: list[int], now: float) -> None:
    history.delete(db, versions, erasing=True)
    erasures.note_scrub_needed(db, now)
