"""Reading and writing. A write has reached the disk by the time it returns."""

import asyncio
import json
import logging
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import aiosqlite

from engine.errors import RingoError
from engine.store.folder import make_private
from engine.store.migrate import migrate

log = logging.getLogger(__name__)

DATABASE_FILE = "ringo.db"
LOCK_PATIENCE = 20  # seconds; longer than loading a million ratings from the command line

_SET_FACT = "REPLACE INTO facts VALUES (?, ?)"
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    # A large import would otherwise leave the log that large for good.
    "journal_size_limit = 16000000",
)

Row = Sequence[Any]


class StoreTrouble(RingoError):
    """The disk or the file is in the way; the same request may work later."""


_TROUBLES = {
    sqlite3.SQLITE_BUSY: "another program has locked Ringo's database",
    sqlite3.SQLITE_FULL: "Ringo's disk is full",
    sqlite3.SQLITE_IOERR: "Ringo's disk is full or failing",
    sqlite3.SQLITE_READONLY: "Ringo may not write to its database",
    sqlite3.SQLITE_CANTOPEN: "Ringo cannot open its database",
    sqlite3.SQLITE_CORRUPT: "Ringo's database is damaged",
}


@contextmanager
def _explained() -> Iterator[None]:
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


def as_json(values: Iterable[Any]) -> str:
    """A list of any length as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps(list(values))


class Reader:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def rows(self, sql: str, *values: Any) -> list[Row]:
        with _explained():
            return list(await self._connection.execute_fetchall(sql, values))

    async def row(self, sql: str, *values: Any) -> Row | None:
        return next(iter(await self.rows(sql, *values)), None)

    async def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in await self.rows(sql, *values)]

    async def value(self, sql: str, *values: Any) -> Any:
        return next(iter(await self.column(sql, *values)), None)

    async def fact(self, name: str) -> Any:
        return await self.value("SELECT value FROM facts WHERE name = ?", name)


class Transaction(Reader):
    async def run(self, sql: str, *values: Any) -> None:
        await self.rows(sql, *values)

    async def run_many(self, sql: str, rows: Iterable[Row]) -> None:
        with _explained():
            await self._connection.executemany(sql, rows)

    async def set_fact(self, name: str, value: Any) -> None:
        await self.run(_SET_FACT, name, value)


@dataclass(slots=True, eq=False)
class _Write:
    sql: str
    values: Row
    done: bool = False
    failure: Exception | None = None


class Database(Reader):
    """One connection reads and one writes, so that a long import holds up no reader."""

    def __init__(self, path: Path, reader: aiosqlite.Connection, writer: aiosqlite.Connection):
        super().__init__(reader)
        self.path = path
        self._writer = Transaction(writer)
        self._turn = asyncio.Lock()
        self._waiting: list[_Write] = []

    @classmethod
    async def open(cls, path: Path) -> Self:
        # SQLite gives its log files the database's own permissions.
        make_private(path)
        await asyncio.to_thread(migrate, path)
        db = cls(path, await _connect(path), await _connect(path))
        try:
            for pragma in _PRAGMAS:
                await db._writer.run(f"PRAGMA {pragma}")
        except BaseException:
            await db.close()
            raise
        return db

    async def close(self) -> None:
        async with self._turn:
            await self._connection.close()
            await self._writer._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._turn, self._atomic():
            yield self._writer

    async def write(self, sql: str, *values: Any) -> None:
        """Run one statement. Writes that queue up together share one wait for the disk."""
        mine = _Write(sql, values)
        self._waiting.append(mine)
        try:
            async with self._turn:
                if not mine.done:
                    await self._commit_waiting()
        finally:
            if not mine.done:  # cancelled
                self._waiting.remove(mine)
        if mine.failure:
            raise mine.failure

    async def set_fact(self, name: str, value: Any) -> None:
        await self.write(_SET_FACT, name, value)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Reader]:
        """One moment of the data on a connection of its own, for long reads."""
        connection = await _connect(self.path)
        try:
            reader = Reader(connection)
            await reader.rows("BEGIN")
            yield reader
        finally:
            # If the read was cancelled, its query may still have seconds to run.
            await connection.interrupt()
            await connection.close()

    @asynccontextmanager
    async def at_rest(self) -> AsyncIterator[Transaction]:
        """Hold back this process's writes, with no transaction open."""
        async with self._turn:
            yield self._writer

    async def empty_log(self) -> bool:
        """Truncate the write-ahead log, unless a long read is using it. Call it at rest."""
        await self._writer.run("PRAGMA busy_timeout = 200")
        try:
            return not await self._writer.value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            await self._writer.run(f"PRAGMA busy_timeout = {LOCK_PATIENCE * 1000}")

    async def _commit_waiting(self) -> None:
        batch = list(self._waiting)
        try:
            if failure := await self._attempt(batch):
                for write in batch:
                    # Trouble with the disk is everyone's, but one bad statement is its own alone.
                    shared = isinstance(failure, StoreTrouble)
                    write.failure = failure if shared else await self._attempt([write])
                    write.done = True
        finally:
            self._waiting = [write for write in self._waiting if not write.done]

    async def _attempt(self, batch: list[_Write]) -> Exception | None:
        try:
            async with self._atomic():
                for sql, writes in groupby(batch, key=lambda write: write.sql):
                    await self._writer.run_many(sql, [write.values for write in writes])
        except Exception as error:
            return error
        for write in batch:
            write.done = True
        return None

    @asynccontextmanager
    async def _atomic(self) -> AsyncIterator[None]:
        try:
            await self._writer.run("BEGIN IMMEDIATE")
            yield
            await self._writer.run("COMMIT")
        except BaseException:
            await self._writer._connection.rollback()
            raise


async def _connect(path: Path) -> aiosqlite.Connection:
    with _explained():
        return await aiosqlite.connect(path, timeout=LOCK_PATIENCE, isolation_level=None)
