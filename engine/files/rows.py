"""What a format is declared with: rows read by heading, and the means to clean their cells."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from engine.files.entries import Entry
from engine.files.table import Table, column_key, number, one_line, read_score
from engine.scale import Scale

_ENTITY = re.compile(r"&#?\w{1,10};")  # with its semicolon, or "Rock&reggae" would gain a ®
_LINE_BREAK = re.compile(r"<br ?/?>|</(?:p|blockquote|li)>", re.I)
_TAGS = "a|b|i|u|s|p|em|strong|del|strike|sub|sup|ul|ol|li|img|span|div|blockquote|quote|spoiler"
_HTML = re.compile(rf"</?(?:{_TAGS})(?: [\w-]+=[^<>]*)?/?>", re.I)
_BBCODE = re.compile(
    r"\[/?(?:[bius]|tt|sub|sup|center|blockquote|quote|spoiler|color|size|url)"
    r"(?:=[^\[\]]*|(?<=color) #?\w+)?\]",
    re.I,
)
_RYM_LINK = re.compile(
    r"\[(?:(?:Artist|Album|Film|Genre|Label)\d+|https?://[^\[\],]*),([^\[\]]*)\]"
)
_ID = re.compile(r"(?:tt)?0*[1-9][0-9]{0,11}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_YEAR = re.compile(r"(?<!\d)\d[,. ]?\d{3}(?!\d)")  # in a date, or with a spreadsheet's grouping


class Skip(Exception):
    """A sound row that is of no use to Ringo. The message is the reason it is counted under."""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    file: str  # the name alone, in lower case
    cells: list[str]
    column: Callable[..., int | None]

    def raw(self, *headings: str) -> str:
        """The cell under the first of these headings that the file has."""
        at = self.column(*headings)
        return "" if at is None else self.cells[at]

    def text(self, *headings: str) -> str:
        return one_line(self.raw(*headings))

    def prose(self, *headings: str) -> str:
        return self.raw(*headings).strip().replace("\r\n", "\n").replace("\r", "\n")

    def year(self, *headings: str) -> int | None:
        cell = self.text(*headings)
        year = number(cell)
        if year is not None and year.is_integer() and abs(year) < 10_000:
            return int(year) or None
        found = _YEAR.search(cell)
        return int(found[0][0] + found[0][-3:]) if found else None

    def ids(self, **headings: str) -> tuple[str, ...]:
        """By service, the heading of its id. One that a spreadsheet made 1.2E+07 is left out."""
        cells = ((service, self.text(heading).lower()) for service, heading in headings.items())
        return tuple(f"{service}:{cell}" for service, cell in cells if _ID.fullmatch(cell))

    def score(
        self,
        heading: str,
        scale: Scale | None,
        read: Callable[[str, Scale | None], float] = read_score,
    ) -> float | None:
        """None if unrated: an empty cell, or a 0 on a scale that begins above it."""
        cell = self.text(heading)
        if not cell or (scale and scale.low > 0 and number(cell) == 0):
            return None
        return read(cell, scale)


def rows_of(table: Table) -> Iterator[Row]:
    file, column = PurePosixPath(table.name).name.lower(), cache(table.column)
    return (Row(row, file, cells, column) for row, cells in table)


@dataclass(frozen=True, slots=True)
class Format:
    source: str
    domain: str | None
    scale: Scale | None
    headings: tuple[str, ...]  # a header with all of these is in this format
    read: Callable[[Row, Scale | None], Entry]
    columns: dict[str, str | None] = field(default_factory=dict)  # as in an Upload

    def fits(self, keys: Sequence[str]) -> bool:
        return all(column_key(heading) in keys for heading in self.headings)


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).strip()


def from_html(review: str) -> str:
    return unescape(_HTML.sub("", _LINE_BREAK.sub("\n", review)))


def from_bbcode(review: str) -> str:
    return from_html(_BBCODE.sub("", _RYM_LINK.sub(r"\1", review)))
