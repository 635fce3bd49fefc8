"""Requests that overlap, which SimCord cannot stage."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from engine.store.database import Database
from tests.bot.loopback.host import until
from tests.bot.loopback.payloads import OWNER

pytestmark = pytest.mark.slow


async def overlap(host, *requests):
    """Lock the database until each request is under way, so that none has saved anything yet."""
    tasks = []
    with closing(sqlite3.connect(host.database, timeout=20)) as other:
        other.execute("BEGIN IMMEDIATE")
        for request in requests:
            tasks.append(asyncio.create_task(request))
            await until(lambda: host.discord.deferred == len(tasks))
    return await asyncio.gather(*tasks)


async def test_a_mark_cleared_during_a_merge_is_cleared(host, discord):
    await host.start()
    await discord.command(OWNER, "help")
    marked = await discord.press(1, await discord.command(1, "rate", name="Oasis"), "Must hear")
    assert "You marked it" in marked.text
    merge = discord.command(OWNER, "mod merge", name="Oasis", into="Blur")
    await overlap(host, merge, discord.press(1, marked, "Must hear"))
    assert "You marked it" not in (await discord.command(1, "rate", name="Blur")).text


async def test_a_review_deleted_during_a_merge_is_deleted(host, discord):
    await host.start()
    await discord.command(OWNER, "help")
    card = await discord.command(1, "rate", name="Oasis", review="Regrettable.")
    delete = card.route("Edit my review").replace("review", "=delete review")
    merge = discord.command(OWNER, "mod merge", name="Oasis", into="Blur")
    await overlap(host, merge, discord.follow(1, card, delete))
    assert "Regrettable" not in (await discord.command(2, "dossier", name="Blur")).text


@pytest.mark.parametrize("order", [1, -1])
async def test_an_import_and_a_merge_are_undone_at_once(host, discord, order):
    await host.start()
    await discord.command(2, "add", name="Jxqvvkw")
    await discord.command(1, "rate", name="Blur", score="7")
    file = discord.attach(
        "mine.csv", b"domain,name,album,score\nmusic,Jxqvvkw,,2\nmusic,Qwxyz,,3\n"
    )
    done = await discord.press(1, await discord.command(1, "import", file=file), "Import")
    merged = await discord.command(OWNER, "mod merge", name="Jxqvvkw", into="Blur")
    undoing = [discord.press(OWNER, merged, "Undo"), discord.press(1, done, "Undo")]
    await overlap(host, *undoing[::order])
    assert host.scores() == {(1, "Blur"): 7}
    assert "1 rating " in (await discord.command(1, "profile")).text
    assert (await discord.command(2, "rate", name="Jxqvvkw")).shown["embeds"][0][
        "title"
    ] == "Jxqvvkw"


async def test_several_programs_can_open_a_new_data_folder_at_once(tmp_path):
    for attempt in range(60):
        opening = (Database.open(tmp_path / str(attempt) / "ringo.db") for _ in range(4))
        opened = await asyncio.gather(*opening, return_exceptions=True)
        for db in opened:
            if isinstance(db, Database):
                await db.close()
        assert [error for error in opened if not isinstance(error, Database)] == []
