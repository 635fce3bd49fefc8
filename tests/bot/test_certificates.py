"""A certificate that cannot be verified is called that, and not a fault of the network."""

import ssl
import subprocess
from dataclasses import replace

import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from bot.application import look_up
from engine.errors import RingoError
from engine.lookups.downloads import MOVIELENS, download
from engine.lookups.musicbrainz import MusicBrainz
from engine.lookups.web import Addresses, Web
from tests.engine.lookups.services import QUICK


@pytest.fixture
async def address(tmp_path):
    """Of a server whose certificate no root on this machine vouches for."""
    server = Server(web.Application(), host="127.0.0.1")
    await server.start_server(ssl=self_signed(tmp_path))
    yield str(server.make_url("")).rstrip("/")
    await server.close()


def self_signed(folder):
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert", folder / "key")
    return context


async def test_when_logging_in(address, monkeypatch):
    monkeypatch.setattr(discord.http.Route, "BASE", address)
    with pytest.raises(RingoError, match="root certificates"):
        await look_up("any.token")


async def test_when_looking_something_up(address):
    async with Web("ops@example.org", Addresses(address, address, address), QUICK) as client:
        with pytest.raises(RingoError, match="root certificates"):
            await MusicBrainz(client).search_artists("Queen")


async def test_when_downloading(address, tmp_path):
    with pytest.raises(RingoError, match="root certificates"):
        await download(replace(MOVIELENS, address=address), tmp_path / "zip", lambda *_: None)
