"""A spreadsheet that a member keeps by hand, whose columns have to be worked out."""

from collections.abc import Sequence

from engine.errors import RingoError
from engine.files import clubs, headings
from engine.files.entries import Entry, Layout, LayoutUnclear, Order, Upload
from engine.files.listening import TRACK
from engine.files.rows import Format, Row, Skip
from engine.files.table import Problem, Table, column_key, name_key, one_line
from engine.files.typed import stated_scale, typed_score
from engine.scale import Scale

SHEET = "Spreadsheet"
NAME, _BOTH, _PERSON, _DATE = "name", "artist and album", "person", "date rated"
_NAMING = {*headings.NAMES, *headings.BOTH, "album"}


def is_sheet(keys: Sequence[str]) -> bool:
    return bool(set(keys) & _NAMING) and any(map(headings.SCORE.fullmatch, keys))


def may_be_sheet(keys: Sequence[str]) -> bool:
    """A club heads its scores with people's names, or with what they rated."""
    return bool(set(keys) & {*_NAMING, *headings.PERSON}) and sum(map(bool, keys)) > 1


def sheet_format(table: Table, layout: Layout) -> Format:
    whose = clubs.person_heading(table)
    person = clubs.whose_rows(table, whose, layout) if whose else ""
    columns = _columns(table, whose)
    score, shared = clubs.whose_column(table, set(columns.values()), layout)
    # Beside a column for each person, a plain "Comments" could be anyone's.
    own = [column_key(score) + s + key for key in headings.REVIEW for s in ("", "s")]
    columns |= {"score": score, "review": table.heading(*own, *(() if shared else headings.REVIEW))}
    domain = next((d for d, keys in headings.DOMAINS.items() if set(keys) & set(table.keys)), None)
    order = _order(table, columns, layout) if domain in (None, "music") else Order.WHOLE
    if order is not Order.WHOLE and _BOTH not in columns:
        columns[_BOTH] = columns.pop(NAME, "") or columns.pop("album")
    columns = {role: heading for role, heading in columns.items() if heading}
    if _BOTH in columns or (not domain and "album" in columns):
        domain = "music"
    name, album, year, note, review, date = (
        [columns[role]] if role in columns else []
        for role in (NAME, "album", "year", "note", "review", _DATE)
    )

    def read(row: Row, scale: Scale | None) -> Entry:
        if person and (rater := name_key(row.raw(whose))) != person:
            raise Skip("rows of other people" if rater else "rows that name no person")
        both = columns.get(_BOTH)
        names = _split(row.text(both), order) if both else (row.text(*name), row.text(*album))
        return Entry(
            row.number,
            *names,
            year=row.year(*year),
            note=row.text(*note),
            score=row.score(score, scale, typed_score),
            review=row.prose(*review),
            rated_at=row.date(*date),
            ids=row.ids(imdb="IMDb ID", mbid="MBID", isbn="ISBN"),
        )

    roles = {heading: role for role, heading in columns.items()}
    read_as = {heading: roles.get(heading) for heading in map(one_line, table.header) if heading}
    return Format(SHEET, domain, stated_scale(score, table.cells(score)), (), read, read_as)


def drop_summary(upload: Upload) -> None:
    """A last row called "Average" is the sheet's own sum, though it reads like a rating."""
    while upload.entries:
        last = upload.entries[-1]
        if last.album or last.year or not headings.SUMMARY.fullmatch(column_key(last.name)):
            return
        reason = f"“{last.name}” looks like a summary; if it is a name, move it further up."
        upload.problems.append(Problem(upload.entries.pop().row, reason))


def _columns(table: Table, whose: str) -> dict[str, str]:
    """The headings that say what is rated, and when, by role."""

    def find(*keys: str) -> str:
        return table.heading(*(key for key in keys if key != column_key(whose)))

    name, album = find(*headings.NAMES), find(*headings.ALBUM)
    note, both = find(*headings.AUTHOR, *headings.DIRECTOR), find(*headings.BOTH)
    combined = column_key(both) == headings.BOTH[0] or headings.DASH.search(both)
    by_artist = not combined and column_key(name) in headings.ARTIST
    if track := find(*TRACK, *(headings.TITLE if by_artist and album else ())):
        raise RingoError(
            f"The column “{track[:40]}” suggests that the file rates tracks, and Ringo rates "
            "artists and albums: remove it if the scores are for those."
        )
    if combined:
        columns = {_BOTH: both}
    elif by_artist:
        album = album or find(*headings.TITLE, *headings.RELEASE)
        columns = {NAME: name, "album": album}
    elif not note and (maker := find("by", "group", "creator")):
        raise RingoError(
            f"The column “{maker[:40]}” could mean several things: head it Artist, Author or "
            "Director, or remove it."
        )
    elif name and (column_key(name) == "name" or not album):
        columns = {NAME: name, "album": album}
    elif not album:
        raise RingoError("No column says what is rated: head one Artist, Film or Book.")
    elif clubs.mostly_dashed(table, album):
        columns = {"album": album}
    else:
        raise RingoError(
            "The file has albums but not their artists: add a column headed Artist, or head the "
            "column “Artist - Album” if its cells hold both."
        )
    # Beside an artist alone, a year could mean anything. With no year, "Date" may be the release's.
    year = find(*headings.YEAR) if album or not by_artist else ""
    date = find(*headings.DATE, *(["date"] if year else []))
    columns |= {"year": year, "note": note, _DATE: date, _PERSON: whose}
    return {role: heading for role, heading in columns.items() if heading}


def _order(table: Table, columns: dict[str, str], layout: Layout) -> Order:
    """Which way round a column holds both artist and album, if one does."""
    if both := columns.get(_BOTH):
        return Order.ARTIST_FIRST if column_key(both) == headings.BOTH[0] else Order.ALBUM_FIRST
    heading = columns.get(NAME) or columns["album"]
    if {NAME, "album"} <= columns.keys() or not (example := clubs.mostly_dashed(table, heading)):
        return Order.WHOLE
    orders = [order for order in Order if NAME in columns or order is not Order.WHOLE]
    if layout.order not in orders:
        raise LayoutUnclear(
            f"Most cells under “{heading[:40]}” look like “{example[:60]}”, which could be read "
            "either way round.",
            "order",
            orders,
        )
    return Order(layout.order)


def _split(cell: str, order: Order) -> tuple[str, str]:
    """Titles have dashes far more often than artists do, so the artist ends at the nearest."""
    parts = headings.DASH.split(cell)
    artist = parts.pop(0 if order is Order.ARTIST_FIRST else -1)
    return artist, " - ".join(parts)
