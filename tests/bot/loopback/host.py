"""The operator's side: a working folder, and `ringo` processes started in it."""

import asyncio
import os
import signal
import sqlite3
import sys
from asyncio.subprocess import PIPE, STDOUT
from contextlib import closing
from pathlib import Path

from tests.bot.loopback.server import PATIENCE, TOKEN

LAUNCHER = Path(__file__).with_name("launcher.py")
CHECKOUT = Path(__file__).parents[3]


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110 (another process has no event to wait on)
            await asyncio.sleep(0.01)


class Process:
    def __init__(self, child):
        self.child = child
        self.output = ""
        self._reading = asyncio.create_task(self._read())

    @property
    def status(self):
        return self.child.returncode

    async def says(self, words):
        await until(lambda: words in self.output or self._reading.done())
        assert words in self.output, self.output

    async def finished(self):
        async with asyncio.timeout(PATIENCE):
            await self.child.wait()
            await self._reading
        return self

    async def stop(self, how=signal.SIGTERM):
        if self.status is None:
            self.child.send_signal(how)
        return await self.finished()

    async def _read(self):
        async for line in self.child.stdout:
            self.output += line.decode()


class Host:
    def __init__(self, discord, folder):
        self.discord = discord
        self.folder = folder
        self.data = folder / "data"
        self.database = self.data / "ringo.db"
        self.processes = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for process in self.processes:
            await process.stop(signal.SIGKILL)

    async def spawn(self, *arguments, prelude="", typed="", **settings):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("RINGO_")}
        ours = {"DISCORD_TOKEN": TOKEN, "RINGO_DATA": str(self.data), "PYTHONPATH": str(CHECKOUT)}
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", LAUNCHER, self.discord.address, prelude, *arguments),
            cwd=self.folder,
            env=inherited | ours | settings | {"RINGO_OFFLINE": "1"},
            stdin=PIPE,
            stdout=PIPE,
            stderr=STDOUT,
            # With no terminal, a hidden prompt reads what is typed here.
            start_new_session=True,
        )
        child.stdin.write(typed.encode())
        child.stdin.close()
        self.processes.append(process := Process(child))
        return process

    async def ringo(self, *arguments, **options):
        """Run a command to its end."""
        return await (await self.spawn(*arguments, **options)).finished()

    async def start(self, **options):
        """`ringo run`, once it has connected."""
        connected = self.discord.gateway.connected
        connected.clear()
        bot = await self.spawn("run", **options)
        await until(lambda: connected.is_set() or bot.status is not None)
        assert bot.status is None, (await bot.finished()).output
        return bot

    def query(self, sql, *values):
        """Read-only, so that it leaves the bot to recover from a kill by itself."""
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(sql, values).fetchall()

    def scores(self):
        """Every member's scores, by account and the item's name."""
        rows = self.query(
            """SELECT account, name, tenths FROM ratings
               JOIN members ON members.id = member JOIN items ON items.id = item"""
        )
        return {(account, name): tenths / 10 for account, name, tenths in rows}
