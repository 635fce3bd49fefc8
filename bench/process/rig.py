"""A bot under measurement, and the figures taken from it."""

import os
import random
import re
import shutil
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from bench.process.installations import Installation
from cogs.ui.card import GREY, RED
from engine.service.state.models import PROVISIONAL_ABOVE
from tests.bot.loopback.host import Host, Process
from tests.bot.loopback.server import Answer, Discord


@dataclass(frozen=True)
class Plan:
    scratch: Path
    named_ratings: Path | None
    soak_minutes: int


class Times(list[float]):
    """Milliseconds from the event leaving Discord to the whole answer arriving there."""

    async def take(self, request: Awaitable[Any]) -> Any:
        started = time.perf_counter()
        answer = await request
        self.append((time.perf_counter() - started) * 1000)
        return answer

    def cells(self) -> list[str]:
        return [f"{np.median(self):.1f}", f"{np.percentile(self, 99):.1f}"]


class Rig:
    bot: Process

    def __init__(self, host: Host, installation: Installation) -> None:
        self.host = host
        self.discord: Discord = host.discord
        self.installation = installation
        self.chance = random.Random(1)

    async def start(self, prelude: str = "") -> None:
        """Start the bot, and wait until the work that follows a start is over."""
        self.bot = await self.host.start(prelude=prelude)
        await self.bot.says("Backed up")
        if self.installation.ratings > PROVISIONAL_ABOVE:
            await self.bot.says("Fitted music to")

    def member(self) -> int:
        return self.chance.choice(self.installation.accounts)

    def artist(self) -> str:
        return self.chance.choice(self.installation.names)

    def megabytes(self, figure: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.bot.child.pid}/status").read_text()
        return int(re.findall(rf"{figure}:\s+(\d+)", status)[0]) * 1024 / 1e6

    def processor_seconds(self) -> float:
        """Of all the bot's threads. A busy machine disturbs it less than it does the clock."""
        fields = Path(f"/proc/{self.bot.child.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@asynccontextmanager
async def rigged(plan: Plan, installation: Installation) -> AsyncIterator[Rig]:
    """A fresh copy of the installation. An error in the bot's log voids the measurement."""
    with TemporaryDirectory(dir=plan.scratch) as folder:
        async with Discord() as discord, Host(discord, Path(folder)) as host:
            host.data.mkdir()
            shutil.copy(await installation.database(plan.scratch), host.database)
            yield Rig(host, installation)
            for process in host.processes:
                if "ERROR" in process.output:
                    raise RuntimeError(f"The bot logged an error:\n{process.output}")


def is_refusal(answer: Answer) -> bool:
    """Or a question about a name."""
    return any(
        embed.get("color") in (RED.value, GREY.value) and "title" not in embed
        for embed in answer.shown.get("embeds", ())
    )


def accepted(answer: Answer) -> Answer:
    """A refusal is quick, and must not be taken for an answer."""
    if is_refusal(answer):
        raise RuntimeError(f"The bot refused: {answer.shown['embeds'][0]['description']}")
    return answer
