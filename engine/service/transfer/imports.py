"""Bringing a member's ratings in from a file, and taking them back out."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from engine.catalogue.item import Item
from engine.collector import collector_paused, set_aside
from engine.domains import DEFAULT_DOMAIN
from engine.errors import RingoError
from engine.files.entries import Upload
from engine.files.limits import MEMBER
from engine.files.uploads import read_upload
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.catalogue.gate import Gate
from engine.service.part import Core, Part
from engine.service.transfer.batches import Batch, Terms, prepare
from engine.service.transfer.plans import Plan, plan_import
from engine.store import history, identifiers, imports
from engine.store.connection import Connection
from engine.store.history import Kind, Said, Source
from engine.store.imports import PastImport
from engine.store.maintenance.folder import ImportLock

READ_AT_ONCE = 2
MOST_READINGS = 12  # of one upload, as its owner tries scales and domains
# Rows are saved and taken back this many at a time, so that others' writes can come between.
_AT_ONCE = 500
# Beyond this many, the new entries would set off collections that stop everyone for a second.
_LARGE = 20_000
_IDS_AT_ONCE = 5_000


@dataclass(slots=True)
class Sent:
    """A file that waits where it was uploaded. Each step fetches it, so none is kept in memory."""

    filename: str
    fetch: Callable[[], Awaitable[bytes]]
    sent_at: float
    readings: int = 0


class Imports(Part):
    def __init__(self, core: Core, gate: Gate) -> None:
        super().__init__(core)
        self._gate = gate
        self._lock = ImportLock(self.db.path)
        self._room = asyncio.Semaphore(READ_AT_ONCE)
        self._busy: set[int] = set()

    def receive(
        self, viewer: Viewer, filename: str, size: int, fetch: Callable[[], Awaitable[bytes]]
    ) -> Sent:
        self.visibility.check_welcome(viewer)
        MEMBER.check_size(size)
        self.rate_limits.spend(viewer.member, Limit.IMPORTS)
        return Sent(filename, fetch, self.now())

    @asynccontextmanager
    async def reading(self, viewer: Viewer, sent: Sent, terms: Terms) -> AsyncIterator[Batch]:
        """The file's rows, for as long as it takes to preview or apply them."""
        if viewer.member in self._busy:
            raise RingoError("Ringo is still working on your last file; try again in a moment.")
        if sent.readings >= MOST_READINGS:
            raise RingoError(f"Ringo has read that upload {MOST_READINGS} times; send it afresh.")
        sent.readings += 1
        self._busy.add(viewer.member)
        try:
            async with self._room:
                yield await self.read(await sent.fetch(), sent.filename, terms)
        finally:
            self._busy.discard(viewer.member)

    async def read(self, data: bytes, filename: str, terms: Terms) -> Batch:
        return await asyncio.to_thread(
            collector_paused()(
                lambda: prepare(read_upload(data, filename, terms.layout), self.domains, terms)
            )
        )

    async def preview(self, viewer: Viewer, batch: Batch) -> Plan:
        """What the import would do now."""
        consistent = not (batch.by_hand or batch.listening)
        placement = await self._gate.place(
            viewer, batch.lines, consistent=consistent, answers=batch.terms.answers
        )
        held = await self.db.read_long(imports.holdings, viewer.member)
        may_publish = self.rate_limits.left(viewer.member, Limit.REVIEWS)
        return await asyncio.to_thread(
            collector_paused()(plan_import), batch, placement, held, may_publish
        )

    async def apply(self, viewer: Viewer, batch: Batch) -> Plan:
        """All or nothing, planned against what is there now rather than what a preview saw."""
        self.visibility.check_welcome(viewer)
        plan, member = await self.preview(viewer, batch), viewer.member
        if not plan.changes_anything:
            return plan
        entries = [*plan.said, *plan.to_ask]
        await asyncio.to_thread(self._gate.check_room, viewer, entries)
        self.rate_limits.spend(member, Limit.REVIEWS, len(plan.new_reviews) - plan.private_reviews)
        async with self._lock.held():
            upload = await self.db.write(imports.begin, member, batch.source, self.now())
            source = self._source(viewer)._replace(upload=upload)
            try:
                for start in range(0, len(entries), _AT_ONCE):
                    some = entries[start : start + _AT_ONCE]
                    await self._gate.save(
                        viewer, plan.placement, some, partial(_save, source, plan, some)
                    )
                    if start > _LARGE:
                        set_aside()
                    await self.models.catch_up()
                named = plan.placement.identified
                for start in range(0, len(named), _IDS_AT_ONCE):
                    ids = [(key, item.id) for key, item in named[start : start + _IDS_AT_ONCE]]
                    await self.db.write(identifiers.save, upload, ids)
                if joint := [(album.id, by.id) for album, by in plan.placement.uncredited]:
                    await self.db.write(imports.credit, member, upload, joint)
                await self.db.write(imports.set_finished, member, upload, True)
            except Exception:
                # If the disk will not allow even this, the next upkeep does it.
                with suppress(RingoError):
                    await self._take_back(member, upload)
                raise
        plan.upload = upload
        return plan

    async def seed(self, viewer: Viewer, names: Sequence[str], source: str) -> int:
        """Put these artists, most played first, at the head of the member's interview."""
        upload = Upload(source, DEFAULT_DOMAIN, None, listened=list(names))
        self.rate_limits.spend(viewer.member, Limit.IMPORTS)
        terms = Terms(self.domains[DEFAULT_DOMAIN])
        seeds = (await self.apply(viewer, prepare(upload, self.domains, terms))).seeds
        return seeds.new + seeds.changed + seeds.unchanged

    async def past(self, viewer: Viewer, count: int) -> list[PastImport]:
        """The member's imports that have not been undone, the latest first."""
        return await self.db.read_long(imports.past, viewer.member, count)

    async def share(self, viewer: Viewer, upload: int) -> tuple[int, int]:
        """Share an import's private reviews, unsigned. Returns how many were, and how many wait."""
        self.visibility.check_welcome(viewer)
        private = await self.db.read_long(imports.private_reviews, viewer.member, upload)
        chosen = private[: self.rate_limits.left(viewer.member, Limit.REVIEWS) or 1]
        self.rate_limits.spend(viewer.member, Limit.REVIEWS, len(chosen))
        await self.db.write(history.share, chosen)
        return len(chosen), len(private) - len(chosen)

    async def undo(self, viewer: Viewer, upload: int) -> Counter[str]:
        """Take an import back. Returns how many scores, reviews, marks and seeds still stood."""
        async with self._lock.held():
            if not await self.db.write(imports.set_finished, viewer.member, upload, False):
                raise RingoError("That import has already been undone, or was someone else's.")
            return await self._take_back(viewer.member, upload)

    async def take_back_unfinished(self) -> None:
        """Clear away any import that a crash or a full disk cut short."""
        if await self.db.read(imports.unfinished):
            with self._lock.if_idle() as idle:
                for member, upload in await self.db.read(imports.unfinished) if idle else ():
                    await self._take_back(member, upload)

    async def _take_back(self, member: int, upload: int) -> Counter[str]:
        taken: Counter[str] = Counter()
        while (
            some := await self.db.write(imports.take_back, member, upload, _AT_ONCE)
        ) is not None:
            taken += some
            await self.models.catch_up()
        return taken


def _save(source: Source, plan: Plan, entries: Sequence[Item], db: Connection) -> None:
    said: dict[Kind, list[Said]] = {kind: [] for kind in Kind}
    for item in entries:
        for kind, one in plan.said.get(item, ()):
            said[kind].append(Said(item.id, *one[1:]))
    imports.save(db, source, said, [item.id for item in plan.to_ask])
