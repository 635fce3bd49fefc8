"""What one person's file says, whichever service wrote it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from engine.errors import RingoError
from engine.files.table import Problem
from engine.scale import Scale

MARKS = ("must", "never", "unknown", "known")
_MOST_IDS = 8
UNRATED, REPEATED = "unrated", "repeated"  # reasons for skipping a row
UNDATED = "unclear dates (their scores are kept)"


class Unclear(RingoError):
    """A file can be read in several ways, and only its owner knows which is right."""


class LayoutUnclear(Unclear):
    """`part` is the field of a Layout that is wanted."""

    def __init__(self, message: str, part: str, choices: Sequence[str]) -> None:
        super().__init__(message)
        self.part, self.choices = part, choices


class Order(StrEnum):
    """What a cell such as "Low - Trust" holds."""

    ARTIST_FIRST = "artist-album"
    ALBUM_FIRST = "album-artist"
    WHOLE = "whole"


@dataclass(frozen=True, slots=True)
class Layout:
    """What the member has said about how a sheet is laid out."""

    column: str = ""  # the heading of their scores
    person: str = ""  # what their rows call them
    order: str = ""

    def having(self, part: str, answer: str) -> "Layout":
        return replace(self, **{part: answer})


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
    domain: str | None = None  # in a file that covers several
    signed: bool = False  # this and the next come only from Ringo's own files
    shared: bool = False
    rated_at: float | None = None  # Unix time, in any file that gives a date
    ids: tuple[str, ...] = ()  # of the album if there is one, such as "imdb:tt0133093"
    tenths: int | None = None  # the score on its domain's scale, once both scales are known

    @property
    def title(self) -> str:
        return f"{self.name} – {self.album}" if self.album else self.name

    @property
    def item(self) -> tuple[str | None, str, str, int | None, str, str]:
        return self.domain, self.name, self.album, self.year, self.note, self.album_note

    @property
    def opinion(self) -> tuple[float | None, str, str]:
        return self.score, self.review, self.mark

    @property
    def is_blank(self) -> bool:
        return self.score is None and not self.review and not self.mark

    def agrees_with(self, other: "Entry") -> bool:
        pairs = zip(self.opinion, other.opinion, strict=True)
        return all(one == two or one in (None, "") or two in (None, "") for one, two in pairs)

    def absorb(self, other: "Entry") -> None:
        """Take what another row about the same item adds. A score settles a wish."""
        if self.opinion != other.opinion:
            if self.score is None:
                self.score, self.rated_at = other.score, other.rated_at or self.rated_at
            if not self.review:
                self.review, self.signed, self.shared = other.review, other.signed, other.shared
            mark = self.mark or other.mark
            self.mark = "" if mark == "must" and self.score is not None else mark
        self.ids = tuple(dict.fromkeys((*self.ids, *other.ids)))[:_MOST_IDS]


@dataclass(frozen=True, slots=True)
class Upload:
    source: str
    domain: str | None  # None for a sheet that does not show it, and for Ringo's own files
    scale: Scale | None  # None where the file does not say
    entries: list[Entry] = field(default_factory=list)  # no two with the same `item`
    problems: list[Problem] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # rows, by reason
    listened: list[str] = field(default_factory=list)  # artists, most played first
    listened_ids: dict[str, tuple[str, ...]] = field(default_factory=dict)
    native: bool = False  # each score is on the scale of its row's domain
    # What each heading of a member's own sheet was taken for, if anything.
    columns: dict[str, str | None] = field(default_factory=dict)
    # If it was not UTF-8 or UTF-16, a few names by which its owner can check the reading.
    unicode: bool = True
    accented: list[str] = field(default_factory=list)
