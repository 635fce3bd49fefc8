"""From launching the process to the answer to a /suggest, and from SIGTERM to its exit."""

from collections.abc import AsyncIterator
from statistics import median

from bench.measure import table
from bench.process.installations import IMPORTED, SMALL
from bench.process.rig import Plan, Rig, Times, accepted, rigged

STARTS = 3


async def run(plan: Plan) -> AsyncIterator[str]:
    rows = []
    for installation in (SMALL, IMPORTED):
        connects, picks, stops = Times(), Times(), Times()
        used, memory = [], []
        async with rigged(plan, installation) as rig:
            for _ in range(STARTS):
                await picks.take(_first_picks(rig, connects))
                used.append(rig.processor_seconds())
                memory.append(rig.megabytes())
                await stops.take(rig.bot.stop())
        seconds = (f"{median(times) / 1000:.2f}" for times in (connects, picks, stops))
        rows.append([installation.title, *seconds, f"{median(used):.2f}", f"{median(memory):.0f}"])
    header = ["", "Connected", "First picks", "Stop", "Processor time to first picks", "MB then"]
    yield table("Start and stop, in seconds", header, rows)


async def _first_picks(rig: Rig, connects: Times) -> None:
    rig.bot = await connects.take(rig.host.start())
    accepted(await rig.discord.command(rig.member(), "suggest"))
