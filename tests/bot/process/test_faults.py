"""What goes wrong around a bot that is left running."""

import asyncio
import itertools
import random
import resource
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.bot.loopback.host import until

pytestmark = pytest.mark.slow

KILLS = 50
ARTISTS = ("Prince", "Björk", "Radiohead", "Miles Davis", "Madonna")
FAILING_REFIT = """
from engine.taste import Community

first = Community.fit

def fail(*_, **__):
    raise MemoryError("no room to refit")

def once(*arguments, **options):
    Community.fit = fail
    return first(*arguments, **options)

Community.fit = once
"""


async def rate(discord, account, name, score):
    """Whether the rating was acknowledged."""
    answer = await discord.command(account, "rate", name=name, score=str(score))
    return "Your score" in answer.text


async def test_no_acknowledged_rating_is_lost_to_a_kill(host, discord):
    chance, accounts, acknowledged = random.Random(0), itertools.count(1), {}

    async def keep_rating(under_way):
        for account in accounts:
            for name in ARTISTS:
                score = chance.randint(1, 7)
                assert await rate(discord, account, name, score)
                acknowledged[account, name] = score
                under_way.set()

    for _ in range(KILLS):
        bot, under_way = await host.start(), asyncio.Event()
        async with asyncio.TaskGroup() as group:
            members = [group.create_task(keep_rating(under_way)) for _ in range(20)]
            await under_way.wait()
            await asyncio.sleep(chance.uniform(0, 0.25))
            await bot.stop(signal.SIGKILL)
            for member in members:
                member.cancel()

    await (await host.start()).stop()
    assert len(acknowledged) >= KILLS
    assert acknowledged.items() <= host.scores().items()
    assert host.query("PRAGMA integrity_check") == [("ok",)]
    assert host.query("PRAGMA foreign_key_check") == []


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_is_owned_up_to_and_recovered_from(host, discord):
    bot = await host.start()
    assert await rate(discord, 1, "Prince", 6)
    await bot.says("Backed up")
    room = resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (1, room[1]))
    refused = await discord.command(1, "rate", name="Prince", score="2")
    assert "Nothing was saved" in refused.text
    assert "disk is full" in refused.text
    assert "**6**" in (await discord.command(1, "rate", name="Prince")).text

    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, room)
    assert await rate(discord, 1, "Madonna", 5)
    assert host.scores() == {(1, "Prince"): 6, (1, "Madonna"): 5}
    assert host.query("PRAGMA integrity_check") == [("ok",)]


async def test_a_locked_database_is_waited_for_and_then_owned_up_to(host, discord):
    await host.start(prelude="import engine.store.connection as d; d.LOCK_PATIENCE = 3")
    assert await rate(discord, 1, "Prince", 6)
    with closing(sqlite3.connect(host.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        refused = await discord.command(1, "rate", name="Prince", score="2")
        assert refused.deferred
        assert "locked" in refused.text
        waiting = asyncio.create_task(rate(discord, 1, "Madonna", 5))
        assert "**6**" in (await discord.command(1, "rate", name="Prince")).text
    assert await waiting
    assert host.scores() == {(1, "Prince"): 6, (1, "Madonna"): 5}


async def test_a_dropped_gateway_is_resumed_with_nothing_missed(host, discord):
    await host.start()
    assert await rate(discord, 1, "Prince", 6)
    discord.gateway.drop()
    assert await rate(discord, 1, "Madonna", 5)
    assert (discord.gateway.resumes, len(discord.gateway.identified)) == (1, 1)


async def test_rate_limits_and_server_errors_are_ridden_out(host, discord):
    discord.failures.extend([429, 500])
    await host.start()
    assert await rate(discord, 1, "Prince", 6)
    discord.failures.extend([429, 500, 429])
    assert await rate(discord, 1, "Madonna", 5)
    assert not discord.failures


async def test_a_reply_that_discord_never_takes_still_leaves_the_rating(host, discord):
    bot = await host.start()
    discord.failures.extend([429] * 5)
    unanswered = asyncio.create_task(rate(discord, 1, "Prince", 6))
    await bot.says("could not be delivered")
    unanswered.cancel()
    assert await rate(discord, 2, "Madonna", 5)
    assert host.scores() == {(1, "Prince"): 6, (2, "Madonna"): 5}


async def test_the_last_model_answers_after_a_refit_fails(host, discord):
    bot = await host.start(prelude=FAILING_REFIT)
    assert await rate(discord, 1, "Prince", 6)
    await bot.says("no room to refit")
    assert await rate(discord, 1, "Madonna", 5)
    assert "Madonna" in (await discord.command(1, "profile")).text
    assert (await discord.command(1, "suggest")).shown["embeds"][0]["fields"]
    await bot.stop()
    assert bot.output.count("ERROR") == 1
    bot.output = ""


async def test_double_clicks_and_simultaneous_reactions(host, discord):
    bot = await host.start()
    card = await discord.command(1, "post", name="Prince")
    await until(lambda: host.query("SELECT * FROM posts"))
    clickers, reactors = range(100, 120), range(200, 220)

    async def waver(account):
        for score in (2, 5, 7):
            await discord.react(account, card, score)
        await discord.react(account, card, 7, remove=True)

    clicks = [discord.press(account, card, "6") for account in clickers for _ in range(2)]
    answers = await asyncio.gather(*clicks, *map(waver, reactors))
    assert all("**6**" in answer.text for answer in answers[: len(clicks)])
    expected = {(a, "Prince"): 6 for a in clickers} | {(a, "Prince"): 5 for a in reactors}
    await until(lambda: host.scores() == expected)

    await bot.stop()
    await discord.react(300, card, 3)
    await host.start()
    await until(lambda: host.scores() == expected | {(300, "Prince"): 3})


@pytest.mark.parametrize("status", [404, 500])
async def test_a_reply_does_not_wait_to_hear_of_every_reviewer(host, discord, status):
    await host.start()
    reviewers = range(100, 200)
    await asyncio.gather(
        *(discord.command(r, "rate", name="Prince", review="Hm.") for r in reviewers)
    )
    await host.processes[0].stop()
    discord.member_status, discord.member_delay, discord.member_requests = status, 0.2, 0
    await host.start()
    dossier = await discord.command(1, "dossier", name="Prince")
    assert dossier.shown["embeds"][0]["title"] == "Prince"
    assert "Hm." not in dossier.text
    assert 0 < discord.member_requests < len(reviewers)


async def test_one_shard_that_reconnects_catches_up_on_its_reactions(host, discord):
    discord.gateway.shards = 2
    bot = await host.start()
    await bot.says("Ready as")
    card = await discord.command(1, "post", name="Prince")
    await until(lambda: host.query("SELECT * FROM posts"))
    await discord.react(2, card, 6, heard=False)
    await discord.gateway.invalidate(0)
    await until(lambda: host.scores() == {(2, "Prince"): 6})
    assert [identity["shard"][0] for identity in discord.gateway.identified] == [0, 1, 0]
