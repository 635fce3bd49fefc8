"""Consistent copies of the database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from engine.errors import RingoError


def read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def backup_folder(database: Path) -> Path:
    folder = database.parent / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def copy_database(source: Path, target: Path) -> None:
    """Copy one moment of a database that may be in use. The target appears whole or not at all."""
    partial = target.with_name(f"{target.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with read_only(source) as db:
            db.execute("VACUUM INTO ?", (str(partial),))
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        partial.unlink(missing_ok=True)
        raise RingoError(f"The backup to {target} failed ({error}).") from error
