"""The bot with look-ups on, against loopback servers."""

import asyncio
from contextvars import Context

import pytest

from engine.lookups.web import Web
from tests.cogs.stage import staged
from tests.engine.lookups.services import KEY, Services


@pytest.fixture
def lastfm_key():
    return KEY


@pytest.fixture
async def services():
    async with Services() as services:
        yield services


@pytest.fixture(autouse=True)
def real_time_for_sockets(monkeypatch):
    """SimCord's clock stands still for the bot's own tasks, so requests run outside them."""
    get = Web.get
    monkeypatch.setattr(
        Web, "get", lambda *args, **more: Context().run(asyncio.create_task, get(*args, **more))
    )


@pytest.fixture
async def stage(data_folder, services, lastfm_key):
    async with staged(data_folder, online=services.online(lastfm_key)) as stage:
        # Tests take the background look-ups one at a time.
        stage.bot.get_cog("Add").fill_in.cancel()
        stage.bot.get_cog("Listening").refresh.cancel()
        yield stage
