"""A spreadsheet that a member keeps by hand, whose columns and scale have to be worked out."""

import re
from collections.abc import Sequence

from engine.errors import RingoError
from engine.files.entries import Entry, Upload
from engine.files.listening import TRACK
from engine.files.rows import Format, Row
from engine.files.table import Problem, Table, column_key, read_score
from engine.scale import Scale

SHEET = "Spreadsheet"
_ARTIST = ("artist", "artistname", "artists", "albumartist", "band", "bandname", "musician")
_WORK = ("name", "title", "film", "filmtitle", "movie", "movietitle", "book", "booktitle", "item")
_NAME = (*_ARTIST, *_WORK, "link", "url", "website", "restaurant", "game")
_ALBUM = ("album", "albumtitle", "albumname", "record")
_SCORE = re.compile(r"(my|your)?(?:score|rating|stars)(?:(?:outof|of)?[0-9]+(?:to[0-9]+)?)?")
_POINT = r"([0-9]{1,3}(?:\.[0-9])?)"
_RANGE = re.compile(rf"{_POINT} ?(?:-|–|to) ?{_POINT}")
_OUT_OF = re.compile(rf"(?:/|of) ?{_POINT}\)?$")
# Headings that say what is rated, so that films do not arrive as artists.
_DOMAINS = {
    "music": _ARTIST,
    "films": ("film", "filmtitle", "movie", "movietitle", "director"),
    "books": ("book", "booktitle", "author"),
}
_SUMMARIES = ("total", "totals", "grandtotal", "sum", "average", "avg", "mean", "median")
_COMMON_TOPS = (5, 7, 10, 20, 100)


def is_sheet(keys: Sequence[str]) -> bool:
    return bool(set(keys) & set(_NAME)) and any(map(_SCORE.fullmatch, keys))


def sheet_format(table: Table) -> Format:
    if table.column(*TRACK) is not None:
        raise RingoError("The file rates tracks, and Ringo rates artists and albums.")
    if table.column("user", "userid") is not None:
        raise RingoError("The file has a user column, so it may hold other people's ratings.")
    heading = _score_heading(table)
    by_artist = table.column(*_ARTIST) is not None
    album = (*_ALBUM, "title", "name") if by_artist else _ALBUM

    def read(row: Row, scale: Scale | None) -> Entry:
        return Entry(
            row.number,
            row.text(*_NAME),
            row.text(*album),
            # Beside an artist alone, a year could mean anything.
            row.year("year", "releaseyear") if row.text(*album) or not by_artist else None,
            note=row.text("author", "director"),
            score=_score(row, heading, scale),
            review=row.prose("review", "myreview", "comment", "comments"),
        )

    shown = (domain for domain, keys in _DOMAINS.items() if set(keys) & set(table.keys))
    return Format(SHEET, next(shown, None), _stated_scale(table, heading), (), read)


def scale_is_clear(upload: Upload, scale: Scale) -> bool:
    """Whether scores whose file states no scale can only be meant on this one.

    They must fit it, and must not fit a smaller common one: a 5 may be middling or top marks.
    """
    scores = [entry.score for entry in upload.entries if entry.score is not None]
    return not scores or (
        all(score in scale for score in scores)
        and not any(max(scores) <= top < scale.high for top in _COMMON_TOPS)
    )


def drop_summary(upload: Upload) -> None:
    """A last row called "Average" is the sheet's own sum, though it reads like a rating."""
    last = upload.entries[-1] if upload.entries else None
    if last and column_key(last.name) in _SUMMARIES and not (last.album or last.year):
        reason = f"“{last.name}” looks like a summary; if it is a name, move it up a row."
        upload.problems.append(Problem(upload.entries.pop().row, reason))


def _score_heading(table: Table) -> str:
    headings = {
        heading.strip(): found
        for heading, key in zip(table.header, table.keys, strict=True)
        if (found := _SCORE.fullmatch(key))
    }
    first, *others = [heading for heading, found in headings.items() if found[1]] or headings
    if others:
        raise RingoError(
            f"Both “{first[:40]}” and “{others[0][:40]}” could hold your scores: "
            "head the right one “My score”."
        )
    return first


def _stated_scale(table: Table, heading: str) -> Scale | None:
    """The scale in a heading such as "Score (1–10)" or "Rating /5", or in cells such as 8/10."""
    if stated := _RANGE.search(heading):
        return Scale(float(stated[1]), float(stated[2]))
    at = table.column(heading)
    assert at is not None
    cells = {cells[at].strip() for _, cells in table}
    table.problems.clear()  # they are found again when the rows are read
    tops = {float(found[1]) for cell in (heading, *cells) if (found := _OUT_OF.search(cell))}
    if len(tops) != 1 or not tops.issubset(_COMMON_TOPS):
        return None
    (top,) = tops
    below_one = any(re.match(r"0(?![0-9])", cell) for cell in cells)
    return Scale(0 if top > 10 or below_one else 1, top)


def _score(row: Row, heading: str, scale: Scale | None) -> float | None:
    cell = row.text(heading)
    if scale and (top := _OUT_OF.search(cell)) and float(top[1]) == scale.high:
        return read_score(cell[: top.start()].removesuffix("out "), scale)
    return row.score(heading, scale)
