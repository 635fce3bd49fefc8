import asyncio
import sqlite3
from contextlib import closing

import pytest

from engine.errors import RingoError
from engine.store import database
from engine.store.database import Database, StoreTrouble


@pytest.fixture
async def db(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_PATIENCE", 0.05)
    async with await Database.open(tmp_path / "ringo.db") as db:
        yield db


async def queued(db, *writes):
    """Start the writes while the writer is busy, so that they share a commit."""
    async with db.at_rest():
        tasks = [asyncio.create_task(write) for write in writes]
        await asyncio.sleep(0)
    return tasks


async def facts(db):
    return dict(await db.rows("SELECT * FROM facts"))


async def test_one_bad_write_fails_alone(db):
    orphan = db.write("INSERT INTO memberships VALUES (404, 1)")
    tasks = await queued(db, db.set_fact("a", 1), orphan, db.set_fact("b", 2), db.set_fact("a", 3))
    first, bad, *rest = await asyncio.gather(*tasks, return_exceptions=True)
    assert isinstance(bad, RingoError)
    assert [first, *rest] == [None] * 3
    assert await facts(db) == {"a": 3, "b": 2}


@pytest.mark.parametrize("turns", range(6))
async def test_a_cancelled_write_does_not_take_the_others_with_it(db, turns):
    first, *others = await queued(db, *(db.set_fact(name, 1) for name in "abc"))
    for _ in range(turns):
        await asyncio.sleep(0)
    first.cancel()
    await asyncio.gather(*others)
    assert {"b", "c"} <= (await facts(db)).keys()


async def test_every_write_that_meets_a_lock_is_told(db):
    with closing(sqlite3.connect(db.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        for task in await queued(db, db.set_fact("a", 1), db.set_fact("b", 1)):
            with pytest.raises(StoreTrouble, match="locked"):
                await task
    await db.set_fact("c", 1)
    assert await facts(db) == {"c": 1}


async def test_a_transaction_that_outgrows_the_disk_is_undone(db):
    async with db.at_rest() as writer:
        await writer.run("PRAGMA max_page_count = 1")
    with pytest.raises(StoreTrouble, match="disk is full"):
        async with db.transaction() as tx:
            await tx.set_fact("small", 1)
            await tx.set_fact("large", bytes(1_000_000))
    assert await facts(db) == {}


async def test_a_snapshot_keeps_to_its_moment(db):
    await db.set_fact("a", 1)
    async with db.snapshot() as snapshot:
        assert await snapshot.fact("a") == 1
        await db.set_fact("a", 2)
        assert (await snapshot.fact("a"), await db.fact("a")) == (1, 2)
