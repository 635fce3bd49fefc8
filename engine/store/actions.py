"""The moderators' log, by which what they did is undone. With no server, it is the operator's."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.store import items, merges
from engine.store.connection import Connection
from engine.store.sanctions import Sanction

UNDOABLE = {*Sanction, "approve note", "merge", "rename", "confirm", "tag"}
# Of the server in ?1 and, if ?2, of the operator.
THEIRS = "(server = ?1 OR (server IS NULL AND ?2))"


class Actor(NamedTuple):
    # None where Ringo acts by itself.
    moderator: int | None
    server: int | None
    now: float


class Logged(NamedTuple):
    id: int
    kind: str
    acted_at: float
    moderator: int | None
    member: int | None
    item: int | None
    detail: str
    undone: bool
    anonymous: bool
    # The hidden review's words, for as long as its author's history has them.
    words: str | None


def record(db: Connection, /, actor: Actor, kind: str, **columns: Any) -> int:
    names = ", ".join(["moderator, server, acted_at, kind", *columns])
    number: int = db.value(
        f"INSERT INTO actions ({names}) VALUES (?, ?, ?, ?{', ?' * len(columns)}) RETURNING id",
        *actor,
        kind,
        *columns.values(),
    )
    return number


def impose(db: Connection, /, actor: Actor, kind: Sanction, **columns: Any) -> int:
    """A second copy would stay in force after the first is undone, so there is only one."""
    number: int = db.value(
        """SELECT id FROM actions WHERE server = ? AND kind = ? AND NOT undone
           AND member IS ? AND (item IS ? OR kind = 'block')""",
        actor.server,
        kind,
        columns.get("member"),
        columns.get("item"),
    ) or record(db, actor, kind, **columns)
    return number


def change_item(db: Connection, actor: Actor, kind: str, item: Item, columns: items.Columns) -> int:
    before = json.dumps(items.update(db, item.id, columns))
    return record(db, actor, kind, item=item.id, detail=item.title, before=before)


def merge(db: Connection, actor: Actor, title: str, pairs: Sequence[tuple[int, int]]) -> int:
    action = record(db, actor, "merge", item=pairs[0][1], detail=title)
    merges.merge(db, action, pairs)
    return action


def page(
    db: Connection, server: int | None, operator: bool, start: int, count: int
) -> list[Logged]:
    rows = db.rows(
        f"""SELECT id, kind, acted_at, moderator, member, item, detail, undone, anonymous,
                   (SELECT value FROM history WHERE id = version)
            FROM actions WHERE {THEIRS} ORDER BY id DESC LIMIT ?3 OFFSET ?4""",
        server,
        operator,
        count,
        start,
    )
    return list(map(Logged._make, rows))


def undo(db: Connection, server: int | None, operator: bool, action: int) -> None:
    row = db.row(
        f"""UPDATE actions SET undone = 1, member_hash = NULL, name_hashes = NULL
            WHERE {THEIRS} AND id = ?3 AND NOT undone RETURNING kind, item, member, before""",
        server,
        operator,
        action,
    )
    if row is None or row[0] not in UNDOABLE:
        raise RingoError("That has already been undone, or is not yours to undo.")
    kind, item, member, before = row
    if kind == "merge":
        merges.unmerge(db, action)
    elif kind == "approve note":
        db.run("UPDATE notes SET approved = 0 WHERE id = ?", before)
    elif kind == Sanction.BLOCK:
        # A block made in format 1 may have several rows.
        db.run(
            "UPDATE actions SET undone = 1 WHERE (kind, server, member) = ('block', ?, ?)",
            server,
            member,
        )
    elif before and item:
        if later := db.value(
            "SELECT id FROM actions WHERE (kind, item) = (?, ?) AND id > ? AND NOT undone",
            kind,
            item,
            action,
        ):
            raise RingoError(f"That entry has been changed again since; undo #{later} first.")
        items.update(db, item, json.loads(before))
