"""python -m bench.imports [SCRATCH]: how fast ratings get in, and how long others wait."""

import asyncio
import os
import platform
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from bench.datasets import synthetic
from bench.measure import table
from bench.process.installations import MANY_NAMES, MILLION
from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo
from engine.service.transfer.batches import Terms
from tests.bot.loopback.payloads import SERVER

RUNS = 3
SMALL, LARGE = 5_000, 50_000
ALBUMS_EACH, UNKNOWN_EVERY = 4, 5
PAUSE = 0.02  # between the other member's requests


class Run(NamedTuple):
    seconds: float
    worst_prediction: float
    worst_rating: float


def export(ratings: int, albums_each: int = ALBUMS_EACH) -> bytes:
    """As RateYourMusic writes it. Every album is new to the catalogue, as is one artist in five."""
    chance = random.Random(ratings)
    rows = ["RYM Album, First Name,Last Name,Title,Release_Date,Rating,Ownership,Review"]
    for number, name in enumerate(chance.sample(MANY_NAMES.names, ratings // albums_each)):
        artist = name if number % UNKNOWN_EVERY else f"{name} Trio"
        for title in chance.sample(MANY_NAMES.names, albums_each):
            year, score = chance.randint(1960, 2025), chance.randint(1, 10)
            rows.append(f'"{len(rows)}","","{artist}","{title}","{year}","{score}","n",""')
    return "\n".join(rows).encode()


async def _present(server: int, account: int) -> str:
    return "Member"


async def import_once(folder: Path, ratings: int) -> Run:
    """From the file's bytes until its ratings count, while another member predicts and rates."""
    data = export(ratings)
    async with await Ringo.open(folder) as ringo:
        await ringo.warm()
        music = ringo.domains["music"]
        importer, other = [
            Viewer((await ringo.members.arrive(account, SERVER)).id, SERVER, _present)
            for account in MANY_NAMES.accounts[:2]
        ]

        async def bring() -> float:
            started = perf_counter()
            batch = await ringo.imports.read(data, "export.csv", Terms(music))
            plan = await ringo.imports.apply(importer, batch)
            if plan.ratings.new != ratings:
                raise RuntimeError(f"Of {ratings:,} ratings, {plan.ratings.new:,} arrived.")
            return perf_counter() - started

        chance, predictions, scores = random.Random(0), list[float](), list[float]()
        importing = asyncio.create_task(bring())
        while not importing.done():
            # Timed from when the request is due, so that a stalled event loop counts.
            due = perf_counter() + PAUSE
            await asyncio.sleep(PAUSE)
            item = await ringo.names.find(other, music, chance.choice(MANY_NAMES.names))
            await ringo.advice.predict(other, item)
            predicted = perf_counter()
            await ringo.ratings.rate(other, item, chance.randint(1, 7))
            predictions.append(predicted - due)
            scores.append(perf_counter() - predicted)
        return Run(await importing, max(predictions), max(scores))


def imports(scratch: Path) -> str:
    database = asyncio.run(MANY_NAMES.database(scratch))

    def runs(ratings: int) -> Iterator[Run]:
        for _ in range(RUNS):
            with TemporaryDirectory(dir=scratch) as folder:
                shutil.copy(database, folder)
                yield asyncio.run(import_once(Path(folder), ratings))

    rows = []
    for ratings in (SMALL, LARGE):
        times, predictions, scores = zip(*runs(ratings), strict=True)
        figures = median(times), max(predictions), max(scores)
        rows.append([f"{ratings:,}", *(f"{seconds:.2f}" for seconds in figures)])
    return table(
        f"An import against {MANY_NAMES.title}, in seconds",
        ["Ratings", f"Median of {RUNS}", "Another member's worst prediction", "Worst rating"],
        rows,
    )


def load(scratch: Path) -> str:
    """The whole command, from launch to exit, on a new installation."""
    names, each = MILLION.names, MILLION.albums_each + 1
    crowd = synthetic(MILLION.ratings, MILLION.members, len(names) * each).train
    file = scratch / "crowd.csv"
    with file.open("w") as rows:
        rows.write("user,artist,album,rating\n")
        for member, item, score in zip(
            crowd.members.tolist(), crowd.items.tolist(), crowd.scores.tolist(), strict=True
        ):
            artist, album = divmod(item - 1, each)
            rows.write(f"{member},{names[artist]},{f'Volume {album}' if album else ''},{score:g}\n")
    ringo = Path(sys.executable).with_name("ringo")
    command = [str(ringo), "load", str(file), "--scale", "1", "7"]
    times = []
    for _ in range(RUNS):
        with TemporaryDirectory(dir=scratch) as folder:
            settings = os.environ | {"RINGO_DATA": folder, "RINGO_OFFLINE": "1"}
            started = perf_counter()
            said = subprocess.check_output(command, env=settings, cwd=folder, text=True)
            times.append(perf_counter() - started)
        if f"Loaded {MILLION.ratings:,} ratings" not in said:
            raise RuntimeError(f"Not every rating was loaded:\n{said}")
    row = [MILLION.title, f"{median(times):.2f}"]
    return table("`ringo load`, in seconds", ["", f"Median of {RUNS}"], [row])


def main() -> None:
    print(f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores.\n")
    before = os.getloadavg()[0]
    with TemporaryDirectory() as temporary, threadpool_limits(1):
        print(imports(Path(sys.argv[1] if sys.argv[1:] else temporary)), flush=True)
        print(load(Path(temporary)), flush=True)
    print(f"Load average: {before:.1f} before, {os.getloadavg()[0]:.1f} after.")


if __name__ == "__main__":
    main()
