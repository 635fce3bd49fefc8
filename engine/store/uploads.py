"""Saving an import, with what is needed to take it back."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.catalogue.item import Item
from engine.store.database import Reader, Transaction, as_json
from engine.store.merges import OPINIONS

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
        member,
        source,
        now,
        additions,
        as_json(set(seeds).difference(earlier)),
    )
    await tx.run(
        "INSERT OR IGNORE INTO additions SELECT value, ? FROM json_each(?)", member, additions
    )
    for table, changed in (("ratings", changes.ratings), ("reviews", changes.reviews)):
        columns = OPINIONS[table]
        await tx.run(
            f"""INSERT INTO replaced_{table} (member, item, replaced_by, {columns})
                SELECT member, item, ?, {columns} FROM {table}
                WHERE member = ? AND item IN (SELECT value FROM json_each(?))""",
            upload,
            member,
            as_json(item.id for item in changed),
        )
    # Lists go in whole: row by row, the writer would fight the event loop for the interpreter.
    await tx.run(
        """REPLACE INTO ratings (member, item, tenths, rated_at, upload)
           SELECT ?, value >> 7, value & 127, ?, ? FROM json_each(?)""",
        member,
        now,
        upload,
        as_json(i.id << 7 | t for i, t in changes.ratings.items()),
    )
    await tx.run(
        "INSERT INTO marks SELECT ?, key, value, ? FROM json_each(?)",
        member,
        now,
        json.dumps({item.id: mark for item, mark in changes.marks.items()}),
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
            member,
            as_json(dict.fromkeys([*seeds, *earlier])),
            _MOST_SEEDS_KEPT,
        )
    return upload


async def _seeds(db: Reader, member: int) -> list[int]:
    return await db.column("SELECT item FROM seeds WHERE member = ? ORDER BY position", member)
