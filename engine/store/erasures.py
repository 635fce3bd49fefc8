"""Deleting a member, a slice at a time, and then clearing the file's spare space of them."""

from engine.store import additions, history, items, plays, sanctions
from engine.store.connection import LOCK_PATIENCE, Connection, as_json
from engine.store.withdrawals import note_erasure

# While deleted rows may still lie in the file's unused space: since when.
_NEEDS_SCRUB = "needs scrub"


def begin(db: Connection, member: int, now: float) -> bool:
    """Cut the member off from their account, which is final. False if there is no such member."""
    if ticket := db.value("SELECT ticket FROM members WHERE id = ? AND account > 0", member):
        note_erasure(db, ticket)
        _detach(db, member, now)
    return bool(ticket)


def go_on(db: Connection, member: int, count: int, now: float) -> bool:
    """Delete up to `count` of a detached member's rows. False once all have gone."""
    if added := additions.some_of(db, member, count):
        additions.withdraw(db, member, added)
    elif versions := db.numbers(
        "id", "(SELECT id FROM history WHERE member = ? LIMIT ?)", member, count
    ):
        additions.delete_abandoned(db, history.delete(db, versions, erasing=True))
    else:
        used = items.used_by(db, member)
        db.run("DELETE FROM members WHERE id = ?", member)
        additions.delete_abandoned(db, used)
        note_scrub_needed(db, now)
        return False
    return True


def unfinished(db: Connection) -> list[int]:
    return db.column("SELECT id FROM members WHERE account < 0")


def repeat(db: Connection, tickets: list[str], now: float) -> None:
    """Erase these members from a database that has been restored."""
    for member in db.column(
        "SELECT id FROM members WHERE ticket IN (SELECT value FROM json_each(?))", as_json(tickets)
    ):
        _detach(db, member, now)
        while go_on(db, member, 10_000, now):
            pass


def note_scrub_needed(db: Connection, now: float) -> None:
    db.set_fact(_NEEDS_SCRUB, db.fact(_NEEDS_SCRUB) or now)


def needs_scrub_since(db: Connection) -> float:
    return float(db.fact(_NEEDS_SCRUB) or 0)


def scrub(db: Connection, *, rewrite: bool) -> bool:
    """Deleted rows are zeroed, but a page that was once split may hold an older copy.

    Returns whether the write-ahead log could be emptied too, which a long read prevents.
    """
    if rewrite:
        db.run("VACUUM")
    db.run("PRAGMA busy_timeout = 200")
    try:
        emptied = not db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        db.run(f"PRAGMA busy_timeout = {LOCK_PATIENCE * 1000}")
    if rewrite and emptied:
        db.set_fact(_NEEDS_SCRUB, 0)
    return emptied


def _detach(db: Connection, member: int, now: float) -> None:
    sanctions.outlive_member(db, member)
    db.run(
        """UPDATE posts SET erased_at = ?
           WHERE message IN (SELECT message FROM reactions WHERE member = ?)""",
        now,
        member,
    )
    db.run(
        "DELETE FROM posts WHERE channel = (SELECT dm_channel FROM members WHERE id = ?)", member
    )
    db.run("DELETE FROM subscriptions WHERE member = ?", member)
    plays.forget(db, member)
    db.run("UPDATE members SET account = -id, dm_channel = NULL WHERE id = ?", member)
