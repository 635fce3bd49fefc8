import os
import time
from contextlib import closing

import pytest

from engine.errors import RingoError
from engine.periods import DAY
from engine.store.connection import connect
from engine.store.database import Database
from engine.store.maintenance.backups import (
    DAILY_KEPT,
    back_up,
    backup_folder,
    keep_copy,
    tend_backups,
)
from engine.store.maintenance.inspection import Damaged, census
from tests.engine.store import damage


def age(path, days):
    then = path.stat().st_mtime - days * DAY
    os.utime(path, (then, then))


async def test_a_backup_holds_what_is_committed_and_replaces_an_earlier_one(home, tmp_path):
    target = tmp_path / "it's a copy?.db"
    back_up(home.database, target)
    await home.rate(1, "Prince", 6)
    with closing(connect(home.database)) as db, db.transaction():
        db.run("DELETE FROM ratings")
        back_up(home.database, target)
    assert census(target)[2] == 1
    assert target.stat().st_mode & 0o777 == 0o600
    assert {path.name for path in tmp_path.iterdir()} == {"data", target.name}


async def test_a_backup_never_replaces_anything_else(home, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "link.db").symlink_to(home.database)
    await (await Database.open(tmp_path / "other" / "ringo.db")).close()
    own = ("data/ringo.db", "data/ringo.db-wal", "data/erasures.txt")
    for name in (*own, "notes.txt", "link.db", "other", "other/ringo.db", "missing/copy.db"):
        with pytest.raises(RingoError, match=r"choose another|No such file"):
            back_up(home.database, tmp_path / name)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_there_is_no_backup_of_nothing(tmp_path):
    with pytest.raises(RingoError, match="no database"):
        back_up(tmp_path / "data" / "ringo.db", tmp_path / "copy.db")
    assert not list(tmp_path.iterdir())


async def test_one_is_made_a_day_and_the_oldest_make_way(home):
    made = []
    for _ in range(DAILY_KEPT + 2):
        made.append(tend_backups(home.database, time.time()))
        assert tend_backups(home.database, time.time()) is None
        for backup in backup_folder(home.database).iterdir():
            age(backup, 1)
    left = list(backup_folder(home.database).iterdir())
    assert all(made)
    assert sorted(round((time.time() - f.stat().st_mtime) / DAY) for f in left) == [*range(1, 8)]


async def test_every_kind_of_backup_expires_within_thirty_days(home):
    young = keep_copy(home.database, "before-restore")
    abandoned = young.with_name("partial-x") / "ringo.db"
    abandoned.parent.mkdir()
    abandoned.touch()
    for path, days in ((young, 20), (abandoned, 2), (abandoned.parent, 2)):
        age(path, days)
    for occasion in ("daily", "format-1", "before-restore"):
        age(keep_copy(home.database, occasion), 29.9)
    today = tend_backups(home.database, time.time())
    assert set(young.parent.iterdir()) == {young, today}


async def test_a_copy_that_fails_its_check_is_not_kept(home):
    item = await home.rate(1, "Madonna", 6)
    await home.ringo.reviews.write(await home.viewer(1), item, "Still fresh.")
    age(good := tend_backups(home.database, time.time()), 2)
    # The index no longer matches its table, though every page reads well.
    damage.run(
        home.database,
        """PRAGMA writable_schema = ON;
           UPDATE sqlite_master SET sql = replace(sql, '(item)', '(member)')
           WHERE name = 'reviews_by_item'""",
    )
    with pytest.raises(Damaged, match=r"ringo\.db is damaged"):
        tend_backups(home.database, time.time())
    assert list(good.parent.iterdir()) == [good]


async def test_a_long_backup_can_be_given_up(home):
    home.rows("INSERT INTO facts SELECT a.id || ' ' || b.id, 0 FROM items a, items b LIMIT 200000")
    with pytest.raises(RingoError, match="interrupted"):
        tend_backups(home.database, time.time(), lambda: True)
    assert not list(backup_folder(home.database).iterdir())
