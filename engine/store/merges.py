"""Joining a duplicate to its survivor, and parting them again. No version is moved or lost."""

from collections.abc import Sequence

from engine.errors import RingoError
from engine.store import history, releases
from engine.store.connection import Connection, as_json

_DUE = "merges due"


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
        keep_apart(db, [(duplicate, survivor)])


def are_due(db: Connection) -> bool:
    """Whether the entries that format 1 split have yet to be joined."""
    return bool(db.fact(_DUE))


def set_done(db: Connection) -> None:
    db.run("DELETE FROM facts WHERE name = ?", _DUE)


def is_contested(db: Connection, duplicate: int, survivor: int) -> bool:
    """Whether only the operator should join these.

    A member has said different things of each, one is hidden somewhere, or a merge of them may
    have been undone before.
    """
    differing = " UNION ALL ".join(
        f"""SELECT 1 FROM {table} AS one CROSS JOIN {table} AS other
            ON (other.item, other.member) = (?2, one.member) WHERE one.item = ?1 AND {differs}"""
        for table, differs in (
            ("ratings", "one.tenths != other.tenths"),
            ("reviews", "true"),
            ("marks", "true"),
        )
    )
    return bool(
        db.row(
            f"""{differing} UNION ALL SELECT 1 FROM merges WHERE duplicate IN (?1, ?2)
                UNION ALL SELECT 1 FROM actions WHERE item IN (?1, ?2)
                AND (kind, undone) IN (VALUES ('merge', 1), ('hide item', 0)) LIMIT 1""",
            duplicate,
            survivor,
        )
    )


def keep_apart(db: Connection, pairs: Sequence[tuple[int, int]]) -> None:
    db.run(
        """INSERT OR IGNORE INTO kept_apart SELECT one.id, other.id FROM json_each(?)
           CROSS JOIN items AS one ON one.id = json_extract(value, '$[0]')
           CROSS JOIN items AS other ON other.id = json_extract(value, '$[1]')""",
        as_json(map(sorted, pairs)),
    )


def kept_apart(db: Connection) -> set[tuple[int, ...]]:
    """Each pair has its lower id first."""
    return set(map(tuple, db.bulk("one, other", "kept_apart")))
