"""Members' accounts at the services that count their plays, and those counts."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engine.store.connection import Connection, as_json
from engine.store.withdrawals import Withdrawn, note_by


class Account(NamedTuple):
    member: int
    service: str
    username: str
    asked_at: float
    trouble: str = ""


def account(db: Connection, member: int) -> Account | None:
    row = db.row("SELECT * FROM listening_accounts WHERE member = ?", member)
    return Account._make(row) if row else None


def next_due(db: Connection, services: Iterable[str], before: float, now: float) -> Account | None:
    """A time in the future came from a wrong clock."""
    row = db.row(
        """SELECT * FROM listening_accounts WHERE asked_at NOT BETWEEN ? AND ?
           AND service IN (SELECT value FROM json_each(?)) ORDER BY asked_at LIMIT 1""",
        before,
        now,
        as_json(services),
    )
    return Account._make(row) if row else None


def link(db: Connection, new: Account, counts: Mapping[int, int]) -> None:
    old = account(db, new.member)
    if old and (old.service, old.username) != (new.service, new.username):
        note_by(db, new.member, Withdrawn.LINK)
    db.run("REPLACE INTO listening_accounts VALUES (?, ?, ?, ?, ?)", *new)
    db.run("DELETE FROM plays WHERE member = ?", new.member)
    db.run(
        """INSERT INTO plays SELECT ?, items.id, value
           FROM json_each(?) CROSS JOIN items ON items.id = CAST(key AS INTEGER)""",
        new.member,
        json.dumps(counts),
    )


def refresh(db: Connection, asked: Account, counts: Mapping[int, int] | None) -> None:
    """With no counts, the old ones stay. The member may have unlinked in the meantime."""
    still_linked = db.run(
        """UPDATE listening_accounts SET asked_at = ?4, trouble = ?5
           WHERE (member, service, username) = (?1, ?2, ?3)""",
        *asked,
    )
    if still_linked and counts is not None:
        link(db, asked, counts)


def unlink(db: Connection, member: int) -> Account | None:
    if old := account(db, member):
        note_by(db, member, Withdrawn.LINK)
    forget(db, member)
    return old


def forget(db: Connection, member: int) -> None:
    db.run("DELETE FROM listening_accounts WHERE member = ?", member)
    db.run("DELETE FROM plays WHERE member = ?", member)


def played(db: Connection, member: int) -> dict[int, int]:
    """Plays by entry, the most first."""
    rows = db.bulk("item, plays", "plays WHERE member = ?", member)
    return {row[0]: row[1] for row in sorted(rows, key=lambda row: -row[1])}
