"""Members' words about an item, and whose words each viewer is shown."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from engine.catalogue.item import Item
from engine.catalogue.names import printable
from engine.errors import RingoError
from engine.service.allowance import Allowance
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.viewer import Viewer
from engine.store.database import as_json
from engine.store.merges import ITEM_NOW
from engine.taste import CROWD

LONGEST_REVIEW = 4_000

# A review before its text is read: its id, its author and what it is about.
_Lead = tuple[int, int, Item]


@dataclass(frozen=True, slots=True)
class Review:
    id: int
    item: Item
    text: str
    # The author's name, if they signed it.
    signature: str | None
    by_neighbor: bool


@dataclass(frozen=True, slots=True)
class OwnReview:
    item: Item
    text: str
    signed: bool
    shared: bool


def checked_text(text: str, what: str = "review", longest: int = LONGEST_REVIEW) -> str:
    text = printable(text).replace("\r\n", "\n").strip()
    if len(text) > longest:
        raise RingoError(f"A {what} holds up to {longest:,} characters; this has {len(text):,}.")
    return text


class Reviews(Part):
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience

    async def write(self, viewer: Viewer, item: Item, text: str, signed: bool = False) -> None:
        """Save and share a review in place of the member's last. An empty one deletes it."""
        text = checked_text(text)
        if not text:
            return await self.delete(viewer, item)
        self._audience.check_welcome(viewer)
        self.core.allowances.spend(viewer.member, Allowance.REVIEWS)
        await self.db.write(
            f"""INSERT INTO reviews (member, item, text, signed, written_at)
               VALUES (?1, {ITEM_NOW}, ?3, ?4, ?5)
               ON CONFLICT (member, item) DO UPDATE SET shared = 1,
               text = excluded.text, signed = excluded.signed, written_at = excluded.written_at""",
            viewer.member,
            item.id,
            text,
            signed,
            self.now(),
        )
        return None

    async def delete(self, viewer: Viewer, item: Item) -> None:
        async with self.db.transaction() as tx:
            await tx.run(
                "DELETE FROM reviews WHERE member = ? AND item = ?", viewer.member, item.id
            )
            # Undoing a merge must not bring deleted words back.
            await tx.run(
                """DELETE FROM merged_rows WHERE member = ? AND source = 'reviews'
                   AND duplicate IN (SELECT value FROM json_each(?))""",
                viewer.member,
                as_json(self.catalogue.ids_of(item)),
            )

    async def own(self, viewer: Viewer, item: Item | None = None) -> list[OwnReview]:
        """The member's reviews, newest first: all of them, or that of one item."""
        rows = await self.db.rows(
            f"""SELECT item, text, signed, shared FROM reviews
                WHERE member = ? {"AND item = ?" if item else ""} ORDER BY written_at DESC""",
            viewer.member,
            *([item.id] if item else []),
        )
        return [
            OwnReview(reviewed, text, bool(signed), bool(shared))
            for item_id, text, signed, shared in rows
            if (reviewed := self.catalogue.get(item_id))
        ]

    async def of(self, viewer: Viewer, item: Item, count: int) -> list[Review]:
        return (await self.of_each(viewer, [item], count))[0]

    async def of_each(
        self, viewer: Viewer, items: Sequence[Item], count: int
    ) -> list[list[Review]]:
        """For each item, others' reviews of it or its albums, the most similar members' first."""
        subjects = {
            one.id: (one, place)
            for place, item in enumerate(items)
            for one in (item, *self.catalogue.albums(item))
        }
        rows = await self.db.rows(
            """SELECT id, member, item FROM reviews
               WHERE item IN (SELECT value FROM json_each(?)) AND shared AND member != ?
               AND EXISTS (SELECT 1 FROM memberships WHERE member = reviews.member
                           AND server IN (SELECT value FROM json_each(?)))
               ORDER BY written_at DESC""",
            as_json(subjects),
            0 if viewer.public else viewer.member,
            as_json(self.circles.servers(viewer)),
        )
        if not rows:
            return [[] for _ in items]
        ranks = await self._neighbor_ranks(viewer, items[0].domain)
        # With few neighbours in reach, saying that one wrote a review would say who.
        in_reach = (neighbor for neighbor in ranks if self.circles.shared(viewer, neighbor))
        disguised = len(list(islice(in_reach, CROWD))) == CROWD
        queues: list[list[_Lead]] = [[] for _ in items]
        last = len(ranks)
        for number, author, item_id in sorted(rows, key=lambda row: ranks.get(row[1], last)):
            subject, place = subjects[item_id]
            queues[place].append((number, author, subject))
        reaching = await asyncio.gather(*(self._reaching(viewer, q, count) for q in queues))
        rows = await self.db.rows(
            "SELECT id, text, signed FROM reviews WHERE id IN (SELECT value FROM json_each(?))",
            as_json(lead[0] for names in reaching for lead in names),
        )
        words = {number: (text, signed) for number, text, signed in rows}

        def review(lead: _Lead, name: str) -> Review:
            number, author, subject = lead
            text, signed = words[number]
            # Calling a named author a neighbour would reveal what they have not chosen to.
            private = signed and not self.circles.is_visible(author)
            by_neighbor = disguised and author in ranks and not private
            return Review(number, subject, text, name if signed else None, by_neighbor)

        return [
            [review(lead, name) for lead, name in names.items() if lead[0] in words]
            for names in reaching
        ]

    async def author(self, viewer: Viewer, review_id: int) -> tuple[int, Item]:
        """Who wrote a review that the viewer can read, and about what. Never for display."""
        row = await self.db.row(
            "SELECT member, item FROM reviews WHERE id = ? AND shared", review_id
        )
        item = row and self.catalogue.get(row[1])
        if not (row and item and self.circles.shared(viewer, row[0])):
            raise RingoError("That review is no longer there.")
        return row[0], item

    async def _neighbor_ranks(self, viewer: Viewer, domain: str) -> dict[int, int]:
        if viewer.public:
            return {}
        circle = await self.tastes.ask(domain, lambda taste: taste.circle(viewer.member))
        return dict(zip(circle.tolist(), range(len(circle)), strict=True))

    async def _reaching(self, viewer: Viewer, queue: list[_Lead], count: int) -> dict[_Lead, str]:
        """The first reviews in the queue that the viewer may read, with their authors' names."""
        hidden, names = self.circles.hidden_reviews, {}
        for lead in queue:
            _, author, item = lead
            if (viewer.server, author, item.id) in hidden or not self._audience.knows(viewer, item):
                continue
            shared = self.circles.shared(viewer, author)
            routes = [server for server in shared if (server, author, item.id) not in hidden]
            if name := await self._audience.name_of(viewer, author, routes):
                names[lead] = name
                if len(names) == count:
                    break
        return names
