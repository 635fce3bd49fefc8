"""Public cards, and the reactions on them."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.store import history
from engine.store.connection import Connection, as_json
from engine.store.history import Kind, Said, Source


class Post(NamedTuple):
    message: int
    channel: int
    server: int | None
    item: int


def keep(db: Connection, post: Post, now: float) -> None:
    db.run(
        "INSERT INTO posts (message, channel, server, item, posted_at) VALUES (?, ?, ?, ?, ?)",
        *post,
        now,
    )


def discard(db: Connection, message: int) -> None:
    db.run("DELETE FROM posts WHERE message = ?", message)


def get(db: Connection, message: int) -> Post | None:
    row = db.row("SELECT message, channel, server, item FROM posts WHERE message = ?", message)
    return Post._make(row) if row else None


def recent(db: Connection, since: float, count: int) -> list[Post]:
    rows = db.rows(
        """SELECT message, channel, server, item FROM posts
           WHERE posted_at > ? ORDER BY message DESC LIMIT ?""",
        since,
        count,
    )
    return list(map(Post._make, rows))


def posted_in(db: Connection, server: int) -> list[int]:
    return db.column("SELECT item FROM posts WHERE server = ?", server)


def react(db: Connection, post: Post, member: int, score: int, now: float) -> None:
    if reaction := db.value(
        "INSERT OR IGNORE INTO reactions (message, member, score) VALUES (?, ?, ?) RETURNING id",
        post.message,
        member,
        score,
    ):
        source = Source(member, now, post.server, reaction=reaction)
        history.record(db, source, Kind.SCORE, [Said(post.item, score * 10)])


def unreact(db: Connection, message: int, member: int, score: int, withdraw: bool) -> None:
    reaction = db.value(
        "SELECT id FROM reactions WHERE (message, member, score) = (?, ?, ?)",
        message,
        member,
        score,
    )
    if withdraw:
        history.delete(db, db.column("SELECT id FROM history WHERE reaction = ?", reaction))
    db.run("DELETE FROM reactions WHERE id = ?", reaction)


def wipe(db: Connection, message: int, scores: Iterable[int]) -> None:
    db.run(
        "DELETE FROM reactions WHERE message = ? AND score IN (SELECT value FROM json_each(?))",
        message,
        as_json(scores),
    )


def reactions(db: Connection, message: int) -> set[tuple[int, int]]:
    """Each account with the score that it reacted with."""
    rows = db.rows(
        """SELECT account, score FROM reactions JOIN members ON members.id = member
           WHERE message = ?""",
        message,
    )
    return {(account, score) for account, score in rows}


def may_be_erased(db: Connection, message: int, account: int) -> bool:
    """Whether a reaction on this card may have been left showing by someone since erased."""
    return not db.value(
        """SELECT erased_at IS NULL OR (SELECT joined_at FROM members WHERE account = ?) < erased_at
           FROM posts WHERE message = ?""",
        account,
        message,
    )
