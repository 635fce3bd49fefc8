"""What a service that keeps listening histories can say of one listener."""

from dataclasses import dataclass
from typing import Protocol

from engine.errors import RingoError
from engine.lookups.web import Service

LONGEST_USERNAME = 64


@dataclass(frozen=True, slots=True)
class Played:
    """An artist or, with `album`, one of their albums."""

    name: str
    mbid: str | None
    plays: int
    album: str = ""


@dataclass(frozen=True, slots=True)
class Track:
    title: str
    artist: str
    album: str = ""


class NoStatistics(RingoError):
    """The listener exists, but their plays have not been counted yet."""


class Scrobbler(Protocol):
    """Lists come most played first. A listener who cannot be read raises a RingoError."""

    async def top_artists(self, username: str, count: int = ...) -> list[Played]: ...

    async def top_albums(self, username: str, count: int = ...) -> list[Played]: ...

    async def playing(self, username: str) -> Track | None: ...


def unknown_user(service: Service, username: str) -> RingoError:
    return RingoError(
        f"{service.value} has no user called “{username.strip()[:LONGEST_USERNAME]}”."
    )


def checked_username(service: Service, typed: str) -> str:
    username = typed.strip()
    if username in ("", ".", "..") or len(username) > LONGEST_USERNAME:
        raise unknown_user(service, username)
    return username
