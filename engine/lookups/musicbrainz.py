"""Real artists, their albums, where to hear them and what a link leads to, from MusicBrainz."""

import re
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from pydantic import BaseModel, ConfigDict, TypeAdapter

from engine.catalogue.music_links import Mention, MusicLink
from engine.errors import RingoError
from engine.lookups.web import Addresses, Busy, Service, Web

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
# What to ask for with each kind of record, the kinds that say most first.
_INCLUDED = {
    "release-group": "artist-credits",
    "release": "artist-credits release-groups",
    "recording": "artist-credits releases release-groups",
}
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
    model_config = ConfigDict(
        alias_generator=lambda name: name.replace("_", "-"), populate_by_name=True
    )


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


class _Id(_Json):
    id: UUID


class _Target(_Json):
    artist: _Artist | None = None
    release_group: _Id | None = None
    release: _Id | None = None
    recording: _Id | None = None


class _Page(_Json):
    relations: list[_Target] = []


class _Credit(_Json):
    name: str
    joinphrase: str = ""
    artist: _Id


class _Release(_Json):
    release_group: _ReleaseGroup | None = None


class _Record(_ReleaseGroup, _Release):
    """A release group, a release or a recording."""

    artist_credit: list[_Credit]
    releases: list[_Release] = []


class _Records(_Json):
    releases: list[_Id] = []
    recordings: list[_Id] = []


_RECORDS = TypeAdapter(_Records)
_PAGE_OF, _RECORD = TypeAdapter(_Page), TypeAdapter(_Record)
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
            if _is_studio_album(group)
        }
        return sorted(albums, key=lambda a: (a.year is None, a.year, a.title, a.mbid))

    async def linked(self, link: MusicLink) -> Mention | None:
        """The artist or album that a link leads to; a track leads to one or the other."""
        if link.entity:
            return await self._mention(*link.entity)
        included = "artist-rels release-rels release-group-rels recording-rels"
        page = await self._get("url", _PAGE_OF, resource=link.address, inc=included)
        targets = page.relations if page else []
        for kind in _INCLUDED:
            for target in targets:
                if record := getattr(target, kind.replace("-", "_")):
                    return await self._mention(kind, str(record.id))
        return next((_as_mention(_artist(one.artist)) for one in targets if one.artist), None)

    async def any_record(self, kind: str, artist: str) -> str | None:
        """The id of one of an artist's releases or recordings."""
        page = await self._get(kind, _RECORDS, artist=checked(artist), limit=1)
        return (
            next((str(one.id) for one in page.releases + page.recordings), None) if page else None
        )

    async def _mention(self, kind: str, mbid: str) -> Mention | None:
        if kind == "artist":
            artist = await self.artist(mbid)
            return _as_mention(artist) if artist else None
        if not (record := await self._get(f"{kind}/{checked(mbid)}", _RECORD, inc=_INCLUDED[kind])):
            return None
        credits = record.artist_credit
        mention = Mention(
            "".join(credit.name + credit.joinphrase for credit in credits),
            artist_mbid=str(credits[0].artist.id) if len(credits) == 1 else None,
        )
        # Of the records that carry a track, its home is the first studio album.
        homes = [one.release_group for one in record.releases if one.release_group]
        homes.sort(key=lambda group: group.first_release_date or "9")
        album = record if kind == "release-group" else record.release_group
        if album := album or next(filter(_is_studio_album, homes), None):
            return mention._replace(album=album.title, album_mbid=str(album.id))
        return mention

    async def _get(self, path: str, shape: TypeAdapter[T], **query: str | int) -> T | None:
        address = f"{self._web.addresses.musicbrainz}/{path}"
        reply = await self._web.get(Service.MUSICBRAINZ, address, query | {"fmt": "json"}, shape)
        return reply.content


def cover_url(mbid: str, root: str = Addresses().covers) -> str:
    """An album's front cover at the Cover Art Archive, which answers 404 if it has none."""
    return f"{root}/release-group/{checked(mbid)}/front-250"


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


def _as_mention(artist: Artist) -> Mention:
    return Mention(artist.name, artist_mbid=artist.mbid)


def _is_studio_album(group: _ReleaseGroup) -> bool:
    return group.primary_type == "Album" and not group.secondary_types


def _year(date: str) -> int | None:
    return int(date[:4]) if date[:4].isdecimal() else None
