"""Outside panels' way into and out of the database."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.store import items
from engine.store.connection import Connection, as_json

# SQLite unpacks a list of numbers, each a whole row, several times faster than it takes rows.
_ITEM_AND_PERSON = "value >> 34, ? + ((value >> 7) & 0x7FFFFFF)"
# An outsider's score is nobody's secret, so tallies count it at once.
_RATINGS = f"""
    INSERT INTO ratings (item, member, tenths, counted, public)
    SELECT {_ITEM_AND_PERSON}, value & 127, value & 127, 1 FROM json_each(?)
"""
_LISTENS = f"INSERT INTO listens (item, member) SELECT {_ITEM_AND_PERSON} FROM json_each(?)"
_AT_ONCE = 250_000
# The index by member is written all over, and thrashes the usual small cache.
_LARGE_CACHE = "PRAGMA cache_size = -128000"


class StoredPanel(NamedTuple):
    name: str
    domain: str
    # Of the ratings, so that it outlives a change of file name.
    fingerprint: str
    scale: str


def panels(db: Connection) -> list[StoredPanel]:
    return list(map(StoredPanel._make, db.rows("SELECT * FROM panels ORDER BY name")))


def begin(db: Connection, panel: StoredPanel) -> str:
    """Make room for a panel, in place of one with the same ratings. Returns its name."""
    name = panel.name
    for earlier in panels(db):
        if earlier[1:3] == panel[1:3]:
            _delete(db, name := earlier.name)
    taken = {other.name for other in panels(db)}
    names = (name if n == 1 else f"{name}-{n}" for n in count(1))
    name = next(free for free in names if free not in taken)
    db.run("INSERT INTO panels VALUES (?, ?, ?, ?)", name, *panel[1:])
    return name


def insert(
    db: Connection,
    panel: str,
    labels: Sequence[str],
    people: NDArray[np.int64],
    entries: NDArray[np.int64],
    tenths: NDArray[np.int64] | None,
) -> None:
    """`people` index the labels. Without scores, the rows are saved as listens."""
    present, ranks = np.unique(people, return_inverse=True)
    packed = np.sort(entries << 34 | ranks << 7 | (0 if tenths is None else tenths))
    first = db.last_id("members") + 1
    db.run(
        "INSERT INTO members (id, panel, label) SELECT ? + key, ?, value FROM json_each(?)",
        first,
        panel,
        as_json(labels[person] for person in present.tolist()),
    )
    db.run(_LARGE_CACHE)
    for start in range(0, len(packed), _AT_ONCE):
        rows = as_json(packed[start : start + _AT_ONCE].tolist())
        db.run(_LISTENS if tenths is None else _RATINGS, first, rows)


def remove(db: Connection, panel: str) -> int:
    """Delete a panel, and the entries that only panels used. Returns how many people it had."""
    people = _delete(db, panel)
    items.delete_unused(db, db.numbers("id", "items WHERE panel NOT NULL"))
    return people


def _delete(db: Connection, panel: str) -> int:
    db.run("DELETE FROM panels WHERE name = ?", panel)
    db.run(_LARGE_CACHE)
    return db.run("DELETE FROM members WHERE panel = ?", panel)
