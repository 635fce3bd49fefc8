"""Each server's feed: its channel, its place in the history, and when it next posts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.errors import RingoError
from engine.periods import HOUR, WEEK, next_weekly
from engine.store.actions import Actor, record
from engine.store.connection import Connection, as_json


class Feed(NamedTuple):
    server: int
    channel: int
    # The last version that has had its chance.
    seen: int
    due_at: float
    recap_at: float


class Mention(NamedTuple):
    member: int
    item: int
    review: bool


_FEEDS = "SELECT server, channel, seen, due_at, recap_at FROM feeds"


def start(db: Connection, actor: Actor, channel: int) -> tuple[int | None, Feed]:
    """Begin with what is said from now on, or move the feed. Also returns where it was."""
    old = db.value("SELECT channel FROM feeds WHERE server = ?", actor.server)
    [row] = db.rows(
        """INSERT INTO feeds VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET channel = ?2
           RETURNING *""",
        *(actor.server, channel, db.last_id("history"), actor.now, actor.now + WEEK),
    )
    if old != channel:
        record(db, actor, "move feed" if old else "start feed")
    return old, Feed._make(row)


def stop(db: Connection, actor: Actor) -> None:
    if not db.run("DELETE FROM feeds WHERE server = ?", actor.server):
        raise RingoError("This server has no feed.")
    record(db, actor, "stop feed")


def discard(db: Connection, feed: Feed) -> None:
    db.run("DELETE FROM feeds WHERE server = ? AND channel = ?", feed.server, feed.channel)


def due(db: Connection, now: float) -> list[Feed]:
    """One that was booked while the clock ran far ahead is due too."""
    rows = db.rows(
        f"""{_FEEDS} WHERE (due_at <= ?1 OR due_at > ?1 + {HOUR})
            AND server NOT IN (SELECT id FROM servers WHERE left_at) ORDER BY due_at""",
        now,
    )
    return list(map(Feed._make, rows))


def mentioned(db: Connection, feed: Feed, members: Iterable[int]) -> set[Mention]:
    """What the feed has posted before, of the entries that these members have since spoken of."""
    rows = db.bulk(
        "told.member, told.item, review",
        """json_each(?) AS chosen CROSS JOIN history INDEXED BY history_by_member
           ON history.member = chosen.value AND upload IS NULL AND history.id > ?
           CROSS JOIN feed_mentions AS told
           ON (told.member, told.item, told.server) = (history.member, history.item, ?)""",
        *(as_json(members), feed.seen, feed.server),
    )
    return set(map(Mention._make, rows))


def book(db: Connection, feed: Feed, mentions: Sequence[Mention] = ()) -> bool:
    """False if the feed has been stopped or moved meanwhile."""
    if not db.run(
        "UPDATE feeds SET seen = ?3, due_at = ?4, recap_at = ?5 WHERE (server, channel) = (?1, ?2)",
        *feed,
    ):
        return False
    db.executemany(
        "INSERT OR IGNORE INTO feed_mentions VALUES (?, ?, ?, ?)",
        [(feed.server, *one) for one in mentions],
    )
    return True


def unbook(db: Connection, feed: Feed, mentions: Sequence[Mention]) -> None:
    """Put the feed back as it was before a post that failed."""
    book(db, feed)
    db.executemany(
        "DELETE FROM feed_mentions WHERE (server, member, item, review) = (?, ?, ?, ?)",
        [(feed.server, *one) for one in mentions],
    )


def skip_to_present(db: Connection, now: float) -> None:
    """A restored database must not post again what was posted after its backup was made."""
    for feed in map(Feed._make, db.rows(_FEEDS)):
        recap_at = next_weekly(feed.recap_at, now)
        book(db, feed._replace(seen=db.last_id("history"), recap_at=recap_at))
