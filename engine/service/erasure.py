"""Forgetting a member: in the database, in its spare space, and in memory."""

import asyncio

from engine.periods import DAY, HOUR
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.viewer import Viewer
from engine.store.database import StoreTrouble
from engine.store.erasures import NEEDS_SCRUB, erase, note_erasure

# Rewriting the file holds up every write, so a large one is rewritten at most once a day.
SCRUBBED_AT_ONCE = 20_000_000


class Erasure(Part):
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience
        self._next_scrub = 0.0

    async def forget(self, viewer: Viewer) -> None:
        member = viewer.member
        async with self.db.transaction() as tx:
            if not (ticket := await tx.value("SELECT ticket FROM members WHERE id = ?", member)):
                return
            await asyncio.to_thread(note_erasure, self.db.path, ticket)
            added_items = await erase(tx, member, self.now())
        if known := self.circles.by_id.get(member):
            self.circles.drop(known)
        self._audience.forget(member)
        self.core.allowances.forget(member)
        for domain in self.domains:
            self.tastes.tell(domain, lambda taste: taste.forget(member))
            self.tastes.outdate(domain)
        if added_items:
            await self.core.reload()
        self._next_scrub = 0
        await self.scrub()

    async def scrub(self) -> None:
        """Clear erased rows out of the write-ahead log and the file's unused space."""
        if self.now() < self._next_scrub or not await self.db.fact(NEEDS_SCRUB):
            return
        try:
            self._next_scrub = await self._scrub()
        except StoreTrouble:
            # The member is erased all the same; rewriting needs as much room again as the file.
            self._next_scrub = self.now() + HOUR

    async def _scrub(self) -> float:
        """Returns the time before which there is no point in trying again."""
        small = self.db.path.stat().st_size < SCRUBBED_AT_ONCE
        async with self.db.at_rest() as db:
            # Deleted rows are zeroed, but a page that was once split may hold an older copy.
            due = 0 if small else (await db.fact("rewritten at") or 0) + DAY
            if self.now() >= due:
                await db.run("VACUUM")
                await db.set_fact("rewritten at", self.now())
                await db.set_fact(NEEDS_SCRUB, False)
            if await self.db.empty_log():
                return float(due)
            # A refit is reading; rather than wait for it, try again at the next upkeep.
            await db.set_fact(NEEDS_SCRUB, True)
            return 0
