"""Each channel's club: when it next meets, and what it has picked."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.errors import RingoError
from engine.periods import HOUR, WEEK
from engine.store.actions import Actor, record
from engine.store.connection import Connection, as_json


class Club(NamedTuple):
    channel: int
    server: int
    domain: str
    due_at: float
    # This week's pick, until its verdict is posted.
    item: int | None


def in_channel(db: Connection, channel: int) -> Club | None:
    row = db.row(
        "SELECT channel, server, domain, due_at, item FROM clubs WHERE channel = ?", channel
    )
    return Club._make(row) if row else None


def schedule(db: Connection, actor: Actor, channel: int, domain: str, due_at: float) -> None:
    db.run(
        """INSERT INTO clubs (channel, server, domain, due_at) VALUES (?1, ?2, ?3, ?4)
           ON CONFLICT DO UPDATE SET domain = ?3, due_at = ?4, retry_at = NULL""",
        channel,
        actor.server,
        domain,
        due_at,
    )
    record(db, actor, "start club", detail=domain)


def stop(db: Connection, actor: Actor, channel: int) -> None:
    if not db.run("DELETE FROM clubs WHERE channel = ? AND server = ?", channel, actor.server):
        raise RingoError("No club meets in this channel.")
    record(db, actor, "stop club")


def claim(db: Connection, domains: Iterable[str], now: float) -> Club | None:
    """Take a club that is due. It is put off first, so that a crash cannot loop on it."""
    # A meeting that was booked while the clock ran far ahead comes back, to the same weekday.
    db.run(
        f"""UPDATE clubs SET due_at = due_at - CAST((due_at - ?1) / {WEEK} AS INT) * {WEEK}
            WHERE due_at > ?1 + 2 * {WEEK}""",
        now,
    )
    channel = db.value(
        f"""SELECT channel FROM clubs WHERE due_at <= ?1
            AND coalesce(retry_at, 0) NOT BETWEEN ?1 AND ?1 + {HOUR}
            AND domain IN (SELECT value FROM json_each(?2))
            AND server NOT IN (SELECT id FROM servers WHERE left_at) LIMIT 1""",
        now,
        as_json(domains),
    )
    db.run("UPDATE clubs SET retry_at = ? WHERE channel = ?", now + HOUR, channel)
    return in_channel(db, channel)


def conclude(db: Connection, channel: int) -> None:
    db.run("UPDATE clubs SET item = NULL WHERE channel = ?", channel)


def adjourn(db: Connection, channel: int, server: int, pick: int | None, due_at: float) -> None:
    db.run(
        "UPDATE clubs SET item = ?, due_at = ?, retry_at = NULL WHERE channel = ?",
        pick,
        due_at,
        channel,
    )
    if pick:
        db.run("INSERT OR IGNORE INTO club_picks VALUES (?, ?)", server, pick)


def disband(db: Connection, channel: int) -> None:
    db.run("DELETE FROM clubs WHERE channel = ?", channel)


def past_picks(db: Connection, server: int) -> list[int]:
    return db.column("SELECT item FROM club_picks WHERE server = ?", server)
