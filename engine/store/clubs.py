"""Each channel's club: when it next meets, who picks, and what it has picked."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from engine.errors import RingoError
from engine.periods import HOUR, WEEK
from engine.store.actions import Actor, record
from engine.store.connection import Connection, as_json


class Picker(StrEnum):
    RINGO = "ringo"
    VOTE = "vote"
    TURNS = "turns"


class Club(NamedTuple):
    channel: int
    server: int
    domain: str
    due_at: float
    picker: Picker


class Week(NamedTuple):
    id: int
    server: int
    item: int
    began_at: float | None
    nominator: int | None
    thread: int | None


_WEEKS = "SELECT id, server, item, began_at, member, thread FROM club_weeks"
# Of a club, given the time in ?1 and the domains in ?2.
_ABLE = f"""coalesce(retry_at, 0) NOT BETWEEN ?1 AND ?1 + {HOUR}
            AND domain IN (SELECT value FROM json_each(?2))
            AND server NOT IN (SELECT id FROM servers WHERE left_at)"""


def in_channel(db: Connection, channel: int) -> Club | None:
    return next(iter(_read(db, "channel = ?", channel)), None)


def in_server(db: Connection, server: int) -> list[Club]:
    return _read(db, "server = ?", server)


def schedule(db: Connection, actor: Actor, club: Club) -> None:
    """Start a club or change one. One that was waiting to try again tries at once."""
    old = in_channel(db, club.channel)
    db.run(
        """INSERT INTO clubs (channel, server, domain, due_at, picker) VALUES (?1, ?2, ?3, ?4, ?5)
           ON CONFLICT DO UPDATE SET domain = ?3, due_at = ?4, picker = ?5, retry_at = NULL""",
        *club,
    )
    if club != old:
        kind = "change club" if old else "start club"
        record(db, actor, kind, detail=f"{club.domain}, {club.picker}")


def stop(db: Connection, actor: Actor, channel: int) -> None:
    if not _read(db, "channel = ? AND server = ?", channel, actor.server):
        raise RingoError("No club meets in this channel.")
    disband(db, channel)
    record(db, actor, "stop club")


def claim(db: Connection, domains: Iterable[str], now: float) -> Club | None:
    """Take a club that is due. It is put off first, so that a crash cannot loop on it."""
    # A meeting that was booked while the clock ran far ahead comes back, to the same weekday.
    db.run(
        f"""UPDATE clubs SET due_at = due_at - CAST((due_at - ?1) / {WEEK} AS INT) * {WEEK}
            WHERE due_at > ?1 + 2 * {WEEK}""",
        now,
    )
    for club in _read(db, f"due_at <= ?1 AND {_ABLE}", now, as_json(domains)):
        db.run("UPDATE clubs SET retry_at = ? WHERE channel = ?", now + HOUR, club.channel)
        return club
    return None


def unpolled(db: Connection, domains: Iterable[str], now: float, notice: float) -> list[Club]:
    """The voting clubs that meet within `notice`, have a choice, and have not had a ballot."""
    return _read(
        db,
        f"""picker = 'vote' AND NOT polled AND due_at BETWEEN ?1 AND ?1 + ?3 AND {_ABLE}
            AND (SELECT count(*) FROM nominations WHERE channel = clubs.channel) > 1""",
        now,
        as_json(domains),
        notice,
    )


def note_polled(db: Connection, channel: int) -> None:
    db.run("UPDATE clubs SET polled = 1 WHERE channel = ?", channel)


def conclude(db: Connection, channel: int) -> None:
    db.run("UPDATE club_weeks SET running = 0 WHERE running AND channel = ?", channel)


def adjourn(
    db: Connection, club: Club, pick: int | None, nomination: int | None, now: float
) -> None:
    """Begin a week that ends at the club's `due_at`, with a fresh vote."""
    conclude(db, club.channel)
    meets = db.run(
        "UPDATE clubs SET due_at = ?, retry_at = NULL, polled = 0 WHERE channel = ?",
        club.due_at,
        club.channel,
    )
    db.run("DELETE FROM votes WHERE channel = ?", club.channel)
    nominator = db.value("DELETE FROM nominations WHERE id = ? RETURNING member", nomination)
    db.run(
        """INSERT INTO club_weeks (server, channel, item, began_at, member, running)
           SELECT ?, ?, id, ?, ?, ? FROM items WHERE id = ?""",
        *(club.server, club.channel, now, nominator, meets, pick),
    )


def note_thread(db: Connection, channel: int, thread: int) -> None:
    db.run("UPDATE club_weeks SET thread = ? WHERE running AND channel = ?", thread, channel)


def disband(db: Connection, channel: int) -> None:
    """Its history stays with the server."""
    conclude(db, channel)
    db.run("DELETE FROM clubs WHERE channel = ?", channel)


def this_week(db: Connection, club: Club) -> Week | None:
    row = db.row(
        f"{_WEEKS} WHERE (server, channel, running) = (?, ?, 1)", club.server, club.channel
    )
    return Week._make(row) if row else None


def past_weeks(db: Connection, server: int, channel: int) -> list[Week]:
    """The latest first."""
    sql = f"{_WEEKS} WHERE server = ?1 AND coalesce(channel, ?2) = ?2 AND NOT running"
    return list(map(Week._make, db.rows(f"{sql} ORDER BY id DESC", server, channel)))


def past_week(db: Connection, server: int, number: int) -> Week | None:
    row = db.row(f"{_WEEKS} WHERE server = ? AND id = ? AND NOT running", server, number)
    return Week._make(row) if row else None


def picks(db: Connection, server: int) -> list[int]:
    """All that the server's clubs have picked, this week included."""
    return db.column("SELECT item FROM club_weeks WHERE server = ?", server)


def awaiting_verdict(db: Connection, server: int) -> list[int]:
    return db.column("SELECT item FROM club_weeks WHERE server = ? AND running", server)


def _read(db: Connection, condition: str, *values: object) -> list[Club]:
    sql = f"SELECT channel, server, domain, due_at, picker FROM clubs WHERE {condition}"
    return [Club._make((*row[:4], Picker(row[4]))) for row in db.rows(sql, *values)]
