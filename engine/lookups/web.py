"""The one client for outside services: polite to them, and never long in answering."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from http import HTTPStatus
from importlib.metadata import version
from typing import Generic, Self, TypeVar

import aiohttp
from aiolimiter import AsyncLimiter
from cachetools import TTLCache
from pydantic import TypeAdapter, ValidationError
from yarl import URL

from engine.errors import RingoError
from engine.lookups.certificates import unverified

T = TypeVar("T")

LARGEST_REPLY = 2 * 2**20
UNREADABLE = "down, or sending replies that Ringo cannot read,"
_ANSWERS = (HTTPStatus.OK, HTTPStatus.NO_CONTENT, HTTPStatus.NOT_FOUND)
# Last.fm gives the reason for these in the body.
_REFUSALS = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)
_MOVED = (301, 302, 307, 308)
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_MOST_REDIRECTS = 3
_ENTRY = 500  # bytes that the cache needs for a reply, beside its body
_LONGEST_PAUSE = 60.0  # seconds, whatever a service asks for


class Service(Enum):
    MUSICBRAINZ = "MusicBrainz"
    LISTENBRAINZ = "ListenBrainz"
    LASTFM = "Last.fm"


class Busy(RingoError):
    """A service gave no usable answer, which says nothing of whether the thing exists."""

    def __init__(self, service: Service, state: str) -> None:
        self.cause = f"{service.value} is {state.rstrip(',')}"
        super().__init__(f"{service.value} is {state} just now, so try again in a minute.")


class Unverified(Busy):
    """Trying again will not help until the operator has mended it."""

    def __init__(self, service: Service, error: aiohttp.ClientConnectorCertificateError) -> None:
        self.cause = f"the certificate of {service.value} could not be verified"
        RingoError.__init__(self, unverified(service.value, error))


@dataclass(frozen=True, slots=True)
class Addresses:
    musicbrainz: str = "https://musicbrainz.org/ws/2"
    listenbrainz: str = "https://api.listenbrainz.org/1"
    listenbrainz_labs: str = "https://labs.api.listenbrainz.org"
    lastfm: str = "https://ws.audioscrobbler.com/2.0/"
    dumps: str = "https://data.metabrainz.org/pub/musicbrainz/listenbrainz/fullexport/"
    covers: str = "https://coverartarchive.org"


@dataclass(frozen=True, slots=True)
class Pace:
    """Times are in seconds."""

    interval: float = 1.1  # between requests to one service; each allows one a second
    attempts: int = 3
    timeout: float = 8  # for one attempt
    deadline: float = 15  # for a look-up, with its queueing and retries
    queue: int = 10  # look-ups under way at one service
    cache_life: float = 3600
    cache_bytes: int = 8 * 2**20


@dataclass(frozen=True, slots=True)
class Online:
    # Where the services can reach the operator.
    contact: str
    addresses: Addresses = field(default_factory=Addresses)
    pace: Pace = field(default_factory=Pace)
    lastfm_key: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Reply(Generic[T]):
    status: int  # 200, 204 or 404, or a refusal that the content explains
    content: T | None


def user_agent(contact: str) -> str:
    if not contact.strip():
        raise RingoError("Look-ups need a contact: an e-mail or web address for the operator.")
    return f"Ringo/{version('ringo-bot')} ( {contact} )"


class _Gate:
    """The turn-taking of everyone who wants one service."""

    def __init__(self, interval: float) -> None:
        self.waiting = 0
        self._limiter = AsyncLimiter(1, interval)
        self._closed_until = 0.0

    @property
    def pause(self) -> float:
        return max(0.0, self._closed_until - time.monotonic())

    def close_for(self, seconds: float) -> None:
        if seconds > self.pause:
            self._closed_until = time.monotonic() + min(seconds, _LONGEST_PAUSE)

    async def turn(self) -> None:
        await self._limiter.acquire()
        while pause := self.pause:  # then queue again, lest all who waited leave at once
            await asyncio.sleep(pause)
            await self._limiter.acquire()


class Web:
    """Make one for the whole process, since the services count requests by IP address.

    `contact` is a web or e-mail address at which they can reach the operator.
    """

    def __init__(
        self, contact: str, addresses: Addresses | None = None, pace: Pace | None = None
    ) -> None:
        self.addresses = addresses or Addresses()
        self._pace = pace or Pace()
        self._headers = {"User-Agent": user_agent(contact), "Accept": "application/json"}
        self._gates = {service: _Gate(self._pace.interval) for service in Service}
        self._cache: TTLCache[URL, bytes] = TTLCache(
            self._pace.cache_bytes, self._pace.cache_life, getsizeof=lambda body: len(body) + _ENTRY
        )
        self._session: aiohttp.ClientSession | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def get(
        self,
        service: Service,
        address: str,
        query: Mapping[str, str | int],
        shape: TypeAdapter[T],
        *,
        keep: bool = True,
        largest: int = LARGEST_REPLY,
    ) -> Reply[T]:
        """Fetch JSON of a known shape, or raise Busy. Never `keep` a personal reply."""
        url = URL(address, encoded=True).with_query(query)
        if cached := self._cache.get(url):
            return Reply(HTTPStatus.OK, shape.validate_json(cached))
        status, body = await self._queue(service, url, largest)
        if status != HTTPStatus.OK and not _is_explained(service, status):
            return Reply(status, None)
        try:
            content = await asyncio.to_thread(shape.validate_json, body)
        except ValidationError as error:
            raise Busy(service, UNREADABLE) from error
        if keep:
            with suppress(ValueError):  # larger than the whole cache
                self._cache[url] = body
        return Reply(status, content)

    async def _queue(self, service: Service, url: URL, largest: int) -> tuple[int, bytes]:
        gate = self._gates[service]
        if gate.waiting >= self._pace.queue:
            raise Busy(service, "busy")
        gate.waiting += 1
        try:
            async with asyncio.timeout(self._pace.deadline):
                return await self._persist(service, url, largest)
        except TimeoutError:
            raise Busy(service, "busy or slow") from None
        finally:
            gate.waiting -= 1

    async def _persist(self, service: Service, url: URL, largest: int) -> tuple[int, bytes]:
        gate, state = self._gates[service], "busy"
        for attempt in range(self._pace.attempts):
            if gate.pause >= self._pace.deadline:
                break
            try:
                status, body = await self._request(service, url, largest)
            except TimeoutError:
                state = "busy or slow"
            except aiohttp.ClientConnectorCertificateError as error:
                raise Unverified(service, error) from error
            except aiohttp.ClientError:
                state = "down or out of reach"
            else:
                if status in _ANSWERS or _is_explained(service, status):
                    return status, body
                if status not in _BUSY and status < HTTPStatus.INTERNAL_SERVER_ERROR:
                    raise Busy(service, f"refusing Ringo's requests (HTTP {status})")
                state = "busy" if status in _BUSY else "down"
            gate.close_for(self._pace.interval * 2**attempt)
        raise Busy(service, state)

    async def _request(self, service: Service, url: URL, largest: int) -> tuple[int, bytes]:
        gate = self._gates[service]
        self._session = session = self._session or aiohttp.ClientSession(
            headers=self._headers, timeout=aiohttp.ClientTimeout(total=self._pace.timeout)
        )
        # Redirects are followed here so that each waits its turn, and none leaves the service.
        for _ in range(_MOST_REDIRECTS + 1):
            await gate.turn()
            async with session.get(url, allow_redirects=False) as response:
                gate.close_for(_requested_pause(response))
                if response.status not in _MOVED:
                    return response.status, await read_body(service, response, largest)
                with suppress(KeyError, ValueError):
                    path = url.join(URL(response.headers["Location"])).raw_path
                    url = url.with_path(path, encoded=True).with_query(url.query)
        return response.status, b""


def _is_explained(service: Service, status: int) -> bool:
    return service is Service.LASTFM and status in _REFUSALS


def _requested_pause(response: aiohttp.ClientResponse) -> float:
    headers = response.headers
    spent = headers.get("X-RateLimit-Remaining") == "0" or response.status in _BUSY
    asked = headers.get("Retry-After") or headers.get("X-RateLimit-Reset-In", "")
    return float(asked) if spent and asked.isdecimal() else 0.0


async def read_body(service: Service, response: aiohttp.ClientResponse, largest: int) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > largest:
            raise Busy(service, "down, or sending replies too large to read,")
    return bytes(body)
