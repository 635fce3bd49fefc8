"""Everything stored about one member. The schema says where to look, so no table is missed."""

import asyncio
from typing import Any

from engine.store.database import Reader, as_json

Record = dict[str, Any]

# Someone else's report about the member's review would show who made it.
_WITHHELD = {("reports", "author"): {"text"}}


async def read_personal(db: Reader, member: int) -> dict[str, list[Record]]:
    """By table, the rows that refer to the member, without any other member's number."""
    links = await db.rows(
        """SELECT tables.name, keys."from"
           FROM sqlite_schema AS tables, pragma_foreign_key_list(tables.name) AS keys
           WHERE tables.type = 'table' AND keys."table" = 'members' ORDER BY 1, 2"""
    )
    found = {"members": await _records(db, "members", "id", member, set())}
    for table, column in links:
        people = {other for same, other in links if same == table}
        left_out = people | _WITHHELD.get((table, column), set())
        name = table if column == "member" else f"{table} as {column}"
        found[name] = await _records(db, table, column, member, left_out)
    return found


async def read_items(db: Reader, item_ids: set[int]) -> dict[int, Record]:
    """What these items are called, even those that have been removed or merged."""
    rows = await db.rows(
        """SELECT items.id, items.domain, coalesce(artists.name, items.name),
                  iif(artists.id, items.name, NULL), items.year
           FROM items LEFT JOIN items AS artists ON artists.id = items.artist
           WHERE items.id IN (SELECT value FROM json_each(?))""",
        as_json(item_ids),
    )
    fields = ("domain", "name", "album", "year")
    return await asyncio.to_thread(
        lambda: {number: dict(zip(fields, rest, strict=True)) for number, *rest in rows}
    )


async def _records(
    db: Reader, table: str, column: str, member: int, left_out: set[str]
) -> list[Record]:
    names = await db.column("SELECT name FROM pragma_table_info(?)", table)
    names = [name for name in names if name not in left_out]
    rows = await db.rows(f"SELECT {', '.join(names)} FROM {table} WHERE {column} = ?", member)
    return await asyncio.to_thread(lambda: [dict(zip(names, row, strict=True)) for row in rows])
