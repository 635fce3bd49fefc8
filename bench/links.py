"""`python -m bench.links SCRATCH`: links and listening at a million ratings, on loopback."""

import asyncio
import random
import shutil
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from bench.process.installations import MILLION
from engine.catalogue.previews import Preview
from engine.lookups.web import Service
from engine.service.recommend.advice import Wish
from tests.bot.loopback.payloads import SERVER
from tests.engine.installation import installed
from tests.engine.lookups.services import Services

ASKED = 60
SPOTIFY = "https://open.spotify.com/album/1"


async def one_member(there, services, account, times):
    ringo, viewer, dice = there.ringo, await there.viewer(account, SERVER), random.Random(account)
    names = dice.sample(MILLION.names, 1_000)
    services.listeners["ann"] = [(name, None, 2_000 - at) for at, name in enumerate(names)]
    services.played_albums["ann"] = [(name, "Volume 1", 50) for name in names[:200]]
    services.playing["ann"] = ("Track", names[0], "Volume 2")
    preview = Preview(SPOTIFY, "Volume 1", f"{names[1]} · Album · 1997 · 9 songs")

    async def timed(label, call):
        start = time.perf_counter()
        result = await call
        times[label].append((time.perf_counter() - start) * 1_000)
        return result

    listening = ringo.listening
    await timed("Rate this", ringo.links.follow(viewer, SPOTIFY, [preview]))
    await timed("/suggest unlinked", ringo.advice.suggest(viewer, Wish(there.music)))
    await timed("/link with 1,200 names", listening.link(viewer, Service.LISTENBRAINZ, "ann"))
    await timed("/link's list", listening.unrated(viewer, 8))
    await timed("/np", listening.playing(viewer, await listening.linked(viewer)))
    await timed("/suggest when linked", ringo.advice.suggest(viewer, Wish(there.music)))
    await timed("/unlink", listening.unlink(viewer))


async def measure(folder):
    times = defaultdict(list)
    async with Services() as services, installed(folder, online=services.online()) as there:
        await there.ringo.warm()
        for account in MILLION.accounts[:ASKED]:
            await one_member(there, services, account, times)
    for label, taken in times.items():
        median, slow = np.percentile(taken, [50, 95])
        print(f"{label}: {median:.0f} ms, and {slow:.0f} ms at p95")


if __name__ == "__main__":
    with TemporaryDirectory() as copy, threadpool_limits(1):
        shutil.copy(asyncio.run(MILLION.database(Path(sys.argv[1]))), copy)
        asyncio.run(measure(Path(copy)))
