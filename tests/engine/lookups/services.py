"""MusicBrainz, ListenBrainz and a file server on a loopback port, with their documented quirks.

async with Services() as services, services.web() as web:
    low = services.add_artist("Low", albums=[album("Trust", "2002-09-24")])
    services.faults.append(Fault(503, stall=5))
"""

import asyncio
import re
import unicodedata
from collections import deque
from dataclasses import dataclass, field, fields, replace
from itertools import count
from uuid import UUID

from aiohttp import web
from aiohttp.test_utils import TestServer
from aiohttp.web import middleware

from engine.lookups.listenbrainz import ALGORITHM
from engine.lookups.web import Addresses, Pace, Web

QUICK = Pace(interval=0.001)
KEY = "0123456789abcdef0123456789abcdef"
# One for each of `Addresses`, so that no request can leave the machine.
_ROOTS = ("/ws/2", "/1", "/labs", "/2.0/", "/files/dumps/", "/covers")
assert len(_ROOTS) == len(fields(Addresses))
_ids = count(1)
_MBID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_IDENTIFIED = re.compile(r"\S+/\S+ \( \S+ \)")
_PHRASE = re.compile(r'"((?:\\.|[^-+&|!(){}\[\]^"~*?:\\/])+)"')


def new_mbid():
    return str(UUID(int=next(_ids)))


def album(title, date="", secondary=(), primary="Album", official=True):
    return {
        "id": new_mbid(),
        "title": title,
        "first-release-date": date,
        "primary-type": primary,
        "secondary-types": list(secondary),
        "official": official,
    }


def link(url, kind="free streaming", type_id=None, ended=False):
    return {"type": kind, "type-id": type_id, "ended": ended, "url": {"resource": url}}


@dataclass
class Fault:
    """What happens to one request. With no status it is answered as usual, after the stall."""

    status: int | None = None
    stall: float = 0
    headers: dict = field(default_factory=dict)
    body: bytes = b""


class Services:
    def __init__(self):
        self.artists = {}  # by id
        self.albums = {}  # artist's id -> album(...)s
        self.merged = {}  # old id -> surviving id
        self.stray_hits = []  # ids that head every search, however unrelated
        self.listeners = {}  # username -> (name, id or None, plays)s; None if not yet computed
        self.similar = {}  # id -> (id, score)s
        self.files = {}  # name -> bytes, served at file_address(name)
        self.dropped = set()  # files whose connection is lost half way
        self.faults = deque()  # each spoils one request
        self.outage = None  # a Fault that spoils them all
        self.requests = []
        app = web.Application(middlewares=[self._gates])
        app.router.add_get("/ws/2/artist", self._search)
        app.router.add_get("/ws/2/artist/{mbid}", self._lookup)
        app.router.add_get("/ws/2/release-group", self._browse)
        app.router.add_get("/1/stats/user/{name}/artists", self._statistics)
        app.router.add_get("/labs/similar-artists/json", self._similar)
        app.router.add_get("/files/{name:.*}", self._file)
        self._server = TestServer(app, host="127.0.0.1")

    async def __aenter__(self):
        await self._server.start_server()
        self._root = str(self._server.make_url("")).rstrip("/")
        self.addresses = Addresses(*(self._root + path for path in _ROOTS))
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        await self._server.close()

    def web(self, **pace):
        """A client for these servers that does not wait a second between requests."""
        return Web("operator@example.org", self.addresses, replace(QUICK, **pace))

    def file_address(self, name):
        return f"{self._root}/files/{name}"

    def add_artist(self, name, note="", *, mbid=None, aliases=(), links=(), albums=(), **details):
        mbid = mbid or new_mbid()
        self.artists[mbid] = {
            "id": mbid,
            "name": name,
            "disambiguation": note,
            "country": None,
            "type": None,
            "aliases": [{"name": alias, "locale": None, "primary": None} for alias in aliases],
            "relations": list(links),
            **details,
        }
        self.albums[mbid] = list(albums)
        return mbid

    @middleware
    async def _gates(self, request, handler):
        self.requests.append(request)
        fault = self.faults.popleft() if self.faults else self.outage or Fault()
        await asyncio.sleep(fault.stall)
        if fault.status:
            return web.Response(status=fault.status, headers=fault.headers, body=fault.body)
        identified = _IDENTIFIED.fullmatch(request.headers.get("User-Agent", ""))
        if not identified and not request.path.startswith("/files"):
            raise web.HTTPServiceUnavailable
        if request.path.startswith("/ws/2") and request.query.get("fmt") != "json":
            return web.Response(text="<metadata/>", content_type="application/xml")
        response = await handler(request)
        response.headers.update(fault.headers)
        return response

    async def _search(self, request):
        # Stricter than Lucene, which would misread an unescaped query rather than refuse it.
        phrase = _PHRASE.fullmatch(request.query.get("query", ""))
        if not phrase:
            raise web.HTTPBadRequest
        wanted = _fold(re.sub(r"\\(.)", r"\1", phrase[1]))
        hits = [self.artists[mbid] for mbid in self.stray_hits] + [
            artist
            for artist in self.artists.values()
            if any(wanted in _fold(named["name"]) for named in (artist, *artist["aliases"]))
        ]
        limit = int(request.query.get("limit", 25))
        found = [
            _without(artist, "relations") | {"score": 100 - rank}
            for rank, artist in enumerate(hits[: limit if limit <= 100 else 25])
        ]
        return web.json_response({"count": len(hits), "offset": 0, "artists": found})

    async def _lookup(self, request):
        mbid = request.match_info["mbid"]
        if mbid in self.merged:
            raise web.HTTPMovedPermanently(f"/ws/2/artist/{self.merged[mbid]}")
        self._expect_artist(mbid)
        asked = request.query.get("inc", "").split()
        extras = {"aliases": "aliases", "url-rels": "relations", "genres": "genres"}
        unasked = [key for inc, key in extras.items() if inc not in asked]
        return web.json_response(_without(self.artists[mbid], *unasked))

    async def _browse(self, request):
        query = request.query
        self._expect_artist(query["artist"])
        groups = [
            _without(group, "official")
            for group in self.albums[query["artist"]]
            if "type" not in query or str(group["primary-type"]).lower() in query["type"].split("|")
            if group["official"] or query.get("release-group-status") != "website-default"
        ]
        offset, limit = int(query.get("offset", 0)), min(int(query.get("limit", 25)), 100)
        return web.json_response(
            {
                "release-group-count": len(groups),
                "release-group-offset": offset,
                "release-groups": groups[offset : offset + limit],
            }
        )

    def _expect_artist(self, mbid):
        if not _MBID.fullmatch(mbid):
            raise web.HTTPBadRequest
        if mbid not in self.artists:
            raise web.HTTPNotFound

    async def _statistics(self, request):
        if request.match_info["name"] not in self.listeners:
            raise web.HTTPNotFound
        played = self.listeners[request.match_info["name"]]
        if played is None:
            return web.Response(status=204)
        artists = [
            {"artist_name": name, "artist_mbid": mbid, "listen_count": plays}
            for name, mbid, plays in sorted(played, key=lambda row: -row[2])
        ]
        page = artists[: min(int(request.query.get("count", 25)), 1000)]
        return web.json_response({"payload": {"artists": page, "total_artist_count": len(artists)}})

    async def _similar(self, request):
        if request.query.get("algorithm") != ALGORITHM or "artist_mbids" not in request.query:
            raise web.HTTPBadRequest
        reference = request.query["artist_mbids"]
        return web.json_response(
            [
                {
                    "artist_mbid": mbid,
                    "name": self.artists.get(mbid, {}).get("name"),
                    "comment": self.artists.get(mbid, {}).get("disambiguation") or None,
                    "score": score,
                    "reference_mbid": reference,
                }
                for mbid, score in self.similar.get(reference, [])
            ]
        )

    async def _file(self, request):
        if request.match_info["name"] not in self.files:
            raise web.HTTPNotFound
        body = self.files[request.match_info["name"]]
        if request.match_info["name"] not in self.dropped:
            return web.Response(body=body)
        response = web.StreamResponse(headers={"Content-Length": str(len(body))})
        await response.prepare(request)
        await response.write(body[: len(body) // 2])
        request.transport.close()
        return response


def _without(fields, *keys):
    return {key: value for key, value in fields.items() if key not in keys}


def _fold(name):
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
