"""A spreadsheet that a member keeps by hand, whose columns have to be worked out."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.errors import RingoError
from engine.files.entries import Entry, Upload
from engine.files.listening import TRACK
from engine.files.rows import Format, Row, rows_of
from engine.files.table import Problem, Table, column_key, one_line
from engine.files.typed import stated_scale, typed_score
from engine.scale import Scale

SHEET = "Spreadsheet"
NAME, _BOTH_ROLE = "name", "artist and album"


def _headings(*nouns: str) -> tuple[str, ...]:
    """The keys of "Band", "Band(s)", "Band name" and "Artist/Band", the likeliest first."""
    pairs = [first + second for first in nouns for second in nouns if first != second]
    return (*(noun + end for noun in nouns for end in ("", "s", "name", "title")), *pairs)


_ARTIST = (*_headings("artist", "band", "musician", "performer"), "albumartist")
_ALBUM = _headings("album", "record", "lp", "ep")
_FILM = _headings("film", "movie")
_BOOK = _headings("book")
_TITLE = ("name", "title")
_NAME = (*_ARTIST, *_TITLE, *_FILM, *_BOOK, "item", "link", "url", "website", "restaurant", "game")
_AUTHOR, _DIRECTOR = _headings("author"), _headings("director")
_YEAR = ("year", "releaseyear", "yearreleased", "released", "releasedate")
_REVIEW = ("review", "myreview", "comment", "comments")
_SCORE = re.compile(
    r"(my|your)?(?:star|overall|final)?(?:scores?|ratings?|stars|(?=outof))"
    r"(?:(?:outof|of)?[0-9]+(?:to[0-9]+)?(?:stars)?)?"
)
_BOTH = ("artistalbum", "albumartist")  # without a dash between, the second is an artist
_DASH = re.compile(" [-–—] ")
# Headings that say what is rated, so that films do not arrive as artists.
_DOMAINS = {
    "music": (*_ARTIST, *_BOTH),
    "films": (*_FILM, *_DIRECTOR),
    "books": (*_BOOK, *_AUTHOR),
}
_SUMMARY = re.compile(
    r"(?:grand|overall|my)?(?:totals?|sum|count|average|avg|mean|median)(?:score|rating|albums)?"
)


def is_sheet(keys: Sequence[str]) -> bool:
    return bool(set(keys) & {*_NAME, *_BOTH, "album"}) and any(map(_SCORE.fullmatch, keys))


def sheet_format(table: Table) -> Format:
    columns = _columns(table)
    domain = next((name for name, keys in _DOMAINS.items() if set(keys) & set(table.keys)), None)
    if NAME in columns and "album" not in columns and domain in (None, "music"):
        _check_names_are_single(columns[NAME], _cells(table, columns[NAME]))
    name, album, year, note, review = (
        [columns[role]] if role in columns else []
        for role in (NAME, "album", "year", "note", "review")
    )
    both, score = columns.get(_BOTH_ROLE), columns["score"]

    def read(row: Row, scale: Scale | None) -> Entry:
        names = _artist_and_album(row, both) if both else (row.text(*name), row.text(*album))
        return Entry(
            row.number,
            *names,
            year=row.year(*year),
            note=row.text(*note),
            score=row.score(score, scale, typed_score),
            review=row.prose(*review),
        )

    roles = {heading: role for role, heading in columns.items()}
    read_as = {heading: roles.get(heading) for heading in map(one_line, table.header) if heading}
    return Format(SHEET, domain, stated_scale(score, _cells(table, score)), (), read, read_as)


def drop_summary(upload: Upload) -> None:
    """A last row called "Average" is the sheet's own sum, though it reads like a rating."""
    while upload.entries:
        last = upload.entries[-1]
        if last.album or last.year or not _SUMMARY.fullmatch(column_key(last.name)):
            return
        reason = f"“{last.name}” looks like a summary; if it is a name, move it further up."
        upload.problems.append(Problem(upload.entries.pop().row, reason))


def _columns(table: Table) -> dict[str, str]:
    """The heading that plays each role. Where they could be read two ways, the member says."""

    def find(*keys: str) -> str:
        at = table.column(*keys)
        return "" if at is None else one_line(table.header[at])

    if find("user", "userid"):
        raise RingoError("The file has a user column, so it may hold other people's ratings.")
    name, album, note = find(*_NAME), find(*_ALBUM), find(*_AUTHOR, *_DIRECTOR)
    both = find(*_BOTH)
    combined = column_key(both) == _BOTH[0] or _DASH.search(both)
    by_artist = not combined and column_key(name) in _ARTIST
    if track := find(*TRACK, *(_TITLE if by_artist and album else ())):
        raise RingoError(
            f"The column “{track[:40]}” suggests that the file rates tracks, and Ringo rates "
            "artists and albums: remove it if the scores are for those."
        )
    if combined:
        columns = {_BOTH_ROLE: both}
    elif by_artist:
        album = album or find(*_TITLE, *_headings("release", "project"))
        columns = {NAME: name, "album": album}
    elif not note and (maker := find("by", "group", "creator")):
        raise RingoError(
            f"The column “{maker[:40]}” could mean several things: head it Artist, Author or "
            "Director, or remove it."
        )
    elif column_key(name) == "name" or not album:
        columns = {NAME: name, "album": album}
    else:
        raise RingoError(
            "The file has albums but not their artists: add a column headed Artist, or head the "
            "column “Artist - Album” if its cells hold both."
        )
    # Beside an artist alone, a year could mean anything.
    year = find(*_YEAR) if album or not by_artist else ""
    score, review = _score_heading(table), find(*_REVIEW)
    columns |= {"score": score, "year": year, "note": note, "review": review}
    return {role: heading for role, heading in columns.items() if heading}


def _score_heading(table: Table) -> str:
    headings = {
        one_line(heading): found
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


def _cells(table: Table, heading: str) -> Counter[str]:
    cells = Counter(row.text(heading) for row in rows_of(table))
    table.problems.clear()  # they are found again when the rows are read
    return cells


def _check_names_are_single(heading: str, names: Counter[str]) -> None:
    dashed = [name for name in names if _DASH.search(name)]
    if len(dashed) > max(1, len(names) / 2):
        raise RingoError(
            f"Most cells under “{heading[:40]}” look like “{dashed[0][:60]}”: head the column "
            "“Artist - Album” or “Album - Artist”, whichever way round they are."
        )


def _artist_and_album(row: Row, heading: str) -> tuple[str, str]:
    """Titles have dashes far more often than artists do, so the artist ends at the nearest."""
    parts = _DASH.split(row.text(heading))
    artist = parts.pop(0 if column_key(heading) == _BOTH[0] else -1)
    return artist, " - ".join(parts)
