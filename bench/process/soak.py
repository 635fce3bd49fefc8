"""Memory under a steady mix of commands, with the refits that they bring about."""

import asyncio
import time
from collections.abc import AsyncIterator
from statistics import median

from bench.measure import table
from bench.process.commands import everyday
from bench.process.installations import SMALL
from bench.process.rig import Plan, accepted, rigged

PER_SECOND = 15
# At this pace these would run into members' allowances.
LIMITED = ("/add", "/export", "/feedback", "/import", "/post", "/recommend", "/together")


async def run(plan: Plan) -> AsyncIterator[str]:
    readings = []
    async with rigged(plan, SMALL) as rig:
        await rig.start()
        mix = [ask for name, ask in everyday(rig).items() if not name.startswith(LIMITED)]
        started = time.perf_counter()
        for turn in range(plan.soak_minutes * 60 * PER_SECOND):
            await asyncio.sleep(started + turn / PER_SECOND - time.perf_counter())
            accepted(await rig.chance.choice(mix)())
            readings.append(rig.megabytes())
    length = len(readings) // 4
    quarters = [median(readings[n * length : (n + 1) * length]) for n in range(4)]
    yield table(
        f"A {plan.soak_minutes}-minute soak of {len(readings):,} commands: median memory, in MB",
        ["First quarter", "Second", "Third", "Last", "Peak"],
        [[f"{mb:.1f}" for mb in (*quarters, max(readings))]],
    )
