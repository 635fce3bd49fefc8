"""One SQLite connection, and its failures in plain words."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import RingoError

log = logging.getLogger(__name__)

DATABASE_FILE = "ringo.db"
LOCK_PATIENCE = 20  # seconds; longer than loading a million ratings from the command line

Row = Sequence[Any]

_PRAGMAS = (
    "synchronous = FULL",
    # Without it, macOS reports a write as done while it is still in the drive's cache.
    "fullfsync = ON",
    "foreign_keys = ON",
    "secure_delete = ON",
    # A large import would otherwise leave the log that large for good.
    "journal_size_limit = 16000000",
)
_TROUBLES = {
    sqlite3.SQLITE_BUSY: "another program has locked Ringo's database",
    sqlite3.SQLITE_FULL: "Ringo's disk is full",
    sqlite3.SQLITE_IOERR: "Ringo's disk is full or failing",
    sqlite3.SQLITE_READONLY: "Ringo may not write to its database",
    sqlite3.SQLITE_CANTOPEN: "Ringo cannot open its database",
    sqlite3.SQLITE_CORRUPT: "Ringo's database is damaged",
}


class StoreTrouble(RingoError):
    """The disk or the file is in the way; the same request may work later."""


class Connection(sqlite3.Connection):
    path: Path

    def run(self, sql: str, *values: Any) -> int:
        """Returns how many rows were changed."""
        return self.execute(sql, values).rowcount

    def rows(self, sql: str, *values: Any) -> list[Row]:
        return self.execute(sql, values).fetchall()

    def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def bulk(self, columns: str, source: str, *values: Any) -> list[Row]:
        """Many rows in one step. Fetched singly, each would queue for the interpreter's lock."""
        sql = f"SELECT json_group_array(json_array({columns})) FROM {source}"
        rows: list[Row] = json.loads(self.value(sql, *values))
        return rows

    def numbers(self, column: str, source: str, *values: Any) -> list[int]:
        """As `bulk`, for one column."""
        found: list[int] = json.loads(
            self.value(f"SELECT json_group_array({column}) FROM {source}", *values)
        )
        return found

    def fact(self, name: str) -> Any:
        return self.value("SELECT value FROM facts WHERE name = ?", name)

    def set_fact(self, name: str, value: Any) -> None:
        self.run("REPLACE INTO facts VALUES (?, ?)", name, value)

    def last_id(self, table: str) -> int:
        """The highest id that the table has ever given out."""
        return int(self.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self.run("BEGIN IMMEDIATE")
            yield
            self.run("COMMIT")
        except BaseException:
            self.rollback()
            raise


def connect(path: Path) -> Connection:
    with explained():
        db = sqlite3.connect(
            path,
            timeout=LOCK_PATIENCE,
            isolation_level=None,
            check_same_thread=False,
            factory=Connection,
            cached_statements=256,
        )
        db.path = path
        for pragma in _PRAGMAS:
            db.run(f"PRAGMA {pragma}")
    return db


def as_json(values: Iterable[Any]) -> str:
    """A list of any length as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps(list(values), ensure_ascii=False)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY:
            raise RingoError("That was erased a moment ago, so nothing was saved.") from error
        if (cause := _TROUBLES.get(code & 0xFF)) is None:
            raise
        log.warning("%s: %s", cause, error)
        raise StoreTrouble(f"Nothing was saved, because {cause}; try again later.") from error
