"""`python -m bench.listeners`: `ringo starter listenbrainz` on five million synthetic pairs."""

import asyncio
import os
import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

import numpy as np

from tests.engine.lookups.dumps import dump, publish
from tests.engine.lookups.services import Services

# All 200 of each listener's artists count, which is the most work for this many pairs.
LISTENERS, EACH, ARTISTS, SCENES = 25_000, 200, 400_000, 200
_SYLLABLES = [first + second for first in "bcdfghklmnprstvz" for second in "aeiou"]
_COMMAND = """
from dataclasses import replace
from pathlib import Path
from bot.cli import main
from bot.settings import Settings
from engine.lookups.web import Addresses
online = Settings.online
Settings.online = lambda *given: replace(online(*given), addresses={addresses!r})
try:
    main()
finally:
    print(Path("/proc/self/status").read_text())
"""


def listeners():
    """Half of each history is from one scene, and 22% of the rows have no id."""
    dice = np.random.default_rng(0)
    parts = dice.choice(_SYLLABLES, (ARTISTS, 5)).tolist()
    names = [f"{a}{b} {c}{d}{e}".title() for a, b, c, d, e in parts]
    mbids = [str(UUID(bytes=dice.bytes(16))) for _ in names]
    for _ in range(LISTENERS):
        anywhere = ARTISTS ** dice.random(2 * EACH)
        nearby = (ARTISTS / SCENES) ** dice.random(2 * EACH) // 1 * SCENES + dice.integers(SCENES)
        drawn = dice.permutation(np.append(anywhere, nearby)).astype(int) % ARTISTS
        yield [
            (names[artist], mbids[artist] if dice.random() > 0.22 else None, 5_000 // place)
            for place, artist in enumerate(list(dict.fromkeys(drawn.tolist()))[:EACH], 1)
        ]


async def measure(folder: str) -> None:
    async with Services() as services:
        publish(services, archive := dump(listeners()))
        print(f"{LISTENERS * EACH:,} pairs in {len(archive) / 1e6:.0f} MB")
        settings = {"RINGO_DATA": folder, "RINGO_CONTACT": "ops@example.org", "RINGO_OFFLINE": "0"}
        for label in ("On a new installation", "Refreshed"):
            start = time.perf_counter()
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-c", _COMMAND.format(addresses=services.addresses)),
                *("starter", "listenbrainz", "--yes", "--megabytes", "2000"),
                cwd=Path(__file__).parents[1],
                env=os.environ | settings,
                stdout=asyncio.subprocess.PIPE,
            )
            said = (await child.communicate())[0].decode()
            peak = int(re.search(r"VmHWM:\s*(\d+)", said)[1]) * 1024 / 1e6
            result = re.search("The atlas now.*", said)[0]
            print(f"{label}: {time.perf_counter() - start:.0f} s, {peak:.0f} MB. {result}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(measure(scratch))
