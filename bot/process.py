"""The running bot's life: starting, tending its backups, and stopping when it is told to."""

import asyncio
import gc
import logging
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import discord
from threadpoolctl import threadpool_limits

from bot.application import look_up, pause_before_connecting, profile_link, reaching_discord
from bot.client import RingoBot
from bot.memory import collect_daily, give_back, return_memory, share_one_heap
from bot.settings import Settings
from cogs.framework.permissions import invite_link
from engine.collector import set_aside
from engine.errors import RingoError
from engine.periods import HOUR
from engine.service.ringo import Ringo
from engine.store.connection import DATABASE_FILE
from engine.store.maintenance.backups import tend_backups
from engine.store.maintenance.folder import check_writable, occupy

log = logging.getLogger(__name__)

# Seconds that requests in hand are given at a stop; Docker kills after ten.
GRACE = 5


async def serve(settings: Settings, token: str) -> None:
    """Run until SIGTERM or SIGINT."""
    share_one_heap()
    # A second BLAS thread would spin on the core that answers members.
    threadpool_limits(1)
    # A refit then holds the interpreter for 1 ms at a time, rather than 5.
    sys.setswitchinterval(0.001)
    # Most of a reply's objects then die before a collection has looked at them.
    gc.set_threshold(5_000)
    loop, life = asyncio.get_running_loop(), asyncio.create_task(_live(settings, token))

    def stop() -> None:
        if not life.cancelling():
            log.info("Stopping")
            life.cancel()

    for number in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(number, stop)
        except NotImplementedError:  # on Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
    with suppress(asyncio.CancelledError):
        await life
    log.info("Stopped")


async def _live(settings: Settings, token: str) -> None:
    database = settings.data / DATABASE_FILE
    check_writable(database)
    contact = settings.contact
    # Asked before a first start too, so that a bad token leaves nothing behind.
    if not database.exists() or not (contact or settings.offline):
        application = await look_up(token)
        contact = contact or profile_link(application.id)
    online = None if settings.offline else settings.online(contact)
    with occupy(settings.data):
        async with (
            await Ringo.open(
                settings.data, algorithm=settings.algorithm, online=online, warming=True
            ) as ringo,
            RingoBot(ringo, settings.operators) as bot,
        ):
            # What has been built so far lasts, so the collector need not pause to walk it again.
            set_aside()
            gc.enable()
            chores = [
                asyncio.create_task(chore)
                for chore in (
                    _warm_and_tend(ringo, bot, database),
                    return_memory(),
                    collect_daily(),
                )
            ]
            try:
                with reaching_discord():
                    await _connect(bot, token, database)
            finally:
                for chore in chores:
                    chore.cancel()
                await bot.wind_down(GRACE)
                await asyncio.wait(chores)


async def _connect(bot: RingoBot, token: str, database: Path) -> None:
    await bot.login(token)
    assert bot.application_id is not None
    print(f"Add Ringo to a server: {invite_link(bot.application_id)}", flush=True)
    bot.shard_count, _, allowed = await bot.http.get_bot_gateway()
    log.info("Using %s, with %d shard(s)", database, bot.shard_count)
    limits = discord.SessionStartLimits(**allowed)
    if pause := pause_before_connecting(limits, bot.shard_count):
        log.warning(
            "Only %d of today's %d connections to Discord are left, so Ringo waits %.0f s",
            limits.remaining,
            limits.total,
            pause,
        )
        await asyncio.sleep(pause)
    await bot.connect()


async def _warm_and_tend(ringo: Ringo, bot: RingoBot, database: Path) -> None:
    try:
        await ringo.warm()
    except Exception:
        log.exception("The first fit failed; it is tried again at the next question")
    set_aside()
    await give_back()
    await bot.wait_until_ready()
    loop, stopping = asyncio.get_running_loop(), threading.Event()
    # Leaving the block waits for the thread, so that the database is closed after it.
    with ThreadPoolExecutor(1, "backup") as thread:
        try:
            while True:
                await loop.run_in_executor(thread, _tend, database, stopping)
                await asyncio.sleep(HOUR)
        finally:
            stopping.set()


def _tend(database: Path, stopping: threading.Event) -> None:
    try:
        if made := tend_backups(database, time.time(), stopping.is_set):
            log.info("Backed up to %s", made)
    except (RingoError, OSError) as error:
        if not stopping.is_set():
            log.error("Today's backup has not been made: %s", error)
