import shutil
import sqlite3
from contextlib import closing

import pytest

from engine.errors import RingoError
from engine.service.ringo import Ringo
from engine.store.maintenance import inspection
from engine.store.maintenance import restore as restoring
from engine.store.maintenance.backups import back_up
from engine.store.maintenance.folder import occupy
from engine.store.maintenance.inspection import census
from engine.store.maintenance.restore import restore
from tests.engine.installation import Installation, installed
from tests.engine.store import damage

WORDS = "words that only the second member wrote"


@pytest.fixture
async def backup(home, tmp_path):
    await home.rate(1, "Prince", 6)
    item = await home.rate(2, "Prince", 3)
    await home.ringo.reviews.write(await home.viewer(2), item, WORDS)
    back_up(home.database, tmp_path / "copy.db")
    return tmp_path / "copy.db"


async def test_a_running_service_goes_back_and_can_go_forward_again(home, backup):
    await home.rate(1, "Prince", 1)
    await home.rate(3, "Madonna", 5)
    assert await home.scores(1) == {"Prince": 1}
    before = backup.read_bytes()
    kept = restore(home.database, backup, 0)
    assert (await home.scores(1), await home.scores(3)) == ({"Prince": 6}, {})
    assert backup.read_bytes() == before
    assert home.column("PRAGMA journal_mode") == ["wal"]
    restore(home.database, kept, 0)
    assert (await home.scores(1), await home.scores(3)) == ({"Prince": 1}, {"Madonna": 5})


async def test_someone_erased_does_not_come_back(home, backup):
    await home.ringo.erasure.forget(await home.viewer(2))
    restore(home.database, backup, 0)
    assert home.column("SELECT account FROM members") == [1]
    for file in home.database.parent.rglob("*.db*"):
        assert WORDS.encode() not in file.read_bytes()


async def test_nor_does_someone_erased_between_two_restores(home, backup):
    await home.rate(3, "Madonna", 5)
    newer = restore(home.database, backup, 0)
    await home.ringo.upkeep()
    await home.ringo.erasure.forget(await home.viewer(3))
    restore(home.database, newer, 0)
    assert home.column("SELECT account FROM members ORDER BY id") == [1, 2]


async def test_going_private_and_unsubscribing_are_not_undone(home, backup):
    ringo, stays, leaves = home.ringo, await home.viewer(1), await home.viewer(2)
    for viewer in (stays, leaves):
        await ringo.members.set_open(viewer, True)
        await ringo.digests.subscribe(viewer, home.music, "weekly")
    home.rows("UPDATE subscriptions SET due_at = 0")
    back_up(home.database, backup)
    await ringo.members.set_open(leaves, False)
    await ringo.digests.unsubscribe(leaves)
    assert await ringo.digests.claim()
    restore(home.database, backup, 0)
    await ringo.upkeep()
    assert [bool(ringo.members.open_in(viewer)) for viewer in (stays, leaves)] == [True, False]
    assert home.column("SELECT member FROM subscriptions") == [stays.member]
    assert await ringo.digests.claim() is None


@pytest.mark.parametrize("lost", [False, True], ids=["over the database", "with it lost"])
async def test_no_review_that_was_withdrawn_is_published_again(tmp_path, lost):
    folder, names = tmp_path / "data", ("Prince", "Queen", "Blur", "Nas")
    async with installed(folder) as home:
        author, reviews = await home.viewer(2), home.ringo.reviews
        deleted, unsigned, rewritten, kept = [await home.find(2, name) for name in names]
        for item in (deleted, unsigned, rewritten, kept):
            await reviews.write(author, item, "First words.", signed=True)
        back_up(home.database, tmp_path / "copy.db")
        await reviews.delete(author, deleted)
        await reviews.write(author, unsigned, "First words.", signed=False)
        await reviews.write(author, rewritten, "Second thoughts.", signed=True)
    if lost:
        damage.overwrite(home.database)
    restore(home.database, tmp_path / "copy.db", 0)
    async with installed(folder) as home:
        items = [await home.find(1, name) for name in names]
        shown = await home.ringo.reviews.of_each(await home.viewer(1), items, 1)
        assert [[r.signature for r in some] for some in shown] == [[], [None], [], ["Member 2"]]
        assert len(await home.ringo.reviews.own(await home.viewer(2))) == 3


async def test_ids_are_never_given_out_twice(home, backup):
    home.rows("UPDATE sqlite_sequence SET seq = 50000 WHERE name = 'items'")
    lost = await home.ringo.names.add(await home.viewer(1), home.music, "The Lost")
    restore(home.database, backup, 0)
    await home.ringo.upkeep()
    found = await home.ringo.names.add(await home.viewer(1), home.music, "The Found")
    assert found.id > lost.id > 50_000


async def test_an_older_backup_is_upgraded_on_the_way(home, backup, release_with):
    before = inspection.inspect(backup)
    release_with("CREATE TABLE newer (x);")
    restore(home.database, backup, 0)
    assert home.rows("SELECT * FROM newer") == []
    assert inspection.inspect(backup) == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [*damage.SPOILERS, (lambda f: f.write_bytes(b""), "empty"), (lambda f: f.unlink(), "no file")],
)
async def test_an_unusable_backup_changes_nothing(home, backup, spoil, cause):
    await home.rate(1, "Prince", 1)
    spoil(backup)
    with pytest.raises(RingoError, match=cause):
        restore(home.database, backup, 0)
    assert await home.scores(1) == {"Prince": 1}


async def test_a_locked_database_is_not_waited_on_for_ever(home, backup, monkeypatch):
    monkeypatch.setattr(restoring, "LOCK_PATIENCE", 0.05)
    with closing(sqlite3.connect(home.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(RingoError, match="locked"):
            restore(home.database, backup, 0)


async def test_a_new_machine_starts_from_a_backup(backup, tmp_path):
    assert restore(tmp_path / "new" / "ringo.db", backup, 0) is None
    async with await Ringo.open(tmp_path / "new") as ringo:
        assert await Installation(ringo).scores(2) == {"Prince": 3}


@pytest.mark.parametrize("spoil", [damage.overwrite, damage.truncate, damage.scribble])
async def test_a_damaged_database_is_set_aside_once_the_bot_is_stopped(backup, tmp_path, spoil):
    (tmp_path / "hurt").mkdir()
    spoil(database := shutil.copy(backup, tmp_path / "hurt" / "ringo.db"))
    remains = database.read_bytes()
    with occupy(database.parent), pytest.raises(RingoError, match="stop it first"):
        restore(database, backup, 0)
    kept = restore(database, backup, 0)
    assert (kept.read_bytes(), census(database)[2]) == (remains, 2)


async def test_a_newer_releases_database_is_not_replaced(home, backup):
    damage.postdate(home.database)
    with pytest.raises(RingoError, match="newer Ringo"):
        restore(home.database, backup, 0)
