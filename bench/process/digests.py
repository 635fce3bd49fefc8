"""Ten thousand digests, all due at a start, with commands asked all the while."""

import asyncio
import time
from collections.abc import AsyncIterator

from bench.measure import table, verdict
from bench.process.installations import MILLION
from bench.process.rig import Plan, Times, accepted, rigged
from engine.store.database import Database

# In service they go out a second apart, for Discord's sake.
UNPACED = "import cogs.digest; cogs.digest.SECONDS_APART = 0"
GIVE_UP_AFTER = 900


async def run(plan: Plan) -> AsyncIterator[str]:
    times = Times()
    async with rigged(plan, MILLION) as rig, asyncio.timeout(GIVE_UP_AFTER):
        async with await Database.open(rig.host.database) as db:
            await db.write(
                """INSERT INTO subscriptions (member, domain, days, due_at)
                   SELECT id, 'music', 7, 0 FROM members"""
            )
        rig.bot = await rig.host.start(prelude=UNPACED)
        await rig.bot.says("Ready as")
        started = time.perf_counter()
        while rig.discord.dms < MILLION.members:
            accepted(await times.take(rig.discord.command(rig.member(), "suggest")))
            await asyncio.sleep(0.2)
        took = time.perf_counter() - started
    yield table(
        "10,000 digests at a million ratings",
        ["Prepared and sent, s", "Target", "`/suggest` meanwhile: median, ms", "p99"],
        [[f"{took:.0f}", f"120: {verdict(took < 120)}", *times.cells()]],
    )
