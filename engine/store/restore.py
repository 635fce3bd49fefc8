"""Putting a backup in the database's place, without undoing anyone's wish for privacy."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import RingoError
from engine.store.backups import copy_database, keep_copy, new_backup
from engine.store.database import LOCK_PATIENCE, Database, Transaction, as_json
from engine.store.erasures import erase, erased_tickets
from engine.store.folder import make_private, occupy
from engine.store.inspection import Damaged, inspect

# Old buttons carry ids, which must never be given out again. This gap also covers those that
# were given out during the restore, or by a database that can no longer be read.
ID_GAP = 10_000


async def restore(database: Path, backup: Path, now: float) -> Path | None:
    """Returns where the database that was replaced has been kept, if there was one."""
    _check(backup)
    make_private(database)
    # Among the backups, so that it expires even if this process is killed.
    staging = new_backup(database, "restoring").parent
    with TemporaryDirectory(prefix="partial-", dir=staging) as scratch:
        staged = Path(scratch, database.name)
        try:
            await asyncio.to_thread(copy_database, backup, staged)
        except Damaged as damage:
            raise _unusable(backup, damage) from damage
        try:
            kept = keep_copy(database, "before-restore") if inspect(database) else None
        except Damaged:
            with occupy(database.parent):
                await _bring_up_to_date(staged, None, erased_tickets(database), now)
                kept = _set_aside(database)
                _pour(staged, database)
            return kept
        await _bring_up_to_date(staged, kept and database, erased_tickets(database), now)
        await asyncio.to_thread(_pour, staged, database)
    # Someone may have been erased while the copy was being made ready.
    async with await Database.open(database) as db, db.transaction() as tx:
        await _erase_again(tx, erased_tickets(database), now)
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


async def _bring_up_to_date(
    staged: Path, live: Path | None, tickets: list[str], now: float
) -> None:
    async with await Database.open(staged) as db:
        async with db.transaction() as tx:
            if live:
                async with await Database.open(live) as present:
                    await _carry_over(present, tx)
            await _erase_again(tx, tickets, now)
            await tx.run(
                """INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_master
                   WHERE sql LIKE '%AUTOINCREMENT%'
                   AND name NOT IN (SELECT name FROM sqlite_sequence)"""
            )
            await tx.run("UPDATE sqlite_sequence SET seq = seq + ?", ID_GAP)
            # Which commands Discord has is not known from a backup.
            await tx.run("DELETE FROM facts WHERE name = 'commands'")
        async with db.at_rest() as writer:
            await writer.run("VACUUM")


async def _carry_over(present: Database, tx: Transaction) -> None:
    """What must not go back in time: ids, tickets, going invisible and unsubscribing."""
    for name, last in await present.rows("SELECT name, seq FROM sqlite_sequence"):
        before = await tx.value("DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq", name)
        await tx.run("INSERT INTO sqlite_sequence VALUES (?, ?)", name, max(last, before or 0))
    members = await present.rows("SELECT id, account, ticket FROM members WHERE account > 0")
    # With the ticket that they have now, a later erasure also covers the newer backups.
    await tx.run_many(
        "INSERT OR IGNORE INTO members (id, account, ticket) VALUES (?, ?, ?)", members
    )
    await tx.run_many(
        "UPDATE members SET visible = 0 WHERE account = ?",
        await present.rows("SELECT account FROM members WHERE account > 0 AND NOT visible"),
    )
    await tx.run_many(
        "DELETE FROM subscriptions WHERE member = (SELECT id FROM members WHERE account = ?)",
        [(account,) for _, account, _ in members],
    )
    await tx.run_many(
        """INSERT INTO subscriptions (member, domain, days, due_at, sent_at, paused)
           SELECT id, ?, ?, ?, ?, ? FROM members WHERE account = ?""",
        await present.rows(
            """SELECT domain, days, due_at, sent_at, paused, account
               FROM subscriptions JOIN members ON id = member"""
        ),
    )


async def _erase_again(tx: Transaction, tickets: list[str], now: float) -> None:
    for member in await tx.column(
        "SELECT id FROM members WHERE ticket IN (SELECT value FROM json_each(?))", as_json(tickets)
    ):
        await erase(tx, member, now)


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
