"""python -m bench.waits [SCRATCH]: the slowest things that one person can make Ringo do."""

import asyncio
import random
import shutil
import sys
from collections.abc import Awaitable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from types import SimpleNamespace
from typing import TypeVar

import discord
from threadpoolctl import threadpool_limits

from bench.imports import PAUSE, export
from bench.measure import table
from bench.process.installations import IMPORTED, Installation
from cogs.framework.roll_calls import RollCalls
from engine import Ringo, Viewer, Wish
from engine.service.transfer.batches import Terms
from engine.tallies import Chart
from tests.bot.loopback.payloads import SERVER
from tests.engine.installation import installed, present

Result = TypeVar("Result")

LARGEST_IMPORT = 250_000
REVIEWERS = 400
DISCORD_TAKES = 0.1


class Stopwatch:
    """Times a job, and the longest that another member waits for an answer meanwhile."""

    def __init__(self, ringo: Ringo, other: Viewer, installation: Installation) -> None:
        self._ringo, self._other, self._names = ringo, other, installation.names[100:2000]
        self.rows: list[list[str]] = []

    async def time(self, title: str, job: Awaitable[Result]) -> Result:
        started, waits = perf_counter(), [0.0]
        running, ended = asyncio.ensure_future(job), list[float]()
        running.add_done_callback(lambda _: ended.append(perf_counter()))
        while not running.done():
            # Timed from when the request is due, so that a stalled event loop counts.
            due = perf_counter() + PAUSE
            await asyncio.sleep(PAUSE)
            await self._visit()
            waits.append(perf_counter() - due)
        await asyncio.sleep(0)
        self.rows.append([title, f"{ended[0] - started:.2f}", f"{max(waits):.2f}"])
        return running.result()

    async def _visit(self) -> None:
        ringo, other, music = self._ringo, self._other, self._ringo.domains["music"]
        item, *_ = await ringo.names.complete(other, music, random.choice(self._names)[:4])
        await ringo.advice.predict(other, item)
        await ringo.ratings.rate(other, item, random.randint(1, 7))


async def measure(folder: Path, installation: Installation) -> list[list[str]]:
    started = perf_counter()
    async with await Ringo.open(folder) as ringo:
        opened = perf_counter() - started
        await ringo.warm()
        warmed, music = perf_counter() - started, ringo.domains["music"]
        operator, importer, leaver, other = [
            Viewer((await ringo.members.arrive(account, SERVER)).id, SERVER, present)
            for account in installation.accounts[:4]
        ]
        operator = replace(operator, operator=True, curating=True)
        watch = Stopwatch(ringo, other, installation)
        watch.rows += [["Open", f"{opened:.2f}", ""], ["Open and fit", f"{warmed:.2f}", ""]]
        typing = [perf_counter()]
        for name in installation.names[:200]:
            await ringo.names.complete(other, music, name[:4])
            typing.append(perf_counter())
        slowest = max(after - before for before, after in pairwise(typing))
        watch.rows.append(["The slowest of 200 autocompletions", f"{slowest:.2f}", ""])
        chart = await ringo.dossiers.chart(operator, Wish(music), Chart.MOST_RATED, here=False)
        duplicate, survivor, unwanted = (item for item, _ in chart[:3])
        merge = await watch.time(
            "Merge the two most rated artists", ringo.curation.merge(operator, duplicate, survivor)
        )
        await watch.time("Undo that", ringo.moderation.undo(operator, merge))
        await watch.time("Remove the third", ringo.curation.remove(operator, unwanted))
        rated = len(await ringo.ratings.scores(leaver, music))
        await watch.time(f"Forget a member with {rated:,} ratings", ringo.erasure.forget(leaver))

        async def bring(data: bytes) -> None:
            batch = await ringo.imports.read(data, "export.csv", Terms(music))
            await ringo.imports.apply(importer, batch)

        library = export(LARGEST_IMPORT, albums_each=10)
        await watch.time(f"Import {LARGEST_IMPORT:,} new albums", bring(library))
        await watch.time("Forget that member", ringo.erasure.forget(importer))
        return watch.rows


def departed(folder: Path) -> list[list[str]]:
    """A dossier's reviews, when all their authors have left, and when Discord does not answer."""

    async def gone(account: int) -> None:
        await asyncio.sleep(DISCORD_TAKES)
        raise discord.NotFound(SimpleNamespace(status=404, reason=""), "Unknown Member")

    async def silent(account: int) -> None:
        await asyncio.sleep(90)

    async def time_each() -> list[list[str]]:
        rows = []
        async with installed(folder) as home:
            item = await home.find(1, "Prince")
            for account in range(2, 2 + REVIEWERS):
                await home.ringo.reviews.write(await home.viewer(account), item, "Fine.")
            for what, fetch in (("never answers", silent), ("says that they have left", gone)):
                guild = SimpleNamespace(fetch_member=fetch)
                calls = RollCalls(SimpleNamespace(get_guild=lambda _, guild=guild: guild))
                viewer = replace(await home.viewer(1), roll_call=calls.start())
                started = perf_counter()
                await home.ringo.reviews.of(viewer, item, 2)
                title = f"Reviews by {REVIEWERS} members, when Discord {what}"
                rows.append([title, f"{perf_counter() - started:.2f}", ""])
        return rows

    return asyncio.run(time_each())


def main() -> None:
    # As in the running bot.
    sys.setswitchinterval(0.001)
    with TemporaryDirectory() as temporary, threadpool_limits(1):
        scratch = Path(sys.argv[1]) if sys.argv[1:] else Path(temporary)
        database = asyncio.run(IMPORTED.database(scratch))
        rows = asyncio.run(measure(Path(shutil.copy(database, temporary)).parent, IMPORTED))
        rows += departed(Path(temporary, "small"))
    print(table(f"With {IMPORTED.title}, in seconds", ["", "Takes", "Others wait at most"], rows))


if __name__ == "__main__":
    main()
