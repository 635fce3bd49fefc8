"""Outside panels' way into and out of the database."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import numpy as np
from numpy.typing import NDArray

from engine.store.database import Transaction, as_json
from engine.store.items import delete_unused

# SQLite unpacks a list of numbers, each a whole row, several times faster than it takes rows.
_PERSON_AND_ITEM = "? + (value >> 39), (value >> 7) & 0xFFFFFFFF"
_RATINGS = f"""
    INSERT INTO ratings (member, item, tenths)
    SELECT {_PERSON_AND_ITEM}, value & 127 FROM json_each(?)
"""
_LISTENS = f"INSERT INTO listens SELECT {_PERSON_AND_ITEM} FROM json_each(?)"
_AT_ONCE = 250_000
_CACHE_KIB = 128_000


async def insert_outsiders(
    tx: Transaction,
    panel: str,
    labels: Sequence[str],
    people: NDArray[np.int64],
    items: NDArray[np.int64],
    tenths: NDArray[np.int64] | None,
) -> None:
    """Save rows that are sorted by person, an index into `labels`. Without scores, as listens."""
    present, ranks = np.unique(people, return_inverse=True)
    packed = ranks << 39 | items << 7 | (0 if tenths is None else tenths)
    first = 1 + (await tx.value("SELECT seq FROM sqlite_sequence WHERE name = 'members'") or 0)
    await tx.run(
        "INSERT INTO members (id, panel, label) SELECT ? + key, ?, value FROM json_each(?)",
        first,
        panel,
        as_json(labels[person] for person in present.tolist()),
    )
    async with _large_cache(tx):
        for start in range(0, len(packed), _AT_ONCE):
            rows = as_json(packed[start : start + _AT_ONCE].tolist())
            await tx.run(_LISTENS if tenths is None else _RATINGS, first, rows)


async def delete_outsiders(tx: Transaction, panel: str) -> int:
    """Delete the panel's people with their ratings; returns how many people there were."""
    await tx.run("DELETE FROM panels WHERE name = ?", panel)
    async with _large_cache(tx):
        return len(await tx.column("DELETE FROM members WHERE panel = ? RETURNING id", panel))


async def delete_leftovers(tx: Transaction) -> None:
    """Delete the items that came with a panel, now that nobody has a use for them."""
    await delete_unused(tx, await tx.column("SELECT id FROM items WHERE panel IS NOT NULL"))


@asynccontextmanager
async def _large_cache(tx: Transaction) -> AsyncIterator[None]:
    """The index by item is written all over, and thrashes the usual small cache."""
    usual = await tx.value("PRAGMA cache_size")
    await tx.run(f"PRAGMA cache_size = -{_CACHE_KIB}")
    try:
        yield
    finally:
        await tx.run(f"PRAGMA cache_size = {usual}")
