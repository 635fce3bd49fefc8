"""An artist, album, film, book or link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self


@lru_cache(8192)
def _shared(genres: str) -> tuple[str, ...]:
    """Thousands of entries have the same few styles, so they share one copy."""
    return tuple(genres.split("\n")) if genres else ()


class Wording(NamedTuple):
    """What somebody calls an entry."""

    name: str
    note: str = ""
    year: int | None = None
    aliases: tuple[str, ...] = ()

    @classmethod
    def read(cls, stored: Sequence[Any]) -> Self:
        name, note, year, aliases = stored
        return cls(name, note, year, tuple(aliases))


class StoredItem(NamedTuple):
    """An entry's row, with its genres and aliases one to a line."""

    id: int
    domain: str
    artist: int | None
    name: str
    note: str
    year: int | None
    genres: str
    aliases: str
    fame: float
    confirmed: bool
    mbid: str | None
    merged_into: int | None
    removed: bool
    wordings: Mapping[int, Wording] | None
    partners: Sequence[int] | None = None

    def as_item(
        self, domain: str, artist: "Item | None", partners: "tuple[Item, ...]" = ()
    ) -> "Item":
        return Item(
            domain,
            self.name,
            artist,
            self.note,
            self.year,
            _shared(self.genres),
            tuple(self.aliases.split("\n")) if self.aliases else (),
            self.fame,
            bool(self.confirmed),
            self.mbid,
            self.id,
            self.wordings,
            partners,
        )


@dataclass(slots=True, weakref_slot=True, eq=False)
class Item:
    domain: str
    name: str
    artist: "Item | None" = None
    # Tells namesakes apart: a description, a director, an author.
    note: str = ""
    year: int | None = None
    genres: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    fame: float = 0.0
    confirmed: bool = False
    mbid: str | None = None
    # 0 until it has been saved.
    id: int = 0
    # By owner, for those who added it in other words than its own.
    wordings: Mapping[int, Wording] | None = None
    # The other artists of an album with a joint credit.
    partners: "tuple[Item, ...]" = ()

    @property
    def credits(self) -> "tuple[Item, ...]":
        """Every artist of an album."""
        return (self.artist, *self.partners) if self.artist else ()

    @property
    def credit(self) -> str:
        """An album's artists as a sleeve has them: "A, B & C"."""
        names = [artist.name for artist in self.credits]
        return " & ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))

    @property
    def wording(self) -> Wording:
        return Wording(self.name, self.note, self.year, self.aliases)

    def worded(self, wording: Wording, artist: "Item | None") -> "Item":
        """The same entry, as somebody else calls it and its artist."""
        if artist is self.artist and wording == self.wording:
            return self
        return replace(self, artist=artist, **wording._asdict())

    @property
    def label(self) -> str:
        """Its own name with what tells it apart, as in "Solaris (1972)"."""
        details = ", ".join(str(detail) for detail in (self.year, self.note) if detail)
        return f"{self.name} ({details})" if details else self.name

    @property
    def title(self) -> str:
        """The label, after the artist's if it is an album."""
        if self.partners:
            return f"{self.credit} – {self.label}"
        return f"{self.artist.label} – {self.label}" if self.artist else self.label

    @property
    def styles(self) -> tuple[str, ...]:
        """Its genres; an album has its artist's."""
        if self.partners:
            return tuple(dict.fromkeys(genre for by in self.credits for genre in by.genres))
        return self.artist.genres if self.artist else self.genres
