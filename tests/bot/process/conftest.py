import re

import pytest

from tests.bot.loopback.host import Host
from tests.bot.loopback.server import TOKEN, Discord


@pytest.fixture
async def discord():
    """A request that Discord refuses fails the test, unless the test has taken the refusal."""
    async with Discord() as discord:
        yield discord
    assert discord.refusals == []


@pytest.fixture
async def host(discord, tmp_path):
    """No process may print a token, nor an error unless the test has struck it from the output."""
    async with Host(discord, tmp_path) as host:
        yield host
    for process in host.processes:
        secrets = f"{re.escape(TOKEN)}|interaction-secret"
        assert not re.search(f"{secrets}|ERROR|CRITICAL|Traceback", process.output), process.output
