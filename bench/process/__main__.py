"""python -m bench.process [NAMED_RATINGS] [--only PART ...] [--scratch FOLDER]"""

import argparse
import asyncio
import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from bench.process import autocomplete, commands, digests, rush, soak, start, suggest
from bench.process.rig import Plan

PARTS = {
    part.__name__.rpartition(".")[2]: part.run
    for part in (commands, rush, autocomplete, start, digests, suggest, soak)
}


async def measure(names: list[str], plan: Plan) -> None:
    for name in names:
        before = os.getloadavg()[0]
        async for table in PARTS[name](plan):
            print(table)
        print(f"Load average: {before:.1f} before, {os.getloadavg()[0]:.1f} after.\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.process", description="Prints Markdown.")
    parser.add_argument("ratings", nargs="?", type=Path, help="user,artist,album,rating, 1 to 10")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="by default, all but the soak")
    parser.add_argument("--scratch", type=Path, help="keep the databases here for reuse")
    parser.add_argument("--soak-minutes", type=int, default=20)
    arguments = parser.parse_args()
    left_out = {"soak"} if arguments.ratings else {"soak", "suggest"}
    names = arguments.only or [name for name in PARTS if name not in left_out]
    if "suggest" in names and not arguments.ratings:
        parser.error("“suggest” needs a file of ratings")
    print(f"Python {platform.python_version()} on {os.cpu_count()} {platform.machine()} cores.\n")
    with TemporaryDirectory() as temporary, threadpool_limits(1):
        scratch = (arguments.scratch or Path(temporary)).absolute()
        scratch.mkdir(parents=True, exist_ok=True)
        ratings = arguments.ratings and arguments.ratings.absolute()
        asyncio.run(measure(names, Plan(scratch, ratings, arguments.soak_minutes)))


if __name__ == "__main__":
    main()
