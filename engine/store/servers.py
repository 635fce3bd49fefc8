"""The servers that Ringo is in, and what their moderators have set."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.store import additions
from engine.store.actions import Actor, record
from engine.store.connection import Connection, as_json

_OF_A_SERVER = "memberships channels news clubs club_weeks feeds posts notes reports actions"


@dataclass(frozen=True, slots=True)
class Servers:
    # A small number for each, which fits beside a score where Discord's id would not.
    numbers: dict[int, int] = field(default_factory=dict)
    # When Ringo was first found missing from each of those that it has left.
    left_at: dict[int, float] = field(default_factory=dict)
    channel_domains: dict[int, str] = field(default_factory=dict)


def read(db: Connection) -> Servers:
    rows = db.bulk("id, number, left_at", "servers WHERE id")
    return Servers(
        {server: number for server, number, _ in rows},
        {server: left_at for server, _, left_at in rows if left_at},
        {row[0]: row[1] for row in db.bulk("channel, domain", "channels")},
    )


def enter(db: Connection, server: int) -> None:
    db.run("INSERT OR IGNORE INTO servers (id) VALUES (?)", server)


def set_left(db: Connection, servers: Iterable[int], when: float | None) -> None:
    db.run(
        "UPDATE servers SET left_at = ? WHERE id IN (SELECT value FROM json_each(?))",
        when,
        as_json(servers),
    )


def clear(db: Connection, server: int) -> None:
    """Its members keep their ratings, and its number is not given out again."""
    for table in (*_OF_A_SERVER.split(), "recommendations"):
        db.run(f"DELETE FROM {table} WHERE server = ?", server)
    number = db.value(
        "UPDATE servers SET id = NULL, left_at = NULL WHERE id = ? RETURNING number", server
    )
    kept = db.column("DELETE FROM kept_names WHERE server = ? RETURNING item", number)
    additions.delete_abandoned(db, kept)


def set_domain(db: Connection, actor: Actor, channel: int, domain: str) -> None:
    db.run("REPLACE INTO channels VALUES (?, ?, ?)", channel, actor.server, domain)
    record(db, actor, "set domain", detail=domain)


def set_news(db: Connection, actor: Actor, text: str) -> None:
    db.run("DELETE FROM news WHERE server = ?", actor.server)
    if text:
        db.run(
            "INSERT INTO news VALUES (?, ?, ?, ?)", actor.server, actor.moderator, text, actor.now
        )
    record(db, actor, "set news" if text else "clear news")


def news_since(db: Connection, servers: Iterable[int], since: float) -> list[tuple[int, str]]:
    rows = db.rows(
        """SELECT server, text FROM news
           WHERE written_at > ? AND server IN (SELECT value FROM json_each(?))""",
        since,
        as_json(servers),
    )
    return [(server, text) for server, text in rows]
