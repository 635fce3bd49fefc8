"""Joining a duplicate to its survivor, and parting them again. No version is moved or lost."""

from collections.abc import Sequence

from engine.errors import RingoError
from engine.store import history, releases
from engine.store.connection import Connection, as_json


def merge(db: Connection, action: int, pairs: Sequence[tuple[int, int]]) -> None:
    """Each pair is a duplicate and its survivor."""
    entries = [item for pair in pairs for item in pair]
    if db.row(
        "SELECT 1 FROM merges WHERE duplicate IN (SELECT value FROM json_each(?))", as_json(entries)
    ):
        raise RingoError("One of those has just been merged.")
    history.adopt_outsiders(db, entries)
    for duplicate, survivor in pairs:
        db.run("INSERT INTO merges VALUES (?, ?, ?)", action, duplicate, survivor)
        db.run(
            "UPDATE items SET merged_into = ?2 WHERE id = ?1 OR merged_into = ?1",
            duplicate,
            survivor,
        )
        releases.carry_over(db, duplicate, survivor)
    history.regroup(db, entries)


def unmerge(db: Connection, action: int) -> None:
    for duplicate, survivor in db.rows(
        "SELECT duplicate, merged_into FROM merges JOIN items ON id = duplicate WHERE action = ?",
        action,
    ):
        history.adopt_outsiders(db, [survivor])
        db.run("DELETE FROM merges WHERE duplicate = ?", duplicate)
        # `merges` holds each step, and `merged_into` where the steps end.
        db.run(
            """WITH RECURSIVE parted(id) AS (
                   SELECT ?1 UNION SELECT duplicate FROM merges JOIN parted ON survivor = id)
               UPDATE items SET merged_into = nullif(?1, id) WHERE id IN parted""",
            duplicate,
        )
        history.regroup(db, [survivor, duplicate])
