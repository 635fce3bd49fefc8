"""What a member plays, who is played alongside whom and what is new, from ListenBrainz."""

from dataclasses import dataclass
from datetime import date
from http import HTTPStatus
from typing import Generic, TypeVar
from urllib.parse import quote
from uuid import UUID

from pydantic import BaseModel, TypeAdapter

from engine.lookups.musicbrainz import checked, is_placeholder
from engine.lookups.plays import NoStatistics, Played, Track, checked_username, unknown_user
from engine.lookups.web import Busy, Service, Web

T = TypeVar("T")

_LARGEST_LIST = 32 * 2**20
# The server accepts only names that it holds; this is the one that its own site asks for.
ALGORITHM = (
    "session_based_days_7500_session_300_contribution_5_threshold_10_limit_100_filter_True_skip_30"
)


@dataclass(frozen=True, slots=True)
class Release:
    title: str
    credit: str
    artist_mbids: tuple[str, ...]
    released: date
    url: str


@dataclass(frozen=True, slots=True)
class SimilarArtist:
    mbid: str
    name: str
    disambiguation: str
    strength: float  # above 0; the closest artist has 1


class PlayedRow(BaseModel):
    artist_name: str | None = None
    artist_mbid: str | None = None
    listen_count: int


class _Artists(BaseModel):
    artists: list[PlayedRow]


class _PlayedAlbum(PlayedRow):
    release_group_name: str | None = None
    release_group_mbid: str | None = None


class _Albums(BaseModel):
    release_groups: list[_PlayedAlbum]


class _Metadata(BaseModel):
    track_name: str
    artist_name: str
    release_name: str | None = None


class _Listen(BaseModel):
    track_metadata: _Metadata


class _Listens(BaseModel):
    listens: list[_Listen]


class _Release(BaseModel):
    artist_credit_name: str
    artist_mbids: list[str]
    release_name: str
    release_date: date
    release_group_mbid: UUID
    release_group_primary_type: str | None = None


class _Releases(BaseModel):
    releases: list[_Release]


class _Reply(BaseModel, Generic[T]):
    payload: T


class _Similar(BaseModel):
    artist_mbid: UUID | None = None
    name: str | None = None
    comment: str | None = None
    score: int | None = None


_ARTISTS, _ALBUMS = TypeAdapter(_Reply[_Artists]), TypeAdapter(_Reply[_Albums])
_LISTENS, _RELEASES = TypeAdapter(_Reply[_Listens]), TypeAdapter(_Reply[_Releases])
_SIMILAR = TypeAdapter(list[_Similar])


class ListenBrainz:
    def __init__(self, web: Web) -> None:
        self._web = web

    async def top_artists(self, username: str, count: int = 100) -> list[Played]:
        path, query = "stats/user/{}/artists", {"range": "all_time", "count": str(count)}
        return [
            Played(row.artist_name, row.artist_mbid or None, row.listen_count)
            for row in (await self._about(username, path, query, _ARTISTS)).artists
            if row.artist_name and not is_placeholder(row.artist_mbid, row.artist_name)
        ]

    async def top_albums(self, username: str, count: int = 100) -> list[Played]:
        path, query = "stats/user/{}/release-groups", {"range": "all_time", "count": str(count)}
        return [
            Played(row.artist_name, row.release_group_mbid or None, row.listen_count, title)
            for row in (await self._about(username, path, query, _ALBUMS)).release_groups
            if row.artist_name and (title := row.release_group_name)
        ]

    async def playing(self, username: str) -> Track | None:
        for listen in (await self._about(username, "user/{}/playing-now", {}, _LISTENS)).listens:
            track = listen.track_metadata
            return Track(track.track_name, track.artist_name, track.release_name or "")
        return None

    async def fresh_releases(self, days: int) -> list[Release]:
        """Everyone's records of the last so many days, apart from singles."""
        reply = await self._web.get(
            Service.LISTENBRAINZ,
            f"{self._web.addresses.listenbrainz}/explore/fresh-releases/",
            {"days": days, "future": "false"},
            _RELEASES,
            keep=False,
            largest=_LARGEST_LIST,
        )
        if reply.content is None:
            raise Busy(Service.LISTENBRAINZ, "down")
        return [
            Release(
                row.release_name,
                row.artist_credit_name,
                tuple(row.artist_mbids),
                row.release_date,
                f"https://musicbrainz.org/release-group/{row.release_group_mbid}",
            )
            for row in reply.content.payload.releases
            if row.release_group_primary_type in (None, "Album", "EP")
        ]

    async def similar_artists(self, mbid: str) -> list[SimilarArtist]:
        """Closest first."""
        reply = await self._web.get(
            Service.LISTENBRAINZ,
            f"{self._web.addresses.listenbrainz_labs}/similar-artists/json",
            {"artist_mbids": checked(mbid), "algorithm": ALGORITHM},
            _SIMILAR,
        )
        if reply.content is None:  # no similar artists is an empty list, not a 404
            raise Busy(Service.LISTENBRAINZ, "down")
        rows = [
            (row.score, str(row.artist_mbid), row.name, row.comment or "")
            for row in reply.content
            if row.artist_mbid and row.name and row.score and row.score > 0
            if not is_placeholder(str(row.artist_mbid), row.name)
        ]
        rows.sort(reverse=True)
        # The service's scores are counts, comparable only within one reply.
        return [
            SimilarArtist(other, name, note, score / rows[0][0])
            for score, other, name, note in rows
        ]

    async def _about(
        self, username: str, path: str, query: dict[str, str], shape: TypeAdapter[_Reply[T]]
    ) -> T:
        name = quote(checked_username(Service.LISTENBRAINZ, username), safe="")
        address = f"{self._web.addresses.listenbrainz}/{path.format(name)}"
        reply = await self._web.get(Service.LISTENBRAINZ, address, query, shape, keep=False)
        if reply.status == HTTPStatus.NOT_FOUND:
            raise unknown_user(Service.LISTENBRAINZ, username)
        if reply.content is None:
            raise NoStatistics(
                "ListenBrainz has not worked out that user's statistics yet, which can take a "
                "day, or two weeks after an import."
            )
        return reply.content.payload
