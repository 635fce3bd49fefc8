"""Real artists, their studio albums and where to hear them, from MusicBrainz."""

import re
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict, TypeAdapter

from engine.errors import RingoError
from engine.lookups.web import Busy, Service, Web

T = TypeVar("T")

_LUCENE_SPECIAL = re.compile(r'[-+&|!(){}\[\]^"~*?:\\/]')
_PLACEHOLDER_IDS = {
    "89ad4ac3-39f7-470e-963a-56509c546377",  # Various Artists
    "125ec42a-7229-4250-afc5-e057484327fe",  # [unknown]
    "eec63d3c-3b81-4ad4-b1e4-7c147d4d2b61",  # [no artist]
}
# Not every name in brackets: [dunkelbunt] and [spunge] are real.
_PLACEHOLDER_NAMES = {"[anonymous]", "[traditional]", "[data]", "[dialogue]"}
_LISTENING_TYPES = {
    *("free streaming", "streaming", "bandcamp", "soundcloud", "youtube", "youtube music"),
    # The first two again, by ids that outlive a change of name.
    *("769085a1-c2f7-4c24-a532-2375a77693bd", "63cc5d1f-f096-4c94-a43f-ecb32ea94161"),
}
_WEB_LINK = re.compile(r"https?://[^\s<>]+")
_CANDIDATES = 10
_PAGE = 100
_MOST_PAGES = 10


@dataclass(frozen=True, slots=True)
class Artist:
    mbid: str
    name: str
    disambiguation: str = ""
    aliases: tuple[str, ...] = ()  # for matching only: some are misspellings
    country: str = ""
    type: str = ""
    links: tuple[str, ...] = ()  # where to listen; a search leaves this empty
    genres: tuple[str, ...] = ()  # the most voted first


@dataclass(frozen=True, slots=True)
class Album:
    mbid: str
    title: str
    year: int | None


class _Json(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))


class _Alias(_Json):
    name: str | None = None


class _Url(_Json):
    resource: str


class _Relation(_Json):
    type: str | None = None
    type_id: str | None = None
    ended: bool | None = None
    url: _Url | None = None


class _Genre(_Json):
    name: str
    count: int = 0


class _Artist(_Json):
    id: UUID
    name: str
    disambiguation: str | None = None
    country: str | None = None
    type: str | None = None
    aliases: list[_Alias] | None = None
    relations: list[_Relation] | None = None
    genres: list[_Genre] | None = None


class _Search(_Json):
    artists: list[_Artist]


class _ReleaseGroup(_Json):
    id: UUID
    title: str
    primary_type: str | None = None
    secondary_types: list[str] | None = None
    first_release_date: str | None = None


class _Browse(_Json):
    release_groups: list[_ReleaseGroup]
    release_group_count: int


_ARTIST, _SEARCH, _BROWSE = TypeAdapter(_Artist), TypeAdapter(_Search), TypeAdapter(_Browse)


class MusicBrainz:
    def __init__(self, web: Web) -> None:
        self._web = web

    async def search_artists(self, name: str) -> list[Artist]:
        """Candidates, best first. The first may be unrelated, so never accept it unchecked."""
        if not name.strip():
            return []
        # Escaping leaves AND, OR and NOT as operators; the quotes disarm them.
        phrase = '"' + _LUCENE_SPECIAL.sub(r"\\\g<0>", name.strip()) + '"'
        found = await self._get("artist", _SEARCH, query=phrase, limit=_CANDIDATES)
        if found is None:  # a search that finds nobody is an empty list, not a 404
            raise Busy(Service.MUSICBRAINZ, "down")
        artists = map(_artist, found.artists)
        return [artist for artist in artists if not is_placeholder(artist.mbid, artist.name)]

    async def artist(self, mbid: str) -> Artist | None:
        """None for an unknown id. After a merge the result has the surviving id: store that."""
        found = await self._get(f"artist/{checked(mbid)}", _ARTIST, inc="aliases genres url-rels")
        return _artist(found) if found else None

    async def studio_albums(self, mbid: str) -> list[Album]:
        """Official albums that are neither live, compiled nor remixed, oldest first."""
        query = {
            "artist": checked(mbid),
            "type": "album",
            "release-group-status": "website-default",
        }
        groups: list[_ReleaseGroup] = []
        for _ in range(_MOST_PAGES):
            page = await self._get(
                "release-group", _BROWSE, limit=_PAGE, offset=len(groups), **query
            )
            if not page or not page.release_groups:
                break
            groups += page.release_groups
            if len(groups) >= page.release_group_count:
                break
        albums = {
            Album(str(group.id), group.title, _year(group.first_release_date or ""))
            for group in groups
            if group.primary_type == "Album" and not group.secondary_types
        }
        return sorted(albums, key=lambda a: (a.year is None, a.year, a.title, a.mbid))

    async def _get(self, path: str, shape: TypeAdapter[T], **query: str | int) -> T | None:
        address = f"{self._web.addresses.musicbrainz}/{path}"
        reply = await self._web.get(Service.MUSICBRAINZ, address, query | {"fmt": "json"}, shape)
        return reply.content


def cover_url(mbid: str) -> str:
    """An album's front cover at the Cover Art Archive, which answers 404 if it has none."""
    return f"https://coverartarchive.org/release-group/{checked(mbid)}/front-250"


def checked(mbid: str) -> str:
    try:
        return str(UUID(mbid))
    except ValueError:
        raise RingoError(f"“{mbid[:40]}” is not a MusicBrainz id.") from None


def is_placeholder(mbid: str | None, name: str) -> bool:
    return mbid in _PLACEHOLDER_IDS or name in _PLACEHOLDER_NAMES


def _artist(found: _Artist) -> Artist:
    aliases = (alias.name for alias in found.aliases or () if alias.name != found.name)
    links = (
        relation.url.resource
        for relation in found.relations or ()
        if relation.url and not relation.ended
        if {relation.type, relation.type_id} & _LISTENING_TYPES
    )
    return Artist(
        str(found.id),
        found.name,
        found.disambiguation or "",
        tuple(dict.fromkeys(filter(None, aliases))),
        found.country or "",
        found.type or "",
        tuple(dict.fromkeys(filter(_WEB_LINK.fullmatch, links))),
        tuple(genre.name for genre in sorted(found.genres or (), key=lambda g: -g.count)),
    )


def _year(date: str) -> int | None:
    return int(date[:4]) if date[:4].isdecimal() else None
