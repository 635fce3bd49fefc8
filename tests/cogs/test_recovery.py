"""Work that is cut short is taken back or finished, and a restore publishes nothing again."""

import asyncio

import pytest

from engine.store import erasures, imports
from engine.store.connection import StoreTrouble
from tests.bot.terminal import Terminal
from tests.cogs.test_import import OWN, bring, preview, sheet

LIBRARY = OWN + "music,Queen,,2\n" + "".join(f"music,Glass Eels,Silt {n},5\n" for n in range(5))
REPLACING = "Import, replacing 1 score given in Ringo"


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr("engine.service.transfer.imports._AT_ONCE", 2)
    monkeypatch.setattr("engine.service.erasure._ROWS_AT_ONCE", 2)


def fail_after(patch, calls, module, name):
    real, left = getattr(module, name), iter(range(calls))

    def failing(*arguments):
        if next(left, None) is None:
            raise StoreTrouble("Nothing was saved, because Ringo's disk is full.")
        return real(*arguments)

    patch.setattr(module, name, failing)


async def test_an_import_that_fails_part_way_is_taken_back(me, monkeypatch):
    await me.has_rated({"Queen": 7})
    before = await sheet(me)
    fail_after(monkeypatch, 2, imports, "save")
    assert "disk is full" in await me.press(await preview(me, LIBRARY), REPLACING)
    assert await sheet(me) == before
    assert "does not know" in await me.run("predict", name="Glass Eels")


@pytest.mark.parametrize("resume", ["restart", "pass_time"])
async def test_an_import_left_half_done_is_taken_back_later(stage, me, monkeypatch, resume):
    await me.has_rated({"Queen": 7})
    before = await sheet(me)
    with monkeypatch.context() as patch:
        fail_after(patch, 2, imports, "save")
        fail_after(patch, 0, imports, "take_back")
        await me.press(await preview(me, LIBRARY), REPLACING)
        assert await me.score("Queen") == 2
    await getattr(stage, resume)()
    assert await sheet(me) == before
    assert "1 rating" in await me.run("profile")
    assert "does not know" in await me.run("predict", name="Glass Eels")


@pytest.mark.parametrize("resume", ["restart", "pass_time"])
async def test_an_erasure_left_half_done_is_finished(stage, server, me, monkeypatch, resume):
    await bring(me, LIBRARY)
    await me.run("rate", name="Queen", review="Parting words.")
    await me.opens()
    with monkeypatch.context() as patch:
        fail_after(patch, 1, erasures, "go_on")
        answer = await me.press(await me.run("forget"), "Erase everything")
        assert stage.db.value("SELECT count(*) FROM history")
    assert "will finish deleting" in answer
    dossier = await server.member("reader").run("dossier", name="Queen")
    assert not any(trace in dossier for trace in ("Parting words", "from 1 rating"))
    await getattr(stage, resume)()
    assert not stage.db.value("SELECT count(*) FROM history")
    await stage.pass_time()
    stored = b"".join(path.read_bytes() for path in stage.folder.glob("ringo.db*"))
    assert not any(trace in stored for trace in (b"Parting words", b"Glass Eels"))


async def test_a_restore_publishes_nothing_that_was_withdrawn(stage, server, me, monkeypatch):
    ringo, reader = Terminal(stage.folder.parent, monkeypatch), server.member("reader")
    for name in ("Queen", "U2", "Blur"):
        await me.fill(await me.run("review", name=name), text=f"Of {name}.", signed=True)
    await asyncio.to_thread(ringo.run, "backup", "copy.db")
    await me.fill(await me.run("review", name="Queen"), text="")
    await me.fill(await me.run("review", name="U2"), text="Of U2.", signed=False)
    await asyncio.to_thread(ringo.run, "restore", "copy.db")
    await stage.restart()
    assert "Of Queen." not in await reader.run("dossier", name="Queen")
    assert "Review by a member\n> Of U2." in await reader.run("dossier", name="U2")
    assert "me\n> Of Blur." in await reader.run("dossier", name="Blur")
