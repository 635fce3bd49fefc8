"""Taking an import back."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.store.database import Row, Transaction, as_json
from engine.store.items import delete_unused
from engine.store.merges import OPINIONS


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
        member,
        seeded,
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
    columns, stamped = OPINIONS[table], f"member = ? AND {stamp[0]} = ?"
    items = await tx.column(f"SELECT item FROM {table} WHERE {stamped}", member, stamp[1])
    before = await tx.rows(
        f"SELECT item, {columns} FROM replaced_{table} WHERE member = ? AND replaced_by = ?",
        member,
        upload,
    )
    before += await _revert_merged(tx, table, member, stamp, before)
    # Of several rows for entries that are now one, the most recent comes back, as in a merge.
    before.sort(key=lambda row: -row[1])
    # A later import may have overwritten this one, and its undo must not bring this one back.
    for target in (f"replaced_{table}", table):
        await tx.run_many(
            f"UPDATE {target} SET ({columns}) = (?, ?, ?, ?) WHERE {stamped} AND item = ?",
            ((*said, member, stamp[1], survivor(item)) for item, *said in before),
        )
        await tx.run(f"DELETE FROM {target} WHERE {stamped}", member, stamp[1])
    return items


async def _revert_merged(
    tx: Transaction, table: str, member: int, stamp: tuple[str, float], before: Sequence[Row]
) -> list[Row]:
    """Take the import out of what merges have set aside; returns the rows that it outlived.

    Otherwise undoing the import would lose those, and undoing the merge would bring it back.
    """
    at = 2 + OPINIONS[table].split(", ").index(stamp[0])  # after the member and the item
    replaced = {row[0]: [member, *row] for row in before}
    outlived: list[Row] = []
    for duplicate, kept in await tx.rows(
        "SELECT duplicate, rows FROM merged_rows WHERE member = ? AND source = ?", member, table
    ):
        rows = json.loads(kept)
        reverted = (replaced.get(row[1]) if row[at] == stamp[1] else row for row in rows)
        left = sorted(filter(None, reverted), key=lambda row: row[2])
        if left == rows:
            continue
        key = (duplicate, member, table)
        await tx.run("DELETE FROM merged_rows WHERE (duplicate, member, source) = (?, ?, ?)", *key)
        if left:
            await tx.run("INSERT INTO merged_rows VALUES (?, ?, ?, ?)", *key, json.dumps(left))
            outlived.append(tuple(left[-1][1:]))
    return outlived


async def _withdraw(tx: Transaction, member: int, added: str) -> bool:
    """Withdraw the additions that the member has no other use for; returns whether any went.

    One that the operator has merged stays, since its name still leads to the survivor.
    """
    tables = ("ratings", "reviews", "marks", "seeds")
    used = " UNION ".join(f"SELECT item FROM {table} WHERE member = ?1" for table in tables)
    gone = await tx.column(
        f"""WITH used AS ({used}),
                 staying AS (SELECT item FROM used UNION SELECT duplicate FROM merges UNION
                             SELECT item FROM additions WHERE member = ?1
                             AND item NOT IN (SELECT value FROM json_each(?2))),
                 needed AS (SELECT item FROM staying UNION
                            SELECT artist FROM staying JOIN items ON id = item WHERE artist)
            DELETE FROM additions WHERE member = ?1 AND item NOT IN needed RETURNING item""",
        member,
        added,
    )
    unconfirmed = await tx.column(
        "SELECT id FROM items WHERE id IN (SELECT value FROM json_each(?)) AND NOT confirmed",
        as_json(gone),
    )
    await delete_unused(tx, unconfirmed)
    return bool(unconfirmed)
