"""Bringing a member's ratings in from a file, and taking them back out."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import islice

from engine.catalogue.item import Item
from engine.domains import DEFAULT_DOMAIN
from engine.errors import RingoError
from engine.files.entries import Upload
from engine.files.limits import MEMBER
from engine.files.uploads import read_upload
from engine.service.allowance import Allowance
from engine.service.audience import Audience
from engine.service.batches import Batch, Terms, prepare
from engine.service.core import Core, Part
from engine.service.plans import Placement, Plan, plan_import
from engine.service.viewer import Viewer
from engine.store.items import insert_items
from engine.store.undoing import Undone, undo_upload
from engine.store.uploads import read_holdings, save_upload

MOST_ADDITIONS = 300_000  # unconfirmed entries of one member
READ_AT_ONCE = 2
MOST_READINGS = 12  # of one upload, as its owner tries scales and domains
_AT_ONCE = 500


@dataclass(slots=True)
class Sent:
    """A file that waits where it was uploaded. Each step fetches it, so none is kept in memory."""

    filename: str
    fetch: Callable[[], Awaitable[bytes]]
    sent_at: float
    readings: int = 0


@dataclass(frozen=True, slots=True)
class PastImport:
    number: int
    source: str
    made_at: float
    # Those that are still as it left them.
    ratings: int
    private_reviews: int


class Imports(Part):
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience
        self._room = asyncio.Semaphore(READ_AT_ONCE)
        self._busy: set[int] = set()

    def receive(
        self, viewer: Viewer, filename: str, size: int, fetch: Callable[[], Awaitable[bytes]]
    ) -> Sent:
        self._audience.check_welcome(viewer)
        MEMBER.check_size(size)
        self.core.allowances.spend(viewer.member, Allowance.IMPORTS)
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
            lambda: prepare(read_upload(data, filename), self.domains, terms)
        )

    async def preview(self, viewer: Viewer, batch: Batch) -> Plan:
        placement = await self._place(viewer, batch)
        async with self.db.snapshot() as db:
            held = await read_holdings(db, viewer.member)
        plan = await asyncio.to_thread(plan_import, batch, placement, held)
        plan.lookalikes = await asyncio.to_thread(placement.lookalikes)
        return plan

    async def apply(self, viewer: Viewer, batch: Batch) -> Plan:
        """All or nothing, planned against what is there now rather than what a preview saw."""
        self._audience.check_welcome(viewer)
        member, shelved = viewer.member, False
        # The slow part comes before the transaction, which holds up other members' writes.
        placement = await self._place(viewer, batch)
        alike = await asyncio.to_thread(placement.lookalikes)
        try:
            async with self.db.transaction() as tx:
                if not await asyncio.to_thread(placement.holds_in, self.catalogue):
                    placement = await self._place(viewer, batch)
                held = await read_holdings(tx, member)
                plan = await asyncio.to_thread(plan_import, batch, placement, held)
                if not plan.changes:
                    return plan
                added = await asyncio.to_thread(self._additions, viewer, plan)
                await insert_items(tx, plan.drafts)
                plan.upload = await save_upload(
                    tx, member, batch.source, self.now(), plan.changes, added
                )
                # Done in steps, and so before the commit, while no other write can come between.
                shelved = True
                await self._shelve(member, plan.drafts, added)
        except Exception:
            if shelved:
                await self.core.rebuild()
            raise
        plan.lookalikes = alike
        await self._count(member, plan.changes.ratings)
        return plan

    async def seed(self, viewer: Viewer, names: Sequence[str]) -> int:
        """Put these artists, most played first, at the head of the member's interview."""
        upload = Upload("ListenBrainz", DEFAULT_DOMAIN, None, listened=list(names))
        self.core.allowances.spend(viewer.member, Allowance.IMPORTS)
        terms = Terms(self.domains[DEFAULT_DOMAIN])
        seeds = (await self.apply(viewer, prepare(upload, self.domains, terms))).seeds
        return seeds.new + seeds.changed + seeds.unchanged

    async def past(self, viewer: Viewer, count: int) -> list[PastImport]:
        """The member's imports that have not been undone, the latest first."""
        rows = await self.db.rows(
            """SELECT id, source, made_at,
                   (SELECT count(*) FROM ratings WHERE member = ?1 AND upload = uploads.id),
                   (SELECT count(*) FROM reviews
                    WHERE member = ?1 AND written_at = made_at AND NOT shared)
               FROM uploads WHERE member = ?1 ORDER BY id DESC LIMIT ?2""",
            viewer.member,
            count,
        )
        return [PastImport(*row) for row in rows]

    async def share(self, viewer: Viewer, upload: int) -> int:
        """Share an import's private reviews, unsigned; returns how many there were."""
        self._audience.check_welcome(viewer)
        async with self.db.transaction() as tx:
            shared = await tx.column(
                """UPDATE reviews SET shared = 1, signed = 0 WHERE member = ?1 AND NOT shared
                   AND written_at = (SELECT made_at FROM uploads WHERE member = ?1 AND id = ?2)
                   RETURNING id""",
                viewer.member,
                upload,
            )
        return len(shared)

    async def undo(self, viewer: Viewer, upload: int) -> Undone:
        """Take an import back, but for what the member has changed since."""

        def survivor(item_id: int) -> int:
            item = self.catalogue.get(item_id)
            return item.id if item else item_id

        async with self.db.transaction() as tx:
            undone = await undo_upload(tx, viewer.member, upload, survivor)
        if undone is None:
            raise RingoError("That import has already been undone, or was someone else's.")
        items = self.catalogue.each(undone.ratings)
        await self._count(viewer.member, {item: undone.ratings[item.id] for item in items})
        if undone.catalogue_changed:
            await self.core.reload()
        return undone

    async def _place(self, viewer: Viewer, batch: Batch) -> Placement:
        def known(item: Item) -> bool:
            return item.confirmed or self._audience.knows(viewer, item)

        return await asyncio.to_thread(Placement, batch, self.catalogue, known)

    def _additions(self, viewer: Viewer, plan: Plan) -> list[Item]:
        """The unconfirmed items, new or other people's, that now become the member's too."""
        hidden = self.circles.hidden_items[viewer.server]
        added = [
            item
            for item in dict.fromkeys(plan.changes.items())
            if not (item.confirmed or item.id in hidden)
            and viewer.member not in self.catalogue.adders(item)
        ]
        if len(added) + len(self.catalogue.additions.get(viewer.member, ())) > MOST_ADDITIONS:
            raise RingoError(
                f"That would pass the limit of {MOST_ADDITIONS:,} entries added by one member."
            )
        return added

    async def _shelve(self, member: int, drafts: Sequence[Item], added: Sequence[Item]) -> None:
        for start in range(0, len(drafts), _AT_ONCE):
            self.core.shelve(drafts[start : start + _AT_ONCE])
            await asyncio.sleep(0)
        for start in range(0, len(added), _AT_ONCE):
            for item in added[start : start + _AT_ONCE]:
                self.catalogue.credit(item, member)
            await asyncio.sleep(0)

    async def _count(self, member: int, tenths: Mapping[Item, int | None]) -> None:
        """Tell the models a slice at a time, so that others' questions are answered between."""
        waiting = iter(tenths.items())
        while member in self.circles.by_id and (some := list(islice(waiting, _AT_ONCE))):
            scores: dict[str, dict[int, float | None]] = defaultdict(dict)
            for item, now in some:
                scores[item.domain][item.id] = now and now / 10
            for domain, own in scores.items():
                self.core.rated(domain, member, own)
                await self.tastes.catch_up(domain)
