"""Brings a database's schema up to date, wholly or not at all."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from importlib import import_module
from importlib.resources.abc import Traversable
from pathlib import Path

from engine.errors import RingoError
from engine.store.connection import Connection, connect, explained
from engine.store.maintenance.backups import keep_copy
from engine.store.maintenance.folder import make_private, preparing
from engine.store.maintenance.inspection import (
    APPLICATION_ID,
    check_sqlite,
    inspect,
    migrations,
    version_of,
)

log = logging.getLogger(__name__)

# Reading every page of a larger file would delay the start; backups and the doctor check those.
CHECKED_AT_START = 50_000_000


def migrate(path: Path) -> None:
    check_sqlite()
    # SQLite gives its log files the database's own permissions.
    make_private(path)
    # SQLite does not wait its turn to change the journal's mode, so two new commands would clash.
    with preparing(path):
        version = inspect(path, thorough=path.stat().st_size < CHECKED_AT_START)
        due = [migration for migration in migrations() if version_of(migration) > version]
        if due and version:
            kept = keep_copy(path, f"format-{version}")
            log.info("Upgrading the database; it is kept as %s", kept)
        with closing(connect(path)) as db:
            if due:
                _upgrade(db, due)
            with explained():
                db.run("PRAGMA journal_mode = WAL")


def _upgrade(db: Connection, due: list[Traversable]) -> None:
    # Rebuilding a table would otherwise delete the rows that refer to it.
    db.run("PRAGMA foreign_keys = OFF")
    try:
        with db.transaction():
            for migration in due:
                if migration.name.endswith(".py"):
                    import_module(f"engine.store.migrations.{migration.name[:-3]}").run(db)
                else:
                    for statement in _statements(migration.read_text("utf-8")):
                        db.run(statement)
            db.run(f"PRAGMA application_id = {APPLICATION_ID}")
            db.run(f"PRAGMA user_version = {version_of(due[-1])}")
    except sqlite3.Error as error:
        raise RingoError(f"{db.path} could not be upgraded ({error}); it is as it was.") from error


def _statements(script: str) -> Iterator[str]:
    """One at a time, since `executescript` would commit the transaction first."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
