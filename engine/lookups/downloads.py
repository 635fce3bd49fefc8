"""The public panels that `ringo starter` offers, and how one is fetched and checked."""

import asyncio
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import aiohttp

from engine.errors import RingoError
from engine.lookups.certificates import unverified

LARGEST_DOWNLOAD = 32 * 2**20
TIMEOUT = aiohttp.ClientTimeout(total=900, sock_connect=20, sock_read=60)

Progress = Callable[[int, int | None], object]  # bytes so far, and in all if the server says


@dataclass(frozen=True, slots=True)
class StarterPanel:
    name: str
    title: str
    domain: str
    address: str
    sha256: str
    licence: str  # a summary; the terms themselves are at `terms` and in the archive
    terms: str


LASTFM = StarterPanel(
    name="lastfm",
    title="Last.fm 2k: the artists that 1,892 listeners played most in 2011",
    domain="music",
    address="https://files.grouplens.org/datasets/hetrec2011/hetrec2011-lastfm-2k.zip",
    sha256="6738f48195667ff03caaab4d32ca9a3133d8cc026b7c3cdaf6ce1010e913c59c",
    licence=(
        "For non-commercial use only; anything else has to be agreed with Last.fm. Credit "
        "Last.fm as the source. Ignacio Fernández-Tobías, Iván Cantador and Alejandro Bellogín "
        "compiled it for the HetRec 2011 workshop."
    ),
    terms="https://grouplens.org/datasets/hetrec-2011/",
)
MOVIELENS = StarterPanel(
    name="movielens",
    title="MovieLens latest-small: 100,836 film ratings by 610 people",
    domain="films",
    address="https://files.grouplens.org/datasets/movielens/ml-latest-small.zip",
    sha256="696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436",
    licence=(
        "Offered for research, with no warranty, by GroupLens at the University of Minnesota. "
        "Earning money with it needs their permission. Credit it in what you publish, claim no "
        "endorsement, and pass it on only under the same terms."
    ),
    terms="https://files.grouplens.org/datasets/movielens/ml-latest-small-README.html",
)
PANELS = {panel.name: panel for panel in (LASTFM, MOVIELENS)}


async def download(panel: StarterPanel, target: Path, progress: Progress) -> None:
    """Save the panel's archive as `target`. Nothing is written unless the checksum matches."""
    try:
        archive = await _fetch(panel, progress)
    except aiohttp.ClientConnectorCertificateError as error:
        raise RingoError(unverified(error.host, error)) from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise _unavailable(panel, "it is slow or out of reach") from error
    await asyncio.to_thread(_save, panel, archive, target)


def verify(panel: StarterPanel, path: Path) -> None:
    """Raise unless this file is the panel's archive, byte for byte."""
    try:
        with path.open("rb") as file:
            archive = file.read(LARGEST_DOWNLOAD)
    except OSError as error:
        raise RingoError(f"Cannot read {path}: {error.strerror}.") from error
    _check(panel, archive, path.name)


async def _fetch(panel: StarterPanel, progress: Progress) -> bytes:
    archive = bytearray()
    async with (
        aiohttp.ClientSession(timeout=TIMEOUT) as session,
        session.get(panel.address) as got,
    ):
        if got.status != HTTPStatus.OK:
            raise _unavailable(panel, f"the server answered HTTP {got.status}")
        async for chunk in got.content.iter_any():
            archive += chunk
            if len(archive) > LARGEST_DOWNLOAD:
                raise _unavailable(panel, "the server is sending far too much")
            progress(len(archive), got.content_length)
    return bytes(archive)


def _save(panel: StarterPanel, archive: bytes, target: Path) -> None:
    _check(panel, archive, "The download")
    try:
        target.write_bytes(archive)
    except OSError as error:
        raise RingoError(f"Cannot write {target}: {error.strerror}.") from error


def _check(panel: StarterPanel, archive: bytes, what: str) -> None:
    if hashlib.sha256(archive).hexdigest() != panel.sha256:
        raise RingoError(
            f"{what} does not have the {panel.name} panel's checksum, so it is damaged, "
            "repacked or another edition."
        )


def _unavailable(panel: StarterPanel, cause: str) -> RingoError:
    return RingoError(
        f"Cannot download {panel.address}, as {cause}: try later, or fetch it and use --from."
    )
