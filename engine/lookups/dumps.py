"""The start of ListenBrainz's statistics dump, read as it arrives and never saved."""

import asyncio
import io
import re
import tarfile
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any

import aiohttp
from pydantic import BaseModel, ValidationError
from zstandard import ZstdDecompressor, ZstdError

from engine.errors import RingoError
from engine.lookups.certificates import unverified
from engine.lookups.downloads import TIMEOUT, Progress
from engine.lookups.listenbrainz import PlayedRow
from engine.lookups.musicbrainz import is_placeholder
from engine.lookups.plays import Played
from engine.lookups.web import LARGEST_REPLY, Online, Service, read_body, user_agent

_FOLDER = re.compile(r"listenbrainz-dump-([0-9]+)-[0-9-]+-full")
_ARCHIVE = re.compile(r"listenbrainz-statistics-dump-[0-9-]+\.tar\.zst")
_ARTISTS = "/statistics/artists_all_time.jsonl"
# The newest folder may still be filling.
_FOLDERS_TRIED = 4
_LONGEST_LINE = 4 * 2**20

# Takes one listener's artists, most played first, and says whether it has room for more.
Take = Callable[[list[Played]], bool]


class _Listener(BaseModel):
    data: list[PlayedRow]


class _Enough(Exception):
    """The reading has reached its cap."""


class _Capped(io.RawIOBase):
    def __init__(self, read: Callable[[int], bytes], cap: int, progress: Progress) -> None:
        self._read, self._cap, self._progress = read, cap, progress
        self._done = 0

    def read(self, size: int = -1) -> bytes:
        if self._done >= self._cap:
            raise _Enough
        chunk = self._read(min(size, self._cap - self._done))
        self._done += len(chunk)
        self._progress(self._done, self._cap)
        return chunk


async def stream(online: Online, cap: int, take: Take, progress: Progress) -> None:
    """Read up to `cap` bytes of the newest dump. Raises if it breaks off sooner."""
    loop = asyncio.get_running_loop()
    async with _session(online) as session:
        address = await _newest(session, online.addresses.dumps)
        async with session.get(address, raise_for_status=True) as got:

            def read(size: int) -> bytes:
                return asyncio.run_coroutine_threadsafe(got.content.read(size), loop).result()

            await asyncio.to_thread(_read, _Capped(read, cap, progress), take)


def read_file(path: Path, cap: int, take: Take, progress: Progress) -> None:
    """The same from a file, which may be just the start of an archive."""
    try:
        with path.open("rb") as file:
            _read(_Capped(file.read, min(cap, path.stat().st_size), progress), take)
    except OSError as error:
        raise RingoError(f"Cannot read {path}: {error.strerror}.") from error


@asynccontextmanager
async def _session(online: Online) -> AsyncIterator[aiohttp.ClientSession]:
    headers = {"User-Agent": user_agent(online.contact)}
    # A large cap on a slow line may take hours, so only silence counts as failure.
    timeout = aiohttp.ClientTimeout(sock_connect=TIMEOUT.sock_connect, sock_read=TIMEOUT.sock_read)
    try:
        async with aiohttp.ClientSession(headers=headers, timeout=timeout) as session:
            yield session
    except aiohttp.ClientConnectorCertificateError as error:
        raise RingoError(unverified(error.host, error)) from error
    except aiohttp.ClientResponseError as error:
        raise _unusable(f"cannot be had (HTTP {error.status})") from error
    except aiohttp.ClientPayloadError as error:
        raise _unusable("broke off") from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise _unusable("is slow or out of reach") from error


async def _newest(session: aiohttp.ClientSession, root: str) -> str:
    async def listing(address: str) -> str:
        async with session.get(address) as got:
            if got.status == HTTPStatus.NOT_FOUND:
                return ""
            got.raise_for_status()
            return (await read_body(Service.LISTENBRAINZ, got, LARGEST_REPLY)).decode("latin-1")

    folders = {int(found[1]): found[0] for found in _FOLDER.finditer(await listing(root))}
    for number in sorted(folders, reverse=True)[:_FOLDERS_TRIED]:
        if archive := _ARCHIVE.search(await listing(folder := f"{root}{folders[number]}/")):
            return folder + archive[0]
    raise _unusable(f"is not listed at {root}")


def _read(source: Any, take: Take) -> None:
    try:
        for line in _lines(source):
            played = [
                Played(row.artist_name, row.artist_mbid or None, row.listen_count)
                for row in _Listener.model_validate_json(line).data
                if row.artist_name and not is_placeholder(row.artist_mbid, row.artist_name)
            ]
            if not take(sorted(played, key=lambda artist: -artist.plays)):
                return
    except _Enough:
        return
    except (ZstdError, tarfile.TarError, ValidationError) as error:
        raise _unusable("is damaged, cut short or in another format") from error


def _lines(source: Any) -> Iterator[bytes]:
    unpacked = ZstdDecompressor().stream_reader(source, read_across_frames=True)
    with tarfile.open(fileobj=unpacked, mode="r|") as archive:
        for member in archive:
            if member.name.endswith(_ARTISTS) and (file := archive.extractfile(member)):
                while line := file.readline(_LONGEST_LINE):
                    yield line
                return
    raise _unusable("has no list of artists")


def _unusable(fault: str) -> RingoError:
    return RingoError(f"ListenBrainz's dump {fault}, so nothing was changed.")
