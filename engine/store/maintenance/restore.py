"""Putting a backup in the database's place, without undoing anyone's wish for privacy."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import RingoError
from engine.store import erasures, feeds, history, plays, recommendations, reviews, withdrawals
from engine.store.connection import LOCK_PATIENCE, Connection, connect, explained
from engine.store.history import Kind, Said, Source
from engine.store.maintenance.backups import copy_database, keep_copy, new_backup
from engine.store.maintenance.folder import make_private, occupy
from engine.store.maintenance.inspection import Damaged, inspect
from engine.store.maintenance.migrate import migrate
from engine.store.withdrawals import Withdrawal, Withdrawn

# Old buttons carry ids, which must never be given out again. This gap also covers those that
# were given out during the restore, or by a database that can no longer be read.
ID_GAP = 10_000


@explained()
def restore(database: Path, backup: Path, now: float) -> Path | None:
    """Returns where the database that was replaced has been kept, if there was one."""
    _check(backup)
    make_private(database)
    # Among the backups, so that it expires even if this process is killed.
    staging = new_backup(database, "restoring").parent
    with TemporaryDirectory(prefix="partial-", dir=staging) as scratch:
        staged = Path(scratch, database.name)
        try:
            copy_database(backup, staged)
        except Damaged as damage:
            raise _unusable(backup, damage) from damage
        try:
            kept = keep_copy(database, "before-restore") if inspect(database) else None
        except Damaged:
            with occupy(database.parent):
                _bring_up_to_date(staged, database, now, readable=False)
                kept = _set_aside(database)
                _pour(staged, database)
            return kept
        _bring_up_to_date(staged, database, now, readable=bool(kept))
        _pour(staged, database)
    # Someone may have taken something back while the copy was being made ready.
    with closing(connect(database)) as db, db.transaction():
        _withdraw_again(db, database, now)
    return kept


def _check(backup: Path) -> None:
    if not backup.is_file():
        raise RingoError(f"There is no file at {backup}, so nothing was restored.")
    try:
        if not inspect(backup):
            raise RingoError(f"{backup} is empty, so nothing was restored.")
    except Damaged as damage:
        raise _unusable(backup, damage) from damage


def _unusable(backup: Path, damage: Damaged) -> RingoError:
    return RingoError(f"{backup} is not a sound backup ({damage.cause}), so nothing was restored.")


def _bring_up_to_date(staged: Path, database: Path, now: float, *, readable: bool) -> None:
    # Format 1 kept no list of withdrawn reviews, so those are found by comparing.
    unlisted = inspect(staged) == 1
    migrate(staged)
    with closing(connect(staged)) as db:
        with db.transaction():
            if readable:
                migrate(database)
                with closing(connect(database)) as present:
                    _carry_over(present, db)
                    for withdrawal in _changed_reviews(present, db) if unlisted else ():
                        _withdraw(db, withdrawal, now)
            db.run(
                """INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_master
                   WHERE sql LIKE '%AUTOINCREMENT%'
                   AND name NOT IN (SELECT name FROM sqlite_sequence)"""
            )
            db.run("UPDATE sqlite_sequence SET seq = seq + ?", ID_GAP)
            feeds.skip_to_present(db, now)
            _withdraw_again(db, database, now)
            # Which commands Discord has is not known from a backup.
            db.run("DELETE FROM facts WHERE name = 'commands'")
        db.run("VACUUM")


def _carry_over(present: Connection, db: Connection) -> None:
    """What must not go back in time: ids, tickets and unsubscribing."""
    for name, last in present.rows("SELECT name, seq FROM sqlite_sequence"):
        before = db.value("DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq", name)
        db.run("INSERT INTO sqlite_sequence VALUES (?, ?)", name, max(last, before or 0))
    members = present.rows("SELECT id, account, ticket FROM members WHERE account > 0")
    # With the ticket that they have now, a later erasure also covers the newer backups.
    db.executemany("INSERT OR IGNORE INTO members (id, account, ticket) VALUES (?, ?, ?)", members)
    db.executemany(
        "DELETE FROM subscriptions WHERE member = (SELECT id FROM members WHERE account = ?)",
        [(account,) for _, account, _ in members],
    )
    db.executemany(
        """INSERT INTO subscriptions (member, domain, days, due_at, sent_at, paused)
           SELECT id, ?, ?, ?, ?, ? FROM members WHERE account = ?""",
        present.rows(
            """SELECT domain, days, due_at, sent_at, paused, account
               FROM subscriptions JOIN members ON id = member"""
        ),
    )


def _changed_reviews(present: Connection, db: Connection) -> list[Withdrawal]:
    changed = []
    for member, ticket in db.rows("SELECT id, ticket FROM members WHERE account > 0"):
        if not present.row("SELECT 1 FROM members WHERE id = ? AND ticket = ?", member, ticket):
            continue
        for old in reviews.by_author(db, member, None):
            new = next(iter(reviews.by_author(present, member, _survivor(present, old.item))), None)
            if not (new and new.text == old.text and new.shared and new.signed >= old.signed):
                what = withdrawals.what_went(old.text, new and new.text, new and new.shared)
                changed.append(Withdrawal(ticket, what, old.item))
    return changed


def _withdraw_again(db: Connection, database: Path, now: float) -> None:
    erasures.repeat(db, withdrawals.erased_tickets(database), now)
    for withdrawal in withdrawals.missed_by(db, database):
        _withdraw(db, withdrawal, now)


def _withdraw(db: Connection, withdrawal: Withdrawal, now: float) -> None:
    ticket, what, which = withdrawal
    member = db.value("SELECT id FROM members WHERE ticket = ? AND account > 0", ticket)
    if what == Withdrawn.OPENNESS:
        db.run("UPDATE memberships SET open = 0 WHERE member = ? AND server = ?", member, which)
    elif what == Withdrawn.LINK:
        plays.forget(db, member)
    elif what == Withdrawn.TAKING:
        db.run("UPDATE members SET takes_recommendations = 0 WHERE id = ?", member)
    elif sql := recommendations.TAKING_BACK.get(what):
        db.rows(sql, member, which)
    else:
        _withdraw_review(db, member, what, which, now)


def _withdraw_review(db: Connection, member: int, what: str, item: int, now: float) -> None:
    for review in reviews.by_author(db, member, _survivor(db, item)):
        # Words that were rewritten come back for their author's eyes alone.
        shared = what == Withdrawn.SIGNATURE
        if review.shared and (review.signed or not shared):
            said = Said(
                review.item, None if what == Withdrawn.REVIEW else review.text, shared=shared
            )
            history.record(db, Source(member, now), Kind.REVIEW, [said])


def _survivor(db: Connection, item: int) -> int:
    return int(db.value("SELECT merged_into FROM items WHERE id = ?", item) or item)


def _set_aside(damaged: Path) -> Path:
    aside = new_backup(damaged, "damaged")
    for suffix in ("-shm", "-wal", ""):
        if (part := Path(f"{damaged}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    make_private(damaged)
    return aside


def _pour(staged: Path, database: Path) -> None:
    """One transaction on the live file, so a running bot sees all of it or none."""

    def give_up_if_locked(status: int, *_: int) -> None:
        if status == sqlite3.SQLITE_BUSY:
            raise sqlite3.OperationalError("another program has locked it")

    try:
        with (
            closing(sqlite3.connect(staged)) as source,
            closing(sqlite3.connect(database, timeout=LOCK_PATIENCE)) as target,
        ):
            source.backup(target, progress=give_up_if_locked)
    except sqlite3.Error as error:
        raise RingoError(f"{database} could not be replaced ({error}).") from error
