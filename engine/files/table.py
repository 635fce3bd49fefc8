"""The one reader of tables: a header, then rows numbered as a spreadsheet numbers them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from engine.errors import RingoError
from engine.files import documents
from engine.files.limits import LONGEST_ROW, MOST_COLUMNS, Limits
from engine.files.unpack import decode, texts
from engine.scale import Scale

_SEPARATORS = "\t;|,"  # the comma last, since it also turns up inside cells
_HEADER_WITHIN = 50  # rows
_WIDEST_TITLE = 2  # cells, above a table with no header
_SAMPLE = 500  # rows by which a layout is judged
_NARROWEST_WRAPPED = 4  # columns; with fewer, a name with commas could pass for a row
_MOST_STRAY_QUOTES = 100
_ROW_TOO_LONG = f"A row is longer than the limit of {LONGEST_ROW:,} characters."
# "1,234" is left out: it may be a little over one, or over a thousand.
_NUMBER = re.compile(
    r"(?![1-9][0-9]*,[0-9]{3}$)[-+]?(?:[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
)
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")


@dataclass(frozen=True, slots=True)
class Problem:
    row: int
    reason: str

    def __str__(self) -> str:
        return f"Row {self.row}: {self.reason}"


def column_key(heading: str) -> str:
    """A heading without case, spaces or punctuation: "User ID", "user_id" and "userId" agree."""
    return re.sub(r"[\W_]", "", heading.casefold())


def name_key(name: str) -> str:
    """One name, however its case, accents and full stop were typed."""
    return unicodedata.normalize("NFKC", one_line(name)).casefold().rstrip(".")


def one_line(cell: str) -> str:
    """A name without the line breaks, odd spaces and control codes that pasting leaves."""
    return " ".join((cell if cell.isprintable() else _INVISIBLE.sub("", cell)).split())


def number(cell: str) -> float | None:
    """A number written with a decimal point or a decimal comma, or None."""
    cell = unicodedata.normalize("NFKC", cell).strip().removeprefix("'").replace("−", "-")
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def read_score(cell: str, scale: Scale | None) -> float:
    score = number(cell)
    if score is None:
        found = f"“{cell.strip()[:20]}” is not a number" if cell.strip() else "is missing"
        raise RingoError(f"The score {found}.")
    if scale and score not in scale:
        raise RingoError(f"The score {score:g} is outside the scale of {scale}.")
    return score


class Table:
    """Iterating gives each row that is not empty, at least as wide as the header.

    Rows that cannot be split into the header's columns go to `problems` instead.
    """

    def __init__(
        self, name: str, text: bytes, separator: str, header: list[str], start: int, limits: Limits
    ) -> None:
        self.name = name
        self.header = header
        self.keys = [column_key(heading) for heading in header]
        self.unicode = True
        self.undated: set[int] = set()  # rows whose date is unclear
        self.problems: list[Problem] = []
        self._text, self._separator, self._start, self._limits = text, separator, start, limits

    def column(self, *headings: str) -> int | None:
        """Where the first of these headings stands."""
        for key in map(column_key, headings):
            if self.keys.count(key) > 1:
                heading = self.header[self.keys.index(key)].strip()[:40]
                raise RingoError(f"Two columns are headed “{heading}”: rename or remove one.")
            if key in self.keys:
                return self.keys.index(key)
        return None

    def heading(self, *headings: str) -> str:
        """The first of these that the table has, as it is written there."""
        at = self.column(*headings)
        return "" if at is None else one_line(self.header[at])

    def cells(self, heading: str) -> Counter[str]:
        """What a column holds."""
        at = self.column(heading)
        return Counter(() if at is None else (one_line(cells[at]) for cells in self._looking()))

    def opening(self) -> Iterator[list[str]]:
        return islice(self._looking(), _SAMPLE)

    def _looking(self) -> Iterator[list[str]]:
        """The rows, leaving their problems to be reported when they are read."""
        twin = copy(self)
        twin.problems = []
        return (cells for _, cells in twin)

    def report(self, row: int, reason: str) -> None:
        self.problems.append(Problem(row, reason))
        if len(self.problems) > self._limits.kept:
            first = self.problems[0]
            raise RingoError(
                f"Over {self._limits.kept:,} rows are wrong, from row {first.row}: {first.reason}"
            )

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        header, width = self.header, len(self.header)
        headed = max((at for at, key in enumerate(self.keys, 1) if key), default=0)
        rows = enumerate(_records(self._text, self._separator), 1)
        for row, cells in islice(rows, self._start, None):
            if cells is None:
                self.report(row, "A quote is opened and never closed.")
            elif cells == header or "".join(cells).strip() in ("", "```"):
                continue
            elif whole := _unwrapped(cells, headed):
                yield row, whole + [""] * (width - headed)
            elif len(cells) == width:
                yield row, cells
            elif "".join(cells[width:]).strip():
                self.report(row, "There are more cells than headings; quotes may be missing.")
            else:
                yield row, cells + [""] * (width - len(cells))


def read_tables(
    data: bytes,
    filename: str,
    limits: Limits,
    is_header: Callable[[Sequence[str]], object],
    implied_header: Callable[[Sequence[str]], list[str] | None] = lambda cells: None,
    may_be_header: Callable[[Sequence[str]], object] = lambda keys: False,
    json_files: re.Pattern[str] | None = None,
) -> list[Table]:
    """Every table in a file, workbook or archive whose column keys satisfy `is_header`.

    Looking for a header that the caller knows settles the separator and skips any title, with
    no guessing. Failing that, `implied_header` may name the columns from the first row of data.
    If there is still no table, `may_be_header` is tried. `json_files` names an archive's JSON.
    """
    tables: list[Table] = []
    doubtful: list[Table] = []
    empty, unknown_json, lines = True, False, 0
    for name, content in texts(data, filename, limits, json_files):
        if json_files and documents.is_json(content):
            lines += documents.count_records(content)
            limits.check_lines(lines)
            decoded = documents.as_csv(content)
            unknown_json = unknown_json or not decoded.text
        else:
            # Checked before decoding, which takes several times the file's size in memory.
            lines += max(content.count(b"\n"), content.count(b"\r"))
            limits.check_lines(lines)
            _check_line_breaks(content)
            decoded = decode(content)
        # A quarter of the size that StringIO would hold.
        text, unicode = decoded.text.encode(errors="replace"), decoded.unicode
        del decoded
        _check_not_binary(text)
        empty = empty and (not text or text.isspace())
        opening = sorted(_opening_rows(text), key=lambda found: found.row)
        head = _headed(opening, is_header) or _implied(opening, implied_header)
        found = tables if head else doubtful
        if head := head or _headed(opening, may_be_header):
            found.append(Table(name, text, head.separator, head.cells, head.row, limits))
            found[-1].unicode = unicode
    tables = tables or doubtful
    if unknown_json and not tables:
        raise RingoError(
            "The file is JSON, but holds neither Spotify's listening nor Trakt's ratings. "
            "From Ringo's own export, send the CSV."
        )
    if any(len(table.header) > MOST_COLUMNS for table in tables):
        raise RingoError(f"The file has more than the limit of {MOST_COLUMNS} columns.")
    if empty:
        raise RingoError("The file is empty, or holds no table.")
    return tables


def _unwrapped(cells: list[str], width: int) -> list[str] | None:
    """A spreadsheet that expected another separator saves each whole row as one quoted cell."""
    if width < _NARROWEST_WRAPPED or len(cells[0]) < width - 1 or any(cells[1:]):
        return None
    for separator in _SEPARATORS:
        if cells[0].count(separator) >= width - 1:
            inner = next(_records(cells[0].encode(), separator))
            if inner and len(inner) == width:
                return inner
    return None


def only(tables: Sequence[Table]) -> Table:
    if len(tables) > 1:
        first, second = (table.name[:60] for table in tables[:2])
        raise RingoError(f"Both “{first}” and “{second}” hold ratings: send one at a time.")
    return tables[0]


def _check_not_binary(text: bytes) -> None:
    if (start := text[:200]).count(0) > max(2, len(start) / 4):
        raise RingoError(
            "The file is not text, or is UTF-16 with no byte-order mark: save it as CSV UTF-8."
        )


def _check_line_breaks(content: bytes) -> None:
    stretch = 4 * LONGEST_ROW  # a character takes up to four bytes
    for end in range(stretch, len(content), stretch):
        if all(content.find(line_break, end - stretch, end) < 0 for line_break in b"\n\r"):
            raise RingoError(_ROW_TOO_LONG)


class _Opening(NamedTuple):
    """One of a file's first rows, as one of the separators would split it."""

    row: int
    separator: str
    cells: list[str]


def _opening_rows(text: bytes) -> Iterator[_Opening]:
    for separator in _SEPARATORS:
        for row, cells in enumerate(islice(_records(text, separator), _HEADER_WITHIN), 1):
            if cells and "".join(cells).strip():
                yield _Opening(row, separator, cells[: MOST_COLUMNS + 1])


def _headed(opening: list[_Opening], fits: Callable[[Sequence[str]], object]) -> _Opening | None:
    return next((row for row in opening if fits([*map(column_key, row.cells)])), None)


def _implied(
    opening: list[_Opening], imply: Callable[[Sequence[str]], list[str] | None]
) -> _Opening | None:
    first = next((row for row in opening if any(row.cells[_WIDEST_TITLE:])), None)
    header = imply(first.cells) if first else None
    return _Opening(first.row - 1, first.separator, header) if first and header else None


def _records(text: bytes, separator: str) -> Iterator[list[str] | None]:
    """Rows of cells. One whose stray quote would swallow the rows below it is None."""
    stream = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")
    lines = chain(stream, ["\n"] if b'"' in text[-LONGEST_ROW:] else [])
    held: list[str] = []  # the lines of the row being read

    def hold(source: Iterable[str]) -> Iterator[str]:
        length = 0
        for line in source:
            length = length + len(line) if held else len(line)
            held.append(line)
            if length > LONGEST_ROW:
                raise csv.Error
            yield line

    for _ in range(_MOST_STRAY_QUOTES):
        try:
            for cells in csv.reader(hold(lines), delimiter=separator, skipinitialspace=True):
                if len(held) > 1:
                    _check_quotes(held, separator)
                held.clear()
                yield cells
            return
        except csv.Error:
            if len(held[0]) > LONGEST_ROW:
                raise RingoError(_ROW_TOO_LONG) from None
            lines = chain(held[1:], lines)
            held.clear()
            yield None
    raise RingoError("The file has too many unclosed quotes to be read as a table.")


def _check_quotes(lines: list[str], separator: str) -> None:
    """Raise csv.Error unless the quotes that join these lines enclose whole cells."""
    unpadded = (re.sub(r'" +', '"', line) for line in lines)
    list(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
