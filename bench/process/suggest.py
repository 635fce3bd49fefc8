"""The engine's share of /suggest, on real ratings: a newcomer answers ten questions and asks."""

import random
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import table
from bench.process.rig import Plan, Times
from engine.service.access.viewer import Viewer
from engine.service.recommend.advice import PICKS, Wish
from engine.service.ringo import Ringo
from tests.bot.loopback.host import Host
from tests.bot.loopback.payloads import SERVER
from tests.bot.loopback.server import Discord

NEWCOMERS, ANSWERS = 200, 10


async def run(plan: Plan) -> AsyncIterator[str]:
    with TemporaryDirectory(dir=plan.scratch) as folder:
        async with Discord() as discord, Host(discord, Path(folder)) as host:
            load = await host.ringo("load", plan.named_ratings, "--scale", "1", "10")
        if load.status:
            raise RuntimeError(load.output)
        async with await Ringo.open(host.data) as ringo:
            await ringo.refit("music")
            times, full = await _time(ringo)
    yield table(
        "The engine's answer to /suggest on real ratings, in ms",
        ["", "Median", "p99", "Target", "Got all eight picks"],
        [["Straight after a newcomer's tenth rating", *times.cells(10), f"{full} of {NEWCOMERS}"]],
    )


async def _time(ringo: Ringo) -> tuple[Times, int]:
    times, chance, wish = Times(), random.Random(0), Wish(ringo.domains["music"])
    full = 0
    for account in range(1, NEWCOMERS + 1):
        viewer = Viewer((await ringo.members.arrive(account, SERVER)).id, SERVER, _present)
        for _ in range(ANSWERS):
            [item] = (await ringo.interview.questions(viewer, wish)).items
            await ringo.ratings.rate(viewer, item, chance.randint(1, 7))
        found = await times.take(ringo.advice.suggest(viewer, wish))
        full += len(found.picks) == PICKS
    return times, full


async def _present(server: int, account: int) -> str:
    return f"member{account}"
