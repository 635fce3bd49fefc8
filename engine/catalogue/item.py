"""An artist, album, film, book or link."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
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

    @property
    def label(self) -> str:
        """Its own name with what tells it apart, as in "Solaris (1972)"."""
        details = ", ".join(str(detail) for detail in (self.year, self.note) if detail)
        return f"{self.name} ({details})" if details else self.name

    @property
    def title(self) -> str:
        """The label, after the artist's if it is an album."""
        return f"{self.artist.label} – {self.label}" if self.artist else self.label

    @property
    def styles(self) -> tuple[str, ...]:
        """Its genres; an album has its artist's."""
        return self.artist.genres if self.artist else self.genres
