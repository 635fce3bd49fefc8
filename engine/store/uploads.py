"""Saving an import, with what is needed to take it back."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.catalogue.item import Item
from engine.store.database import Reader, Transaction, as_json
from engine.store.items import delete_unused

# The tables whose rows an import may overwrite, and the columns that its undo puts back.
_OVERWRITTEN = {
    "ratings": "tenths, rated_at, reaction, upload",
    "reviews": "signed, shared, written_at, text",
}
_MOST_SEEDS_KEPT = 1_000


class HeldRating(NamedTuple):
    tenths: int
    rated_at: float
    upload: int | None


class HeldReview(NamedTuple):
    text: str
    shared: bool
    imported: bool


class NewReview(NamedTuple):
    text: str
    signed: bool
    shared: bool


@dataclass(frozen=True, slots=True)
class Holdings:
    """What a member has already said, by item id."""

    ratings: dict[int, HeldRating]
    reviews: dict[int, HeldReview]
    marks: dict[int, str]
    seeds: list[int]


@dataclass(frozen=True, slots=True)
class Changes:
    ratings: dict[Item, int] = field(default_factory=dict)
    reviews: dict[Item, NewReview] = field(default_factory=dict)
    marks: dict[Item, str] = field(default_factory=dict)
    seeds: list[Item] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.ratings or self.reviews or self.marks or self.seeds)

    def items(self) -> Iterator[Item]:
        """Everything touched, with the artists of albums; some more than once."""
        for touched in (self.ratings, self.reviews, self.marks, self.seeds):
            for item in touched:
                yield item
                if item.artist:
                    yield item.artist


async def read_holdings(db: Reader, member: int) -> Holdings:
    ratings = await db.rows(
        "SELECT item, tenths, rated_at, upload FROM ratings WHERE member = ?", member
    )
    reviews = await db.rows(
        """SELECT item, text, shared, written_at IN (SELECT made_at FROM uploads WHERE member = ?1)
           FROM reviews WHERE member = ?1""",
        member,
    )
    marks = await db.rows("SELECT item, mark FROM marks WHERE member = ?", member)
    seeds = await _seeds(db, member)
    return await asyncio.to_thread(
        lambda: Holdings(
            {item: HeldRating(*rest) for item, *rest in ratings},
            {item: HeldReview(*rest) for item, *rest in reviews},
            {row[0]: row[1] for row in marks},
            seeds,
        )
    )


async def save_upload(
    tx: Transaction, member: int, source: str, now: float, changes: Changes, added: Sequence[Item]
) -> int:
    """Save changes to items that all have ids by now; returns the import's number."""
    seeds, earlier = [item.id for item in changes.seeds], await _seeds(tx, member)
    additions = as_json(item.id for item in added)
    upload: int = await tx.value(
        """INSERT INTO uploads (member, source, made_at, added, seeded) VALUES (?, ?, ?, ?, ?)
           RETURNING id""",
        *(member, source, now, additions, as_json(set(seeds).difference(earlier))),
    )
    await tx.run(
        "INSERT OR IGNORE INTO additions SELECT value, ? FROM json_each(?)", member, additions
    )
    for table, changed in (("ratings", changes.ratings), ("reviews", changes.reviews)):
        columns = _OVERWRITTEN[table]
        await tx.run(
            f"""INSERT INTO replaced_{table} (member, item, replaced_by, {columns})
                SELECT member, item, ?, {columns} FROM {table}
                WHERE member = ? AND item IN (SELECT value FROM json_each(?))""",
            *(upload, member, as_json(item.id for item in changed)),
        )
    # Lists go in whole: row by row, the writer would fight the event loop for the interpreter.
    await tx.run(
        """REPLACE INTO ratings (member, item, tenths, rated_at, upload)
           SELECT ?, value >> 7, value & 127, ?, ? FROM json_each(?)""",
        *(member, now, upload, as_json(i.id << 7 | t for i, t in changes.ratings.items())),
    )
    await tx.run(
        "INSERT INTO marks SELECT ?, key, value, ? FROM json_each(?)",
        *(member, now, json.dumps({item.id: mark for item, mark in changes.marks.items()})),
    )
    await tx.run_many(
        """INSERT INTO reviews (member, item, written_at, text, signed, shared)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (member, item)
           DO UPDATE SET written_at = ?3, text = ?4, signed = ?5, shared = ?6""",
        ((member, item.id, now, *review) for item, review in changes.reviews.items()),
    )
    if seeds:
        await tx.run("DELETE FROM seeds WHERE member = ?", member)
        await tx.run(
            "INSERT INTO seeds SELECT ?, value, key FROM json_each(?) LIMIT ?",
            *(member, as_json(dict.fromkeys([*seeds, *earlier])), _MOST_SEEDS_KEPT),
        )
    return upload


class Undone(NamedTuple):
    # The tenths that each item has now, or None where the rating has gone.
    ratings: dict[int, int | None]
    reviews: int
    marks: int
    seeds: int
    # Some of the member's additions have gone.
    catalogue_changed: bool


async def undo_upload(
    tx: Transaction, member: int, upload: int, survivor: Callable[[int], int]
) -> Undone | None:
    """Take back what is still as the import left it. `survivor` follows an item's merges."""
    row = await tx.row(
        "SELECT made_at, added, seeded FROM uploads WHERE id = ? AND member = ?", upload, member
    )
    if row is None:
        return None
    made_at, added, seeded = row
    rated = await _revert(tx, "ratings", member, upload, ("upload", upload), survivor)
    reviewed = await _revert(tx, "reviews", member, upload, ("written_at", made_at), survivor)
    marks = await tx.column(
        "DELETE FROM marks WHERE member = ? AND marked_at = ? RETURNING item", member, made_at
    )
    seeds = await tx.column(
        """DELETE FROM seeds WHERE member = ? AND item IN (SELECT value FROM json_each(?))
           RETURNING item""",
        *(member, seeded),
    )
    withdrawn = await _withdraw(tx, member, added)
    await tx.run("DELETE FROM uploads WHERE id = ?", upload)
    left = await tx.rows("SELECT item, tenths FROM ratings WHERE member = ?", member)
    now = {row[0]: row[1] for row in left}
    ratings = {item: now.get(item) for item in rated}
    return Undone(ratings, len(reviewed), len(marks), len(seeds), withdrawn)


async def _revert(
    tx: Transaction,
    table: str,
    member: int,
    upload: int,
    stamp: tuple[str, float],
    survivor: Callable[[int], int],
) -> list[int]:
    """Put back what the rows that bear this stamp replaced; returns their items."""
    columns, stamped = _OVERWRITTEN[table], f"member = ? AND {stamp[0]} = ?"
    items = await tx.column(f"SELECT item FROM {table} WHERE {stamped}", member, stamp[1])
    before = await tx.rows(
        f"SELECT item, {columns} FROM replaced_{table} WHERE member = ? AND replaced_by = ?",
        *(member, upload),
    )
    # A later import may have overwritten this one, and its undo must not bring this one back.
    for target in (f"replaced_{table}", table):
        await tx.run_many(
            f"UPDATE {target} SET ({columns}) = (?, ?, ?, ?) WHERE {stamped} AND item = ?",
            ((*said, member, stamp[1], survivor(item)) for item, *said in before),
        )
        await tx.run(f"DELETE FROM {target} WHERE {stamped}", member, stamp[1])
    return items


async def _withdraw(tx: Transaction, member: int, added: str) -> bool:
    """Withdraw the additions that the member has no other use for; returns whether any went."""
    tables = ("ratings", "reviews", "marks", "seeds")
    used = " UNION ".join(f"SELECT item FROM {table} WHERE member = ?1" for table in tables)
    gone = await tx.column(
        f"""WITH used AS ({used}),
                 staying AS (SELECT item FROM used UNION
                             SELECT item FROM additions WHERE member = ?1
                             AND item NOT IN (SELECT value FROM json_each(?2))),
                 needed AS (SELECT item FROM staying UNION
                            SELECT artist FROM staying JOIN items ON id = item WHERE artist)
            DELETE FROM additions WHERE member = ?1 AND item NOT IN needed RETURNING item""",
        *(member, added),
    )
    unconfirmed = await tx.column(
        "SELECT id FROM items WHERE id IN (SELECT value FROM json_each(?)) AND NOT confirmed",
        as_json(gone),
    )
    await delete_unused(tx, unconfirmed)
    return bool(unconfirmed)


async def _seeds(db: Reader, member: int) -> list[int]:
    return await db.column("SELECT item FROM seeds WHERE member = ? ORDER BY position", member)
