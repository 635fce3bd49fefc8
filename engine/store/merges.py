"""Moves members' rows from a duplicate item to its survivor, and back."""

import json
from itertools import groupby

from engine.store.database import Transaction

# The item in parameter 2, or its survivor if it was merged while the write waited its turn.
ITEM_NOW = "coalesce((SELECT merged_into FROM items WHERE id = ?2), ?2)"
# Each table that holds one row for a member and an item, and its other columns, the time first.
OPINIONS = {
    "ratings": "rated_at, tenths, reaction, upload",
    "marks": "marked_at, mark",
    "reviews": "written_at, text, signed, shared",
}


async def merge(tx: Transaction, action: int, duplicate: int, survivor: int) -> None:
    """Where a member has a row for both items, their more recent one survives."""
    await tx.run("INSERT INTO merges VALUES (?, ?, ?)", action, duplicate, survivor)
    await tx.run("UPDATE items SET merged_into = ? WHERE id = ?", survivor, duplicate)
    for table, columns in OPINIONS.items():
        rows = await tx.rows(
            f"""SELECT member, item, {columns} FROM {table} WHERE item IN (?1, ?2)
                AND member IN (SELECT member FROM {table} WHERE item = ?1)
                ORDER BY 1, 3, item = ?2""",
            duplicate,
            survivor,
        )
        before = {member: list(own) for member, own in groupby(rows, key=lambda row: row[0])}
        await tx.run_many(
            "INSERT INTO merged_rows VALUES (?, ?, ?, ?)",
            [(duplicate, member, table, json.dumps(own)) for member, own in before.items()],
        )
        await tx.run(f"DELETE FROM {table} WHERE item = ?", duplicate)
        await tx.run_many(
            _replace(table), [(member, survivor, *own[-1][2:]) for member, own in before.items()]
        )


async def unmerge(tx: Transaction, duplicate: int, survivor: int) -> None:
    """Put each row back. What a member has changed or deleted since stays as they left it."""
    for table, columns in OPINIONS.items():
        rows = await tx.rows(
            f"SELECT member, item, {columns} FROM {table} WHERE item = ?", survivor
        )
        now = {row[0]: list(row[2:]) for row in rows}
        kept = await tx.rows(
            "SELECT member, rows FROM merged_rows WHERE duplicate = ? AND source = ?",
            duplicate,
            table,
        )
        before = {member: json.loads(own) for member, own in kept if member in now}
        untouched = {member for member, own in before.items() if own[-1][2:] == now[member]}
        await tx.run_many(
            f"DELETE FROM {table} WHERE member = ? AND item = ?",
            [(member, survivor) for member in untouched],
        )
        await tx.run_many(
            _replace(table),
            [
                row
                for member, own in before.items()
                for row in own
                if member in untouched or row[1] == duplicate
            ],
        )
    await tx.run("UPDATE items SET merged_into = NULL WHERE id = ?", duplicate)
    await tx.run("DELETE FROM merges WHERE duplicate = ?", duplicate)


def _replace(table: str) -> str:
    columns = f"member, item, {OPINIONS[table]}"
    return f"REPLACE INTO {table} ({columns}) VALUES (?{', ?' * columns.count(',')})"
