"""What one person's file says, whichever service wrote it."""

from collections import Counter
from dataclasses import dataclass, field

from engine.errors import RingoError
from engine.files.table import Problem
from engine.scale import Scale

MARKS = ("must", "never", "unknown", "known")
UNRATED, REPEATED = "unrated", "repeated"  # reasons for skipping a row


class Unclear(RingoError):
    """A file can be read in several ways, and only its owner knows which is right."""


@dataclass(slots=True)  # a frozen one takes much longer to make
class Entry:
    row: int
    name: str
    album: str = ""
    year: int | None = None  # of the album if there is one, otherwise of the named item
    note: str = ""  # tells the named item from its namesakes: an author, a director
    album_note: str = ""
    aliases: tuple[str, ...] = ()  # of the named item
    score: float | None = None  # on the source's scale
    review: str = ""
    mark: str = ""
    domain: str | None = None  # this and the next two come only from Ringo's own files
    signed: bool = False
    shared: bool = False
    rated_at: float | None = None  # Unix time, in any file that gives a date
    ids: tuple[str, ...] = ()  # of the album if there is one, such as "imdb:tt0133093"

    @property
    def item(self) -> tuple[str | None, str, str, int | None, str, str]:
        return self.domain, self.name, self.album, self.year, self.note, self.album_note

    @property
    def opinion(self) -> tuple[float | None, str, str]:
        return self.score, self.review, self.mark

    @property
    def is_blank(self) -> bool:
        return self.score is None and not self.review and not self.mark


@dataclass(frozen=True, slots=True)
class Upload:
    source: str
    domain: str | None  # None for a sheet that does not show it, and for Ringo's own files
    scale: Scale | None  # None where the file does not say
    entries: list[Entry] = field(default_factory=list)  # no two with the same `item`
    problems: list[Problem] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # rows, by reason
    listened: list[str] = field(default_factory=list)  # artists, most played first
    native: bool = False  # each score is on the scale of its row's domain
    # What each heading of a member's own sheet was taken for, if anything.
    columns: dict[str, str | None] = field(default_factory=dict)
