"""The engine's share of /suggest, on real ratings: a newcomer answers ten questions and asks."""

import random
import shutil
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import table
from bench.process.installations import loaded
from bench.process.rig import Plan, Times
from engine.service.access.viewer import Viewer
from engine.service.recommend.advice import PICKS, Wish
from engine.service.ringo import Ringo
from tests.bot.loopback.payloads import SERVER

NEWCOMERS, ANSWERS = 200, 10


async def run(plan: Plan) -> AsyncIterator[str]:
    with TemporaryDirectory(dir=plan.scratch) as folder:
        shutil.copy(await loaded(plan.named_ratings).database(plan.scratch), folder)
        async with await Ringo.open(Path(folder)) as ringo:
            await ringo.refit("music")
            times, full = await _time(ringo)
    yield table(
        "The engine's answer to /suggest on real ratings, in ms",
        ["", "Median", "p99", "Got all eight picks"],
        [["Straight after a newcomer's tenth rating", *times.cells(), f"{full} of {NEWCOMERS}"]],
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
