"""What a format is declared with: rows read by heading, and the means to clean their cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import PurePosixPath

from engine.files.dates import orders_of, read_date
from engine.files.entries import Entry
from engine.files.table import Table, column_key, name_key, number, one_line, read_score
from engine.scale import Scale

_SERIAL = re.compile(r"[1-9][0-9]{0,11}")
_IDS = {
    "imdb": re.compile(r"tt[0-9]{1,12}"),
    "isbn": re.compile(r"97[89][0-9]{6}(?!0000)[0-9]{4}"),  # unless a spreadsheet has rounded it
    "mbid": re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
}
_KINDS = {
    **dict.fromkeys(("tv", "show", "season"), "TV series"),
    "episode": "TV episodes",
    "game": "games",
    "anime": "anime",
    "manga": "manga",
}
_YEAR = re.compile(r"(?<!\d)\d[,. ]?\d{3}(?!\d)")  # in a date, or with a spreadsheet's grouping


class Skip(Exception):
    """A sound row that is of no use to Ringo. The message is the reason it is counted under."""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    file: str  # the name alone, in lower case
    cells: list[str]
    column: Callable[..., int | None]
    date_in: Callable[[int, str, str], float | None]

    def raw(self, *headings: str) -> str:
        """The cell under the first of these headings that the file has."""
        at = self.column(*headings)
        return "" if at is None else self.cells[at]

    def text(self, *headings: str) -> str:
        return one_line(self.raw(*headings))

    def word(self, heading: str) -> str:
        """One of a service's own terms, without case or punctuation."""
        return column_key(name_key(self.raw(heading)))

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
        return tuple(
            f"{service}:{cell}"
            for service, heading in headings.items()
            if (cell := self.raw(heading).strip("=\"' ").lower().removesuffix(".0"))
            and _IDS.get(service, _SERIAL).fullmatch(cell)
        )

    def date(self, *headings: str) -> float | None:
        """From the first of these cells that is filled in."""
        for heading in headings:
            if cell := self.text(heading):
                return self.date_in(self.number, heading, cell)
        return None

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
    orders = cache(lambda heading: orders_of(table.cells(heading)))

    def date_in(row: int, heading: str, cell: str) -> float | None:
        when = read_date(cell, partial(orders, heading))
        if when is None:
            table.undated.add(row)
        return when

    return (Row(row, file, cells, column, date_in) for row, cells in table)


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


def wish(wanted: bool, score: float | None) -> str:
    return "must" if wanted and score is None else ""


def aliases(name: str, other: str) -> tuple[str, ...]:
    return (other,) if other and other != name else ()


def other_kind(kind: str) -> Skip:
    """For a row about something that Ringo does not rate, given the service's word for it."""
    return Skip(_KINDS.get(kind, "rows of other kinds"))
