"""Forgetting a member: in the database, in its spare space, and in memory."""

import time

from engine.periods import DAY, HOUR, is_waiting
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.store import erasures
from engine.store.connection import StoreTrouble

# Rewriting the file holds up every write, so a large one waits for a lull, though not past a day.
SCRUBBED_AT_ONCE = 20_000_000
LULL = 600
_ROWS_AT_ONCE = 500


class Erasure(Part):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._next_scrub = 0.0
        self._log_emptied = False

    async def forget(self, viewer: Viewer) -> bool:
        """False if the member is gone for good, but deleting their rows has to wait for upkeep."""
        if await self.db.write(erasures.begin, viewer.member, self.now()):
            self.rate_limits.forget(viewer.member)
            try:
                await self._delete(viewer.member)
            except StoreTrouble:
                return False
            await self.scrub()
        return True

    async def finish(self) -> None:
        """Complete any erasure that a crash or a full disk cut short."""
        for member in await self.db.read(erasures.unfinished):
            await self._delete(member)

    async def scrub(self) -> None:
        """Clear erased rows out of the write-ahead log and the file's unused space."""
        now = self.now()
        if is_waiting(self._next_scrub, now, HOUR):
            return
        if not (since := await self.db.read(erasures.needs_scrub_since)):
            return
        rewrite = (
            self.db.path.stat().st_size < SCRUBBED_AT_ONCE
            or time.monotonic() - self.db.written_at > LULL
            or not is_waiting(since + DAY, now, DAY)
        )
        try:
            if rewrite or not self._log_emptied:
                self._log_emptied = await self.db.between_writes(erasures.scrub, rewrite=rewrite)
        except StoreTrouble:
            # The member is erased all the same; rewriting needs as much room again as the file.
            self._next_scrub = now + HOUR

    async def _delete(self, member: int) -> None:
        while await self.db.write(erasures.go_on, member, _ROWS_AT_ONCE, self.now()):
            await self.models.catch_up()
        self._next_scrub, self._log_emptied = 0, False
