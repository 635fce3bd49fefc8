"""Whom a member plays, and who is played alongside whom, from ListenBrainz."""

from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote
from uuid import UUID

from pydantic import BaseModel, TypeAdapter

from engine.errors import RingoError
from engine.lookups.musicbrainz import checked, is_placeholder
from engine.lookups.web import Busy, Service, Web

_TOP_ARTISTS = 100
_LONGEST_USERNAME = 64
# The server accepts only names that it holds; this is the one that its own site asks for.
ALGORITHM = (
    "session_based_days_7500_session_300_contribution_5_threshold_10_limit_100_filter_True_skip_30"
)


@dataclass(frozen=True, slots=True)
class PlayedArtist:
    name: str
    mbid: str | None
    plays: int


@dataclass(frozen=True, slots=True)
class SimilarArtist:
    mbid: str
    name: str
    disambiguation: str
    strength: float  # above 0; the closest artist has 1


class _Played(BaseModel):
    artist_name: str
    artist_mbid: str | None = None
    listen_count: int


class _Payload(BaseModel):
    artists: list[_Played]


class _Statistics(BaseModel):
    payload: _Payload


class _Similar(BaseModel):
    artist_mbid: UUID | None = None
    name: str | None = None
    comment: str | None = None
    score: int | None = None


_STATISTICS, _SIMILAR = TypeAdapter(_Statistics), TypeAdapter(list[_Similar])


class ListenBrainz:
    def __init__(self, web: Web) -> None:
        self._web = web

    async def top_artists(self, username: str) -> list[PlayedArtist]:
        """Most played first. Raises RingoError for an unknown user, or one with no statistics."""
        username = username.strip()
        unknown = RingoError(f"ListenBrainz has no user called “{username[:_LONGEST_USERNAME]}”.")
        if username in ("", ".", "..") or len(username) > _LONGEST_USERNAME:
            raise unknown
        reply = await self._web.get(
            Service.LISTENBRAINZ,
            f"{self._web.addresses.listenbrainz}/stats/user/{quote(username, safe='')}/artists",
            {"range": "all_time", "count": _TOP_ARTISTS},
            _STATISTICS,
            personal=True,
        )
        if reply.status == HTTPStatus.NOT_FOUND:
            raise unknown
        if reply.content is None:
            raise RingoError(
                "ListenBrainz has not worked out that user's statistics yet, which can take a "
                "day, or two weeks after an import."
            )
        return [
            PlayedArtist(row.artist_name, row.artist_mbid or None, row.listen_count)
            for row in reply.content.payload.artists
            if not is_placeholder(row.artist_mbid, row.artist_name)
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
