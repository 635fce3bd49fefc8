"""What a member plays, from Last.fm. Every request carries the operator's key."""

from typing import Annotated, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter

from engine.errors import RingoError
from engine.lookups.musicbrainz import is_placeholder
from engine.lookups.plays import Played, Track, checked_username, unknown_user
from engine.lookups.web import UNREADABLE, Busy, Service, Web

T = TypeVar("T")

_LARGEST_PAGE = 500
_UNKNOWN_USER, _PRIVATE, _TOO_FAST = 6, 17, 29
_BAD_KEY = (10, 26)

# Its JSON is converted from XML, in which a list of one looks like a single value.
_Many = Annotated[list[T], BeforeValidator(lambda rows: [rows] if isinstance(rows, dict) else rows)]


class _Attributes(BaseModel):
    user: str = ""
    nowplaying: bool = False


class _Node(BaseModel):
    attributes: _Attributes = Field(default_factory=_Attributes, alias="@attr")


class _Text(BaseModel):
    text: str = Field("", alias="#text")


class _Named(BaseModel):
    name: str
    mbid: str | None = None


class _Artist(_Named):
    playcount: int


class _Album(_Artist):
    artist: _Named


class _Track(_Node):
    name: str
    artist: _Text
    album: _Text = Field(default_factory=lambda: _Text.model_validate({}))


class _List(_Node):
    artist: _Many[_Artist] = []
    album: _Many[_Album] = []
    track: _Many[_Track] = []


class _Failure(BaseModel):
    error: int


_REPLY: TypeAdapter[_Failure | dict[str, _List]] = TypeAdapter(_Failure | dict[str, _List])


class LastFm:
    def __init__(self, web: Web, key: str) -> None:
        self._web, self._key = web, key

    async def top_artists(self, username: str, count: int = 100) -> list[Played]:
        found = await self._get("topartists", username, count)
        return [
            Played(row.name, row.mbid or None, row.playcount)
            for row in found.artist
            if not is_placeholder(row.mbid, row.name)
        ]

    async def top_albums(self, username: str, count: int = 100) -> list[Played]:
        found = await self._get("topalbums", username, count)
        # Its albums' ids are those of editions, and Ringo's those of works.
        return [Played(row.artist.name, None, row.playcount, row.name) for row in found.album]

    async def playing(self, username: str) -> Track | None:
        for row in (await self._get("recenttracks", username, 1)).track:
            if row.attributes.nowplaying:
                return Track(row.name, row.artist.text, row.album.text)
        return None

    async def _get(self, subject: str, username: str, count: int) -> _List:
        username = checked_username(Service.LASTFM, username)
        query: dict[str, str | int] = {
            "method": f"user.get{subject}",
            "user": username,
            "limit": min(count, _LARGEST_PAGE),
            "api_key": self._key,
            "format": "json",
        }
        address = self._web.addresses.lastfm
        reply = await self._web.get(Service.LASTFM, address, query, _REPLY, keep=False)
        if isinstance(reply.content, _Failure):
            raise _explained(reply.content.error, username)
        if not reply.content or subject not in reply.content:
            raise Busy(Service.LASTFM, UNREADABLE)
        found = reply.content[subject]
        if found.attributes.user.casefold() != username.casefold():
            raise Busy(Service.LASTFM, "answering about the wrong listener")
        return found


def profile_url(username: str) -> str:
    return f"https://www.last.fm/user/{quote(username, safe='')}"


def _explained(code: int, username: str) -> RingoError:
    if code == _UNKNOWN_USER:
        return unknown_user(Service.LASTFM, username)
    if code == _PRIVATE:
        return RingoError(
            "That Last.fm profile keeps its listening private, so Ringo cannot read it."
        )
    if code in _BAD_KEY:
        return RingoError("Last.fm refuses this Ringo's key, which only its operator can replace.")
    return Busy(Service.LASTFM, "busy" if code == _TOO_FAST else "down")
