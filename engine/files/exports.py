"""Ringo's own CSV, which /export and /full write and /import reads back exactly."""

import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache

from engine.errors import RingoError
from engine.files.dates import write_date
from engine.files.entries import MARKS, Entry
from engine.files.rows import Format, Row
from engine.scale import Scale

COLUMNS = (
    *("domain", "name", "album", "score", "year", "note", "album_note"),
    *("review", "mark", "signed", "shared", "rated_at"),
)
# A leading apostrophe keeps a cell as text. It is needed by what a spreadsheet would run, by
# what it would turn into a number, date or truth value, and by spacing that reading would tidy.
_FORMULA_OR_SPACING = re.compile(r"\A[-=+@＝＋－＠'\s]|\s\Z|\r")
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_VALUE = re.compile(rf"true|false|(?=\D*\d)(?:[\W\d]|{_MONTH}|e|[ap]m?)++", re.I)
# Left by a name that was run as a formula, or saved in an alphabet that lacks its letters.
# Or a ditto mark. There is a band called ???.
_LOST = re.compile(r"#(?:NAME\?|N/A|(?:REF|VALUE|ERROR|DIV/0)!)|(?!\?{3}\Z)\?[? ]*\?|[\"”〃]")
_YES = ("yes", "y", "true", "1")


def write_csv(entries: Iterable[Entry]) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs in order to believe it."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    protect = lru_cache(256)(_protect)  # an artist's rows come together
    writer.writerows(
        (
            protect(entry.domain or ""),
            protect(entry.name),
            entry.album and _protect(entry.album),
            "" if entry.score is None else f"{entry.score:.15g}",
            entry.year,
            protect(entry.note),
            protect(entry.album_note),
            entry.review and _protect(entry.review),
            entry.mark,
            "yes" if entry.signed else "",
            "yes" if entry.shared else "",
            write_date(entry.rated_at),
        )
        for entry in entries
    )
    return text.getvalue().encode("utf-8-sig")


def is_lost(name: str) -> bool:
    return bool(_LOST.fullmatch(name))


def _at_risk(text: str) -> bool:
    return bool(_FORMULA_OR_SPACING.search(text) or _VALUE.fullmatch(text)) or is_lost(text)


def _protect(text: str) -> str:
    return "'" + text if _at_risk(text) else text


def _restore(row: Row, heading: str) -> str:
    # Some spreadsheets drop the apostrophe on saving, and 'Til Tuesday must keep its own.
    cell = row.raw(heading)
    return cell[1:] if cell.startswith("'") and _at_risk(cell[1:]) else row.prose(heading)


def _read(row: Row, scale: Scale | None) -> Entry:
    mark = row.text("mark").lower()
    if mark and mark not in MARKS:
        raise RingoError(f"The mark “{mark[:20]}” is not one of {', '.join(MARKS)}.")
    return Entry(
        row.number,
        _restore(row, "name"),
        _restore(row, "album"),
        row.year("year"),
        note=_restore(row, "note"),
        album_note=_restore(row, "album_note"),
        score=row.score("score", scale),
        review=_restore(row, "review"),
        mark=mark,
        domain=_restore(row, "domain").lower() or None,
        signed=row.text("signed").lower() in _YES,
        shared=row.text("shared").lower() in _YES,
        rated_at=row.date("rated_at"),
    )


RINGO = Format("Ringo", None, None, COLUMNS[:4], _read)
