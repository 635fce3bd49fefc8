"""python -m bench.probes: how well one member can work out another's private score."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from bench.measure import table
from tests.engine.installation import installed
from tests.engine.service.probes import Server

TRIALS = 1_000
PROBES = {
    "watching": "Dossier and prediction, before and after",
    "subtracting": "A verdict, less its reactions",
    "copying": "Copying scores, then reading the neighbours",
    "picking": "Picks and warnings, before and after",
}


async def measure(size: int, probe: str) -> list[str]:
    with TemporaryDirectory() as folder:
        async with installed(Path(folder)) as home:
            trials = await getattr(await Server(home, size, seed=1).settle(), probe)(TRIALS)
    shares = (*trials.exact(), *trials.liking())
    return [PROBES[probe], str(size), *(f"{share:.0%}" for share in shares)]


def main() -> None:
    with threadpool_limits(1):
        rows = [asyncio.run(measure(size, probe)) for probe in PROBES for size in (5, 12, 500)]
    heads = ["Probe", "Members", "Exact, guessing", "Probing", "Liked or not, guessing", "Probing"]
    print(table(f"Share of {TRIALS:,} private scores found", heads, rows))


if __name__ == "__main__":
    main()
