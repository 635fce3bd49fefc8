"""python -m bench DATA_FOLDER [--only PART ...] [--sets NAME ...]"""

import argparse
import os
import platform
import sys
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from bench.datasets import SETS, Data
from engine.errors import RingoError

# Each is a module with `run(data)`. The first reads the process's peak memory, so it stays first.
PARTS = (
    "large",
    "accuracy",
    "servers",
    "alone",
    "named_servers",
    "lopsided",
    "stalls",
    "privacy",
    "lists",
    "interview",
    "latency",
    "albums",
    "groups",
    "fakes",
)


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description="Prints Markdown tables.")
    parser.add_argument("folder", type=Path, help="the data sets, as docs/benchmarks.md lays out")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="these parts")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS, help="these data sets")
    arguments = parser.parse_args()
    os.environ.update(LK_NUM_THREADS="1", LK_NUM_BACKEND_THREADS="1", TQDM_DISABLE="1")
    data = Data(arguments.folder, tuple(arguments.sets))
    print(f"Python {platform.python_version()} on {platform.machine()}; times are CPU time.\n")
    for name in (name for name in PARTS if name in arguments.only):
        try:
            part = import_module(f"bench.{name}")
            with threadpool_limits(1):
                for table in part.run(data):
                    print(table, flush=True)
        except ModuleNotFoundError as error:
            sys.exit(f"“{name}” needs {error.name}: pip install -e '.[bench]'")
        except RingoError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
