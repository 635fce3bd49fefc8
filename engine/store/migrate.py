"""Brings a database's schema up to date, wholly or not at all."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from engine.errors import RingoError
from engine.store.backups import keep_copy
from engine.store.inspection import APPLICATION_ID, inspect, migrations

log = logging.getLogger(__name__)

# Reading every page of a larger file would delay the start; backups and the doctor check those.
CHECKED_AT_START = 100_000_000


def migrate(path: Path) -> None:
    version = inspect(path, thorough=path.stat().st_size < CHECKED_AT_START)
    scripts = migrations()
    if version == len(scripts):
        return
    if version:
        log.info("Upgrading the database; it is kept as %s", keep_copy(path, f"format-{version}"))
    steps = [
        "BEGIN IMMEDIATE",
        *scripts[version:],
        f"PRAGMA application_id = {APPLICATION_ID}",
        f"PRAGMA user_version = {len(scripts)}",
        "COMMIT",
    ]
    try:
        # Closing the connection rolls back whatever a failed script had begun.
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript("\n;".join(steps))
    except sqlite3.Error as error:
        # Another command, started at the same moment, may have got there first.
        if inspect(path) != len(scripts):
            raise RingoError(f"{path} could not be upgraded ({error}); it is as it was.") from error
