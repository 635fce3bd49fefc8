"""Every member's digest due at a start, with commands asked all the while."""

import asyncio
import time
from collections.abc import AsyncIterator

from bench.measure import table
from bench.process.installations import IMPORTED
from bench.process.rig import Plan, Times, accepted, rigged
from engine.store import digests
from engine.store.connection import Connection
from engine.store.database import Database

# In service they go out a second apart, for Discord's sake; here they are made and dropped.
UNSENT = """
import cogs.framework.dispatcher, cogs.digest

async def drop(*_, **__):
    pass

cogs.framework.dispatcher.Dispatcher.dm, cogs.digest.SECONDS_APART = drop, 0
"""
SECONDS = 30


async def run(plan: Plan) -> AsyncIterator[str]:
    times, done, took = Times(), 0, 0.0
    async with rigged(plan, IMPORTED) as rig:
        async with await Database.open(rig.host.database) as db:
            await db.write(_subscribe_everyone)
        rig.bot = await rig.host.start(prelude=UNSENT)
        await rig.bot.says("Ready as")
        started = time.perf_counter()
        while done < IMPORTED.members and took < SECONDS:
            accepted(await times.take(rig.discord.command(rig.member(), "suggest")))
            await asyncio.sleep(0.5)
            [(done,)] = rig.host.query("SELECT count(*) FROM subscriptions WHERE sent_at")
            took = time.perf_counter() - started
    yield table(
        f"Digests at {IMPORTED.title}",
        ["Prepared a second", "`/suggest` meanwhile: median, ms", "p99"],
        [[f"{done / took:.0f}", *times.cells()]],
    )


def _subscribe_everyone(db: Connection) -> None:
    for member in db.column("SELECT id FROM members"):
        digests.subscribe(db, member, "music", days=7, soonest=0)
