"""Checks that a file is a database this release can use, and brings its schema up to date."""

import sqlite3
import time
from contextlib import closing
from importlib import resources
from pathlib import Path

from engine.errors import RingoError
from engine.store.backups import backup_folder, copy_database, read_only

APPLICATION_ID = int.from_bytes(b"RNGO")
# Reading every page of a larger file would delay the start; backups and the doctor check those.
CHECKED_AT_START = 100_000_000


def migrations() -> list[str]:
    """The scripts in order; a file's format version is the number that it has had."""
    folder = resources.files("engine.store").joinpath("migrations")
    return [f.read_text("utf-8") for f in sorted(folder.iterdir(), key=lambda f: f.name)]


def inspect(path: Path, *, thorough: bool) -> int:
    """The file's format version, found without writing to it."""
    try:
        with read_only(path) as db:
            (owner,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            (tables,) = db.execute("SELECT count(*) FROM sqlite_master").fetchone()
            if thorough and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("its pages are inconsistent")
    except sqlite3.OperationalError as error:
        raise RingoError(f"{path} cannot be read ({error}).") from error
    except sqlite3.DatabaseError as error:
        raise RingoError(
            f"{path} is damaged ({error}) and was left as it is; `ringo restore` loads a backup."
        ) from error
    if tables and owner != APPLICATION_ID:
        raise RingoError(f"{path} is another program's database, and was left as it is.")
    if version > len(migrations()):
        raise RingoError(f"{path} was written by a newer Ringo; upgrade Ringo to open it.")
    return int(version)


def migrate(path: Path) -> None:
    version = inspect(path, thorough=path.stat().st_size < CHECKED_AT_START)
    pending = migrations()[version:]
    if not pending:
        return
    if version:
        name = f"format-{version}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}.db"
        copy_database(path, backup_folder(path) / name)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            # Closing the connection rolls back whatever a failed script had begun.
            db.executescript(
                f"BEGIN IMMEDIATE; {''.join(pending)}"
                f"PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {version + len(pending)}; COMMIT;"
            )
        except sqlite3.Error as error:
            raise RingoError(f"{path} could not be upgraded ({error}); it is as it was.") from error
