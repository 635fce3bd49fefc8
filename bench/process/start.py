"""From launching the process to the answer to a /suggest, and from SIGTERM to its exit."""

from collections.abc import AsyncIterator
from statistics import median

from bench.measure import table, verdict
from bench.process.installations import IMPORTED, SMALL
from bench.process.rig import Plan, Rig, Times, accepted, rigged

STARTS = 3


async def run(plan: Plan) -> AsyncIterator[str]:
    rows = []
    for installation, under in ((SMALL, 2), (IMPORTED, 3)):
        starts, stops = Times(), Times()
        async with rigged(plan, installation) as rig:
            for _ in range(STARTS):
                await starts.take(_first_answer(rig))
                await stops.take(rig.bot.stop())
        start, stop = median(starts) / 1000, median(stops) / 1000
        judged = f"{under}: {verdict(start < under)}"
        rows.append([installation.title, f"{start:.2f}", judged, f"{stop:.2f}"])
    yield table("Start and stop, in seconds", ["", "To the first answer", "Target", "Stop"], rows)


async def _first_answer(rig: Rig) -> None:
    rig.bot = await rig.host.start()
    accepted(await rig.discord.command(rig.member(), "suggest"))
