"""Consistent, checked copies of the database, and how long they are kept."""

import os
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import RingoError
from engine.periods import DAY
from engine.store.maintenance.folder import Unwritable
from engine.store.maintenance.inspection import Damaged, check_pages, inspect, read_only

DAILY_KEPT = 7
# The privacy notice promises thirty days, and expiry is looked for only now and then.
LONGEST_KEPT = 29 * DAY
# Those of the other files that Ringo reads from the data folder.
_OWN_SUFFIXES = (".lock", ".toml", ".txt")

# Polled during a copy, which is given up once it returns true.
Stopping = Callable[[], bool] | None


def backup_folder(database: Path) -> Path:
    return database.parent / "backups"


def new_backup(database: Path, occasion: str) -> Path:
    """An unused name in the data folder's own backups."""
    folder = backup_folder(database)
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Unwritable(folder, error.strerror) from error
    stem = f"{occasion}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}"
    while (path := folder / f"{stem}.db").exists():
        stem += "+"
    return path


def keep_copy(database: Path, occasion: str, stopping: Stopping = None) -> Path:
    copy_database(database, target := new_backup(database, occasion), stopping)
    return target


def back_up(database: Path, target: Path) -> None:
    """A copy where the operator wants it. It replaces an earlier backup, and nothing else."""
    if not (os.path.lexists(database) and inspect(database)):
        raise RingoError(f"There is no database in {database.parent} yet; check RINGO_DATA.")
    reserved = target.name.startswith(f"{database.name}-") or target.suffix in _OWN_SUFFIXES
    if reserved and target.resolve().parent == database.resolve().parent:
        raise RingoError(f"{target} is a name for Ringo's own files; choose another name.")
    if os.path.lexists(target) and not _is_backup(target):
        raise RingoError(f"{target} exists and is not a Ringo backup; choose another name.")
    copy_database(database, target)


def copy_database(source: Path, target: Path, stopping: Stopping = None) -> None:
    """Copy one moment of a database that may be in use. The target appears whole or not at all."""
    try:
        with TemporaryDirectory(prefix="partial-", dir=target.parent) as scratch:
            partial = Path(scratch, target.name).absolute()
            partial.touch(mode=0o600)
            with read_only(source) as db:
                db.set_progress_handler(stopping, 1_000_000)
                # Unlike a copy of the pages, this leaves deleted rows behind.
                db.execute("VACUUM INTO ?", (str(partial),))
            with read_only(partial) as db:
                db.set_progress_handler(stopping, 1_000_000)
                check_pages(db, indexes=True)
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            partial.replace(target)
    except Damaged as damage:
        raise Damaged(source, damage.cause) from damage
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RingoError(f"The backup to {target} failed ({cause}).") from error


def daily_backups(database: Path) -> list[Path]:
    """Oldest first."""
    return sorted(backup_folder(database).glob("daily-*.db"), key=lambda f: f.stat().st_mtime)


def tend_backups(database: Path, now: float, stopping: Stopping = None) -> Path | None:
    """Delete what has expired, and make the day's backup if it is due, which is returned."""
    _expire(backup_folder(database), now)
    if any(0 <= now - backup.stat().st_mtime < DAY for backup in daily_backups(database)):
        return None
    made = keep_copy(database, "daily", stopping)
    # Only once the new one has passed its check, so that damage never pushes out a good copy.
    for old in daily_backups(database)[:-DAILY_KEPT]:
        old.unlink()
    return made


def _expire(folder: Path, now: float) -> None:
    # Ages are read first, since emptying a folder makes it look new.
    ages = {path: now - path.lstat().st_mtime for path in folder.rglob("*")}
    for path in sorted(ages, reverse=True):
        abandoned = path.relative_to(folder).parts[0].startswith("partial-")
        if ages[path] > (DAY if abandoned else LONGEST_KEPT):
            if not path.is_dir():
                path.unlink()
            elif not any(path.iterdir()):
                path.rmdir()


def _is_backup(path: Path) -> bool:
    """A database with a write-ahead log is some installation's own, not a backup."""
    try:
        inspect(path)
        with read_only(path) as db:
            return bool(db.execute("PRAGMA journal_mode").fetchone() != ("wal",))
    except RingoError:
        return False
