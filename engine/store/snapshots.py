"""One domain's data as the arrays that the maths is fitted to."""

import asyncio
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.store.database import Reader, Row
from engine.taste import Hints, Ints, Ratings

# Ten million ratings as Python rows take gigabytes; as one text per item they take seconds.
_RATINGS = """
    SELECT id, (SELECT group_concat(member * 128 + tenths) FROM ratings WHERE item = id)
    FROM items WHERE domain = ?
"""
_LISTENS = """
    SELECT id, (SELECT group_concat(member) FROM listens WHERE item = id)
    FROM items WHERE domain = ? AND id IN (SELECT item FROM listens)
"""
_LINKS = """
    SELECT id, (SELECT group_concat(other) FROM similar WHERE item = id)
    FROM items WHERE domain = ? AND id IN (SELECT item FROM similar)
"""


async def read_ratings(db: Reader, domain: str, shelved: Ints) -> Ratings:
    """The domain's ratings of the `shelved` items."""
    rows = await db.rows(_RATINGS, domain)

    def unpack() -> Ratings:
        items, packed = _unpack(rows, shelved)
        return Ratings(packed >> 7, items, (packed & 127).astype(np.float32) / 10)

    return await asyncio.to_thread(unpack)


async def read_hints(db: Reader, domain: str, shelved: Ints) -> Hints:
    listens, similar = await db.rows(_LISTENS, domain), await db.rows(_LINKS, domain)

    def unpack() -> Hints:
        items, listeners = _unpack(listens, shelved)
        links = np.column_stack(_unpack(similar, shelved))
        return Hints(listeners, items, links[np.isin(links[:, 1], shelved)])

    return await asyncio.to_thread(unpack)


def _unpack(rows: Sequence[Row], shelved: Ints) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Rows of (item, "1,2,3") as two parallel arrays."""
    wanted = set(shelved.tolist())
    lists = {
        item: np.fromstring(text, np.int64, sep=",")
        for item, text in rows
        if text and item in wanted
    }
    lengths = np.array([len(numbers) for numbers in lists.values()], np.int64)
    items = np.repeat(np.array(list(lists), np.int64), lengths)
    return items, np.concatenate([np.empty(0, np.int64), *lists.values()])
