"""Runs the store's functions off the event loop. A write is on disk by the time it returns."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from engine.store import changes
from engine.store.changes import Changes
from engine.store.connection import Connection, StoreTrouble, connect, explained
from engine.store.maintenance.migrate import migrate
from engine.worker import Worker

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Row = TypeVar("Row")
Job = Callable[Concatenate[Connection, Arguments], Result]


@dataclass(slots=True, eq=False)
class _Write:
    # Takes the rows of one or more writes, and gives the result of each.
    job: Callable[[Connection, Sequence[Any]], Sequence[Any]]
    row: Any = None
    done: asyncio.Event = field(default_factory=asyncio.Event)
    result: Any = None
    failure: Exception | None = None


class Database:
    """One connection reads and one writes, each on a thread of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Hears what each commit changed, in order, before any of its writers resumes.
        self.on_commit: Callable[[Changes], None] = lambda _: None
        self.written_at = time.monotonic()
        migrate(path)
        self._reader, self._writer = connect(path), connect(path)
        changes.watch(self._writer)
        self._reading, self._writing = Worker("read"), Worker("write")
        self._waiting: list[_Write] = []
        self._committing: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, path: Path) -> Self:
        return await asyncio.to_thread(cls, path)

    async def close(self) -> None:
        if self._committing:
            await self._committing
        for thread, db in ((self._reading, self._reader), (self._writing, self._writer)):
            await _on(thread, db.close)
            thread.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def read(
        self, job: Job[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """For a read of a few milliseconds."""
        return await _on(self._reading, lambda: job(self._reader, *args, **kwargs))

    async def read_long(
        self, job: Job[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Read one moment of the data, on a connection that holds up nobody."""
        cancelled = False

        def read() -> Result:
            with closing(connect(self.path)) as db:
                db.set_progress_handler(lambda: cancelled, 5_000_000)
                db.run("BEGIN")
                return job(db, *args, **kwargs)

        try:
            return await asyncio.to_thread(_explaining, read)
        finally:
            cancelled = True

    async def write(
        self, job: Job[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """All of the job or none. Writes that queue up together share one wait for the disk."""
        return await self.write_with_others(lambda db, _: [job(db, *args, **kwargs)], None)

    async def write_with_others(
        self, job: Callable[[Connection, Sequence[Row]], Sequence[Result]], row: Row
    ) -> Result:
        """As `write`, for a job that does many rows for little more than one.

        Rows that queue up one after another share a call. If that fails, each has its own.
        """
        self._waiting.append(write := _Write(job, row))
        # A task of its own, so that memory follows a commit even if the caller is cancelled.
        self._committing = self._committing or asyncio.create_task(self._commit_waiting())
        await write.done.wait()
        if write.failure:
            raise write.failure
        result: Result = write.result
        return result

    async def write_unwatched(
        self, job: Job[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """For a change too large to mirror row by row. It counts as another program's."""

        def write() -> Result:
            with closing(connect(self.path)) as db, db.transaction():
                return job(db, *args, **kwargs)

        return await _on(self._writing, write)

    async def between_writes(
        self, job: Job[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Run a job on the writing connection, with no transaction open."""
        return await _on(self._writing, lambda: job(self._writer, *args, **kwargs))

    async def version(self) -> int:
        """A number that changes whenever another program has written."""
        return int(await self.between_writes(Connection.value, "PRAGMA data_version"))

    async def _commit_waiting(self) -> None:
        while writes := self._waiting:
            self._waiting = []
            try:
                self.on_commit(await _on(self._writing, lambda: self._commit(writes)))
            except Exception as error:
                for write in writes:
                    write.failure = error
            self.written_at = time.monotonic()
            for write in writes:
                write.done.set()
        self._committing = None

    def _commit(self, writes: list[_Write]) -> Changes:
        db = self._writer
        with db.transaction():
            for _, alike in groupby(writes, key=lambda write: write.job):
                _attempt(db, list(alike))
            return changes.collect(db)


def _attempt(db: Connection, writes: list[_Write]) -> None:
    db.run("SAVEPOINT write")
    try:
        with explained():
            results = writes[0].job(db, [write.row for write in writes])
    except StoreTrouble:
        # Trouble with the disk is everyone's, but any other failure is one write's own.
        raise
    except Exception as error:
        db.run("ROLLBACK TO write")
        if len(writes) == 1:
            writes[0].failure = error
        else:
            for write in writes:
                _attempt(db, [write])
    else:
        for write, result in zip(writes, results, strict=True):
            write.result = result
    db.run("RELEASE write")


def _on(thread: Worker, work: Callable[[], Result]) -> Awaitable[Result]:
    return thread.run(partial(_explaining, work))


def _explaining(work: Callable[[], Result]) -> Result:
    with explained():
        return work()
