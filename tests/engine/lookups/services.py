"""MusicBrainz, ListenBrainz, Last.fm and a file server on loopback, with their known quirks.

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
from engine.lookups.web import Addresses, Online, Pace, Web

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


def fresh(credit, title, date, mbids=(), kind="Album"):
    return {
        "artist_credit_name": credit,
        "artist_mbids": list(mbids) or [new_mbid()],
        "release_name": title,
        "release_date": str(date),
        "release_group_mbid": new_mbid(),
        "release_group_primary_type": kind,
    }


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
        self.played_albums = {}  # username -> (artist, title, plays)s
        self.playing = {}  # username -> (track, artist, album)
        self.private = set()  # usernames, at Last.fm
        self.fresh = []  # fresh(...)s
        self.urls = {}  # address -> (kind of thing, id)
        self.releases = {}  # id -> its album's id
        self.recordings = {}  # id -> (artist's id, albums' ids)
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
        app.router.add_get("/ws/2/url", self._url)
        app.router.add_get("/ws/2/{kind:release|recording}", self._browse_records)
        app.router.add_get("/ws/2/{kind:release-group|release|recording}/{mbid}", self._record)
        app.router.add_get("/1/stats/user/{name}/release-groups", self._top_albums)
        app.router.add_get("/1/user/{name}/playing-now", self._playing)
        app.router.add_get("/1/explore/fresh-releases/", self._fresh)
        app.router.add_get("/2.0/", self._lastfm)
        app.router.add_get("/covers/release-group/{mbid}/front-250", self._cover)
        app.router.add_get("/labs/similar-artists/json", self._similar)
        app.router.add_get("/files/{name:.*}", self._file)
        self.kinds = set(app.router.resources())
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

    def online(self, key=KEY):
        return Online("ops@example.org", self.addresses, QUICK, key)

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
        if not identified and not request.path.startswith(("/files", "/covers")):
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

    async def _url(self, request):
        if request.query["resource"] not in self.urls:
            raise web.HTTPNotFound
        kind, mbid = self.urls[request.query["resource"]]
        key = kind.replace("-", "_")
        target = _without(self.artists[mbid], "relations") if kind == "artist" else {"id": mbid}
        asked = f"{kind}-rels" in request.query.get("inc", "").split()
        return web.json_response({"relations": [{"target-type": key, key: target}] * asked})

    async def _browse_records(self, request):
        kind = request.match_info["kind"]
        ids = self.releases if kind == "release" else self.recordings
        return web.json_response({f"{kind}s": [{"id": mbid} for mbid in ids]})

    async def _record(self, request):
        kind, mbid = request.match_info["kind"], request.match_info["mbid"]
        groups = {one["id"]: (by, one) for by, albums in self.albums.items() for one in albums}
        asked, record = request.query.get("inc", "").split(), {"id": mbid, "title": "An Edition"}
        try:
            if kind == "recording":
                by, homes = self.recordings[mbid]
                if {"releases", "release-groups"} <= set(asked):
                    record["releases"] = [{"release-group": groups[home][1]} for home in homes]
            elif kind == "release":
                by, group = groups[self.releases[mbid]]
                if "release-groups" in asked:
                    record["release-group"] = group
            else:
                by, record = groups[mbid]
        except KeyError:
            raise web.HTTPNotFound from None
        credit = [{"name": self.artists[by]["name"], "joinphrase": "", "artist": {"id": by}}]
        return web.json_response(
            record | {"artist-credit": credit} if "artist-credits" in asked else record
        )

    async def _cover(self, _):
        raise web.HTTPTemporaryRedirect("/files/cover.jpg")

    def _listener(self, request):
        if request.match_info["name"] not in self.listeners:
            raise web.HTTPNotFound
        return request.match_info["name"]

    async def _top_albums(self, request):
        if not (played := self.played_albums.get(self._listener(request))):
            return web.Response(status=204)
        rows = [
            {"artist_name": by, "release_group_name": title, "listen_count": plays}
            for by, title, plays in played
        ]
        return web.json_response({"payload": {"release_groups": rows}})

    async def _playing(self, request):
        playing = self.playing.get(self._listener(request))
        keys = ("track_name", "artist_name", "release_name")
        listens = [{"track_metadata": dict(zip(keys, playing, strict=True))}] if playing else []
        return web.json_response({"payload": {"count": len(listens), "listens": listens}})

    async def _fresh(self, request):
        if not 1 <= int(request.query["days"]) <= 90:
            raise web.HTTPBadRequest
        return web.json_response({"payload": {"releases": self.fresh}})

    async def _lastfm(self, request):
        query = request.query
        user, subject = query["user"], query["method"].lower().removeprefix("user.get")
        for failed, code, status in (
            (query.get("api_key") != KEY, 10, 403),
            (user not in self.listeners, 6, 404),
            (user in self.private, 17, 403),
        ):
            if failed:
                return web.json_response({"error": code, "message": "No"}, status=status)
        tracks = [("Earlier", "ABBA", "Arrival"), *filter(None, [self.playing.get(user)])]
        key, rows = {
            "topartists": (
                "artist",
                [
                    {"name": name, "mbid": mbid or "", "playcount": str(plays)}
                    for name, mbid, plays in sorted(
                        self.listeners[user] or (), key=lambda row: -row[2]
                    )
                ],
            ),
            "topalbums": (
                "album",
                [
                    {"name": title, "artist": {"name": by, "mbid": ""}, "playcount": str(plays)}
                    for by, title, plays in self.played_albums.get(user, ())
                ],
            ),
            "recenttracks": (
                "track",
                [
                    {"name": name, "artist": {"#text": by}, "album": {"#text": title}}
                    | ({"@attr": {"nowplaying": "true"}} if at else {"date": {"uts": "1"}})
                    for at, (name, by, title) in enumerate(tracks)
                ][::-1],
            ),
        }[subject]
        return web.json_response({subject: {key: rows, "@attr": {"user": user.upper()}}})

    def _expect_artist(self, mbid):
        if not _MBID.fullmatch(mbid):
            raise web.HTTPBadRequest
        if mbid not in self.artists:
            raise web.HTTPNotFound

    async def _statistics(self, request):
        played = self.listeners[self._listener(request)]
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
