import asyncio

import pytest

from engine.errors import RingoError
from engine.store.connection import Connection
from engine.store.database import Database
from engine.store.maintenance import inspection
from tests.engine.store.conftest import PRESENT
from tests.engine.store.damage import SPOILERS


@pytest.fixture
async def path(tmp_path):
    async with await Database.open(tmp_path / "ringo.db") as db:
        await db.write(Connection.set_fact, "kept", 1)
    return db.path


async def test_a_backup_precedes_an_upgrade(path, release_with):
    release_with("CREATE TABLE a (x) -- no semicolon", "CREATE TABLE b (x);")
    async with await Database.open(path) as db:
        assert await db.read(Connection.rows, "SELECT * FROM a, b") == []
        assert await db.read(Connection.fact, "kept") == 1
    [backup] = (path.parent / "backups").iterdir()
    assert (inspection.inspect(backup), inspection.inspect(path)) == (PRESENT, PRESENT + 2)


async def test_a_failed_upgrade_leaves_nothing_of_itself(path, release_with):
    before = path.read_bytes()
    release_with("DELETE FROM facts;", "CREATE TABLE a (x); DROP TABLE missing;")
    with pytest.raises(RingoError, match="could not be upgraded"):
        await Database.open(path)
    assert path.read_bytes() == before


async def test_no_upgrade_goes_ahead_without_its_backup(path, release_with):
    (path.parent / "backups").touch()
    release_with("CREATE TABLE a (x);")
    with pytest.raises(RingoError, match="cannot write"):
        await Database.open(path)
    assert inspection.inspect(path) == PRESENT


@pytest.mark.parametrize(("spoil", "cause"), SPOILERS)
async def test_an_unusable_file_is_refused_and_left_untouched(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(RingoError, match=cause):
        await Database.open(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("attempt", range(4))
async def test_commands_started_together_share_one_new_database(tmp_path, attempt):
    for db in await asyncio.gather(*(Database.open(tmp_path / "ringo.db") for _ in range(4))):
        async with db:
            assert await db.read(Connection.value, "PRAGMA user_version") == PRESENT


async def test_an_old_sqlite_is_refused_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(RingoError, match=r"needs SQLite 3\.35"):
        await Database.open(tmp_path / "ringo.db")
    assert not list(tmp_path.iterdir())


async def test_the_files_are_for_their_owner_alone(path):
    path.chmod(0o644)
    async with await Database.open(path) as db:
        await db.write(Connection.set_fact, "written", 1)
        assert {file.stat().st_mode & 0o777 for file in path.parent.iterdir()} == {0o600}
