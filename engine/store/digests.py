"""Subscriptions to the digest, and what each has been sent."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.periods import DAY, HOUR
from engine.store.connection import Connection, as_json

# One that was booked while the clock ran far ahead is due too.
_OVERDUE = f"""
    SELECT member, account, domain, iif(sent_at > ?1, 0, sent_at), ?1
    FROM subscriptions JOIN members ON id = member
    WHERE NOT paused AND (due_at <= ?1 OR due_at > ?1 + (days + 1) * {DAY})
    AND domain IN (SELECT value FROM json_each(?2)) ORDER BY due_at LIMIT 1
"""


class Due(NamedTuple):
    member: int
    account: int
    domain: str
    last_sent: float
    claimed_at: float


def subscribe(db: Connection, member: int, domain: str, days: int, soonest: float) -> float:
    """Returns when the next is due."""
    db.run("UPDATE subscriptions SET paused = 0 WHERE member = ?", member)
    due: float = db.value(
        f"""INSERT INTO subscriptions (member, domain, days, due_at) VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET days = ?3, due_at = max(?4, sent_at + ?3 * {DAY})
            RETURNING due_at""",
        member,
        domain,
        days,
        soonest,
    )
    return due


def unsubscribe(db: Connection, member: int, domain: str | None) -> dict[str, int]:
    """From one digest or all. Returns the days between issues of each that has ended."""
    rows = db.rows(
        """DELETE FROM subscriptions WHERE member = ? AND domain = coalesce(?, domain)
           RETURNING domain, days""",
        member,
        domain,
    )
    return {row[0]: row[1] for row in rows}


def claim(db: Connection, domains: Iterable[str], now: float) -> Due | None:
    """Take the longest overdue digest. Its next is booked first, so a crash repeats nothing."""
    if not (row := db.row(_OVERDUE, now, as_json(domains))):
        return None
    due = Due._make(row)
    db.run(
        f"""UPDATE subscriptions SET due_at = ?1 + days * {DAY}, sent_at = ?1
            WHERE member = ?2 AND domain = ?3""",
        now,
        due.member,
        due.domain,
    )
    return due


def is_subscribed(db: Connection, member: int, domain: str) -> bool:
    return bool(
        db.row("SELECT 1 FROM subscriptions WHERE member = ? AND domain = ?", member, domain)
    )


def suggested(db: Connection, member: int) -> list[int]:
    return db.numbers("item", "suggested WHERE member = ?", member)


def note_suggested(db: Connection, member: int, items: Iterable[int]) -> None:
    db.run(
        """INSERT OR IGNORE INTO suggested
           SELECT members.id, value FROM members, json_each(?) WHERE members.id = ?""",
        as_json(items),
        member,
    )


def postpone(db: Connection, due: Due, now: float, *, pause: bool) -> None:
    db.run(
        "UPDATE subscriptions SET due_at = ?, sent_at = ? WHERE member = ? AND domain = ?",
        now + HOUR,
        due.last_sent,
        due.member,
        due.domain,
    )
    if pause:
        db.run("UPDATE subscriptions SET paused = 1 WHERE member = ?", due.member)
        db.run("UPDATE members SET missed_digest = 1 WHERE id = ?", due.member)
