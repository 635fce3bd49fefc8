"""One real request of each kind to each outside service, through the code that the bot uses."""

from collections.abc import AsyncIterator, Awaitable, Iterable
from http import HTTPStatus
from typing import NamedTuple, TypeVar

import aiohttp

from engine.catalogue.music_links import MusicLink, music_links
from engine.errors import RingoError
from engine.lookups import dumps
from engine.lookups.downloads import StarterPanel
from engine.lookups.lastfm import LastFm
from engine.lookups.listenbrainz import ListenBrainz
from engine.lookups.musicbrainz import MusicBrainz, cover_url
from engine.lookups.plays import Played, Scrobbler
from engine.lookups.web import Online, Service, Web, user_agent

T = TypeVar("T")

# Every service has plenty on them, so an empty answer is a fault.
ARTIST = "Radiohead"
# Public accounts of the services' founders, which their own documentation uses as examples.
LISTENERS = {Service.LISTENBRAINZ: "rob", Service.LASTFM: "rj"}
_OF_THE_DUMP = 2 * 10**6


class Outcome(NamedTuple):
    request: str
    # Empty if the reply had the expected shape.
    fault: str = ""


async def probe(online: Online, panels: Iterable[StarterPanel]) -> AsyncIterator[Outcome]:
    """A request that needs an id from an earlier one is left out if that failed."""
    async with Web(online.contact, online.addresses, online.pace) as web:
        probes = _Probes(online, web)
        for step in (probes.artists, probes.listeners, lambda: probes.files(panels)):
            await step()
            while probes.outcomes:
                yield probes.outcomes.pop(0)


class _Probes:
    def __init__(self, online: Online, web: Web) -> None:
        self._online, self._web = online, web
        self._musicbrainz, self._listenbrainz = MusicBrainz(web), ListenBrainz(web)
        self.outcomes: list[Outcome] = []

    async def artists(self) -> None:
        brainz = self._musicbrainz
        if not (found := await self._try("MusicBrainz: a search", brainz.search_artists(ARTIST))):
            return
        mbid = found[0].mbid
        if artist := await self._try("MusicBrainz: an artist", brainz.artist(mbid)):
            await self._try("MusicBrainz: a pasted link", self._follow(artist.links))
        if albums := await self._try("MusicBrainz: their albums", brainz.studio_albums(mbid)):
            album = MusicLink("", entity=("release-group", albums[0].mbid))
            await self._try("MusicBrainz: an album", brainz.linked(album))
            cover = cover_url(albums[0].mbid, self._online.addresses.covers)
            await self._try("Cover Art Archive: a cover", self._exists(cover))
        for kind in ("release", "recording"):
            await self._try(f"MusicBrainz: a {kind}", self._any_record(kind, mbid))
        await self._try("ListenBrainz: similar artists", self._listenbrainz.similar_artists(mbid))

    async def listeners(self) -> None:
        await self._try("ListenBrainz: new releases", self._listenbrainz.fresh_releases(7))
        scrobblers: dict[Service, Scrobbler] = {Service.LISTENBRAINZ: self._listenbrainz}
        if key := self._online.lastfm_key:
            scrobblers[Service.LASTFM] = LastFm(self._web, key)
        for service, one in scrobblers.items():
            name, user = service.value, LISTENERS[service]
            await self._try(f"{name}: {user}'s artists", one.top_artists(user))
            await self._try(f"{name}: {user}'s albums", one.top_albums(user))
            await self._try(f"{name}: what {user} is playing", one.playing(user), may_be_empty=True)

    async def files(self, panels: Iterable[StarterPanel]) -> None:
        await self._try("ListenBrainz: the start of its dump", self._first_listener())
        for panel in panels:
            await self._try(f"GroupLens: the {panel.name} panel", self._exists(panel.address))

    async def _try(self, request: str, call: Awaitable[T], may_be_empty: bool = False) -> T | None:
        try:
            found = await call
        except RingoError as error:
            self.outcomes.append(Outcome(request, str(error)))
            return None
        fault = "" if found or may_be_empty else "The reply lacks what it should have."
        self.outcomes.append(Outcome(request, fault))
        return found

    async def _follow(self, addresses: Iterable[str]) -> object:
        links = music_links(" ".join(addresses))
        spotify = [link for link in links if link.address.startswith("https://open.spotify.com/")]
        return links and await self._musicbrainz.linked((spotify or links)[0])

    async def _any_record(self, kind: str, artist: str) -> object:
        mbid = await self._musicbrainz.any_record(kind, artist)
        return mbid and await self._musicbrainz.linked(MusicLink("", entity=(kind, mbid)))

    async def _first_listener(self) -> list[Played]:
        first: list[Played] = []

        def take(played: list[Played]) -> bool:
            first.extend(played)
            return not first

        await dumps.stream(self._online, _OF_THE_DUMP, take, lambda *_: None)
        return first

    async def _exists(self, address: str) -> bool:
        headers = {"User-Agent": user_agent(self._online.contact)}
        timeout = aiohttp.ClientTimeout(total=self._online.pace.deadline)
        try:
            async with aiohttp.request(
                "HEAD", address, headers=headers, timeout=timeout, allow_redirects=False
            ) as got:
                if got.status >= HTTPStatus.BAD_REQUEST:
                    raise RingoError(f"It answered HTTP {got.status}.")
        except (aiohttp.ClientError, TimeoutError) as error:
            raise RingoError(f"It cannot be reached ({type(error).__name__}).") from error
        return True
