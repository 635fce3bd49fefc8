"""Starting, answering and stopping."""

import asyncio
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.bot.loopback.host import until
from tests.bot.loopback.payloads import APPLICATION, OTHER_SERVER
from tests.bot.loopback.server import TOKEN

pytestmark = pytest.mark.slow

ENDLESS_FIT = """
import time
from engine.taste import Community

def fit(*_, **__):
    print("fitting", flush=True)
    time.sleep(3600)

Community.fit = fit
"""
CARELESS_LOGGING = """
import logging, os
from cogs.framework.dispatcher import Dispatcher

serve = Dispatcher.serve

async def careless(self, interaction, *arguments, **options):
    address = f"https://discord.com/api/interactions/{interaction.id}/{interaction.token}/callback"
    secret = os.environ["DISCORD_TOKEN"]
    logging.getLogger("any").warning("sent %s to %s", secret, address)
    await serve(self, interaction, *arguments, **options)
    raise ValueError(f"bad header {secret}")

Dispatcher.serve = careless
"""


def refusal(process):
    assert process.status == 1
    [sentence] = process.output.splitlines()
    return sentence


async def test_it_logs_in_syncs_once_answers_and_stops(host, discord):
    bot = await host.start()
    assert "Your score" in (await discord.command(1, "rate", name="bjork", score="7")).text
    assert "Björk" in [choice["name"] for choice in await discord.complete(1, "rate", "bjo")]
    await bot.says("Backed up")
    assert not [path for path in [host.data, *host.data.rglob("*")] if path.stat().st_mode & 0o077]
    assert (await bot.stop()).status == 0
    assert f"client_id={APPLICATION}&scope=bot+applications.commands" in bot.output
    assert "permissions=309237763136" in bot.output
    assert not list(host.data.glob("*-wal"))
    assert discord.gateway.identified[0]["intents"] == 13825

    again = await host.start()
    assert "Your score" in (await discord.command(1, "rate", name="Björk")).text
    assert (await again.stop(signal.SIGINT)).status == 0
    [commands] = discord.syncs
    assert {"rate", "suggest", "mod"} <= {command["name"] for command in commands}


async def test_commands_are_synced_again_when_user_install_is_turned_off(host, discord):
    await (await host.start()).stop()
    del discord.application["integration_types_config"]["1"]
    await host.start()
    before, after = ({k for c in sync for k in c["integration_types"]} for sync in discord.syncs)
    assert (before, after) == ({0, 1}, {0})


@pytest.mark.parametrize(
    ("token", "cause"),
    [("", "is not set"), ("stale.token", "rejected"), ("two words", "stray character")],
)
async def test_a_bad_token_changes_nothing(host, token, cause):
    assert cause in refusal(await host.ringo("run", DISCORD_TOKEN=token))
    assert not list(host.folder.iterdir())


async def test_a_token_that_was_reset_is_refused(host):
    await (await host.start()).stop()
    assert "rejected" in refusal(await host.ringo("run", DISCORD_TOKEN="stale.token"))


async def test_an_unwritable_folder_is_refused(host):
    (host.folder / "file").touch()
    assert "cannot write" in refusal(await host.ringo("run", RINGO_DATA="file/data"))


async def test_a_damaged_database_is_refused_and_left_alone(host):
    host.data.mkdir()
    host.database.write_bytes(b"not a database" * 100)
    assert "damaged" in refusal(await host.ringo("run"))
    assert host.database.read_bytes() == b"not a database" * 100


async def test_a_second_bot_on_the_folder_is_refused(host, discord):
    await host.start()
    assert "already running" in refusal(await host.ringo("run"))
    assert len(discord.gateway.identified) == 1
    assert "Your score" in (await discord.command(1, "rate", name="Prince", score="6")).text


async def test_it_stops_in_the_middle_of_a_fit(host):
    bot = await host.start(prelude=ENDLESS_FIT)
    await bot.says("fitting")
    assert (await bot.stop()).status == 0


async def test_a_request_in_hand_is_answered_before_it_stops(host, discord):
    bot = await host.start()
    with closing(sqlite3.connect(host.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        rating = asyncio.create_task(discord.command(1, "rate", name="Prince", score="6"))
        await asyncio.sleep(0)
        # Events are read in order, so the rating has arrived by the time this is answered.
        await discord.complete(2, "rate", "pri")
        bot.child.terminate()
        await bot.says("Stopping")
    assert "Your score" in (await rating).text
    assert (await bot.finished()).status == 0


async def test_it_runs_as_many_shards_as_discord_asks_for(host, discord):
    discord.gateway.shards = 2
    await host.start()
    assert [identity["shard"] for identity in discord.gateway.identified] == [[0, 2], [1, 2]]
    await discord.command(1, "rate", name="Prince", score="6")
    elsewhere = await discord.command(1, "rate", name="Prince", server=OTHER_SERVER)
    assert "Your score" in elsewhere.text


async def test_it_waits_when_the_days_connections_run_low(host, discord):
    discord.start_limit["remaining"] = 5
    bot = await host.spawn("run")
    await bot.says("Ringo waits 86400 s")
    assert (await bot.stop()).status == 0
    assert not discord.gateway.identified


async def test_tokens_are_struck_from_the_log(host, discord):
    bot = await host.start(prelude=CARELESS_LOGGING)
    await discord.command(1, "help")
    await until(lambda: "bad header [token]" in bot.output)
    await bot.stop()
    assert "sent [token] to" in bot.output
    assert TOKEN not in bot.output
    assert "interaction-secret" not in bot.output
    bot.output = ""
