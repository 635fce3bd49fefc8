import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from engine.errors import RingoError
from engine.store import connection
from engine.store.connection import Connection, StoreTrouble
from engine.store.database import Database


@pytest.fixture
async def db(tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_PATIENCE", 0.05)
    async with await Database.open(tmp_path / "ringo.db") as db:
        yield db


def put(db, name, value=1):
    """Those that are started before the next `await` share a commit."""
    return asyncio.create_task(db.write(Connection.set_fact, name, value))


async def facts(db):
    return dict(await db.read(Connection.rows, "SELECT * FROM facts WHERE name != 'secret'"))


async def test_one_bad_write_fails_alone_and_wholly(db):
    def orphan(db):
        db.set_fact("half done", 1)
        db.run("INSERT INTO memberships (member, server) VALUES (404, 1)")

    tasks = [put(db, "a"), asyncio.create_task(db.write(orphan)), put(db, "b", 2), put(db, "a", 3)]
    first, bad, *rest = await asyncio.gather(*tasks, return_exceptions=True)
    assert isinstance(bad, RingoError)
    assert [first, *rest] == [None] * 3
    assert await facts(db) == {"a": 3, "b": 2}


@pytest.mark.parametrize("turns", range(6))
async def test_a_cancelled_write_does_not_take_the_others_with_it(db, turns):
    first, *others = (put(db, name) for name in "abc")
    for _ in range(turns):
        await asyncio.sleep(0)
    first.cancel()
    await asyncio.gather(*others)
    assert {"b", "c"} <= (await facts(db)).keys()


async def test_memory_hears_of_a_commit_whose_writer_was_cancelled(db):
    heard = []
    db.on_commit = heard.append
    write = asyncio.create_task(
        db.write(Connection.run, "INSERT INTO members (account) VALUES (5)")
    )
    await asyncio.sleep(0)
    write.cancel()
    await put(db, "later")
    assert [member.account for changes in heard for member in changes.members.values()] == [5]


async def test_memory_hears_nothing_of_a_write_that_failed(db):
    def fail(db):
        db.run("INSERT INTO members (account) VALUES (5)")
        raise RingoError("No.")

    heard = []
    db.on_commit = heard.append
    with pytest.raises(RingoError):
        await db.write(fail)
    assert [changes.members for changes in heard] == [{}]


async def test_every_write_that_meets_a_lock_is_told(db):
    with closing(sqlite3.connect(db.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        for task in (put(db, "a"), put(db, "b")):
            with pytest.raises(StoreTrouble, match="locked"):
                await task
    await put(db, "c")
    assert await facts(db) == {"c": 1}


async def test_a_commit_that_outgrows_the_disk_is_undone(db):
    await db.between_writes(Connection.run, "PRAGMA max_page_count = 1")
    for task in (put(db, "small"), put(db, "large", bytes(1_000_000))):
        with pytest.raises(StoreTrouble, match="disk is full"):
            await task
    assert await facts(db) == {}


async def test_a_long_read_keeps_to_its_moment(db):
    begun, written = threading.Event(), threading.Event()

    def read_twice(db):
        first = db.fact("a")
        begun.set()
        written.wait()
        return first, db.fact("a")

    await put(db, "a", 1)
    reading = asyncio.create_task(db.read_long(read_twice))
    await asyncio.to_thread(begun.wait)
    await put(db, "a", 2)
    written.set()
    assert (await reading, await facts(db)) == ((1, 1), {"a": 2})


async def test_writes_wait_for_the_drive_itself(db):
    asked = [
        await db.between_writes(Connection.value, f"PRAGMA {p}")
        for p in ("synchronous", "fullfsync")
    ]
    assert asked == [2, 1]


async def test_rows_share_a_call_and_a_bad_one_fails_alone(db):
    calls = []

    def divide(db, rows):
        calls.append(rows)
        for row in rows:
            db.set_fact(f"row {row}", row)
        return [6 // row for row in rows]

    def write(*rows):
        writes = (db.write_with_others(divide, row) for row in rows)
        return asyncio.gather(*writes, return_exceptions=True)

    assert await write(1, 2) == [6, 3]
    assert calls == [[1, 2]]
    first, bad, last = await write(3, 0, 6)
    assert (first, type(bad), last) == (2, ZeroDivisionError, 1)
    assert await facts(db) == {f"row {row}": row for row in (1, 2, 3, 6)}
