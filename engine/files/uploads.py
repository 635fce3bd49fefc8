"""A member's file, recognised by its header and read into entries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from engine.errors import RingoError
from engine.files.entries import REPEATED, UNRATED, Entry, Upload
from engine.files.exports import RINGO, is_lost
from engine.files.formats import FORMATS, LETTERBOXD
from engine.files.limits import MEMBER
from engine.files.listening import implied_scrobbles, is_listening, read_listening
from engine.files.rows import Format, Row, Skip, rows_of
from engine.files.sheets import drop_summary, is_sheet, sheet_format
from engine.files.table import Problem, Table, only, read_tables

# These folders of Letterboxd's archive repeat the same columns, for what the member removed.
_LETTERBOXD_EXTRAS = {"deleted", "orphaned", "likes", "lists"}


def read_upload(data: bytes, filename: str) -> Upload:
    tables = read_tables(data, filename, MEMBER, _is_header, implied_scrobbles)
    if not tables:
        raise RingoError(
            "The file is not a CSV export that Ringo knows, and has no header: a sheet of your "
            "own needs a first row such as “Artist, Album, Score” or “Film, Year, Score”."
        )
    rated = [table for table in tables if _declared(table.keys) or is_sheet(table.keys)]
    if not rated:
        return read_listening(tables)
    if all(LETTERBOXD.fits(table.keys) for table in rated):
        return _read_letterboxd(rated)
    table = only(rated)
    form = _declared(table.keys) or sheet_format(table)
    upload = Upload(
        form.source, form.domain, form.scale, native=form is RINGO, columns=form.columns
    )
    _keep(upload, _distinct(_entries(table, form, upload), table, upload))
    upload.problems.extend(table.problems)
    if not upload.native:
        drop_summary(upload)
    return upload


def _declared(keys: Sequence[str]) -> Format | None:
    return next((form for form in (RINGO, *FORMATS) if form.fits(keys)), None)


def _is_header(keys: Sequence[str]) -> bool:
    return bool(_declared(keys)) or is_sheet(keys) or is_listening(keys)


def _entries(table: Table, form: Format, upload: Upload) -> Iterator[Entry]:
    for row in rows_of(table):
        try:
            entry = form.read(row, form.scale)
            _check_names(entry, row)
        except Skip as reason:
            upload.skipped[str(reason)] += 1
        except RingoError as error:
            table.report(row.number, str(error))
        else:
            yield entry


def _check_names(entry: Entry, row: Row) -> None:
    if not entry.name:
        raise RingoError("The name is missing.")
    for name in () if entry.is_blank else (entry.name, entry.album):
        # Ringo's own CSV puts an apostrophe before a name that really is written so.
        if is_lost(name) and f"'{name}" not in row.cells:
            raise RingoError(
                f"“{name[:20]}” is a ditto, or what is left of a name that a spreadsheet lost: "
                "type it again, and save as CSV UTF-8 or .xlsx."
            )


def _distinct(entries: Iterator[Entry], table: Table, upload: Upload) -> Iterator[Entry]:
    """No row may silently overwrite another that looks like the same item."""
    seen: dict[object, Entry] = {}
    for entry in entries:
        if entry.is_blank:
            yield entry
            continue
        first = seen.setdefault(entry.item, entry)
        if entry.aliases and entry.aliases != first.aliases:
            # Two volumes of a series can share a title, until the series is put back.
            entry = replace(entry, name=entry.aliases[0], aliases=())
            first = seen.setdefault(entry.item, entry)
        if first is entry:
            yield entry
        elif first.opinion == entry.opinion:
            upload.skipped[REPEATED] += 1
        else:
            table.report(entry.row, f"Row {first.row} has the same name and says something else.")


def _keep(upload: Upload, entries: Iterator[Entry]) -> None:
    for entry in entries:
        if entry.is_blank:
            upload.skipped[UNRATED] += 1
        else:
            upload.entries.append(entry)
            MEMBER.check_kept(len(upload.entries))


def _read_letterboxd(tables: Sequence[Table]) -> Upload:
    """One entry to a film. The files are joined on name and year, since their URIs differ."""
    upload = Upload(LETTERBOXD.source, LETTERBOXD.domain, LETTERBOXD.scale)
    current = [t for t in tables if not _LETTERBOXD_EXTRAS & set(PurePosixPath(t.name).parts)]
    if len(current) == 1 and "rating" not in current[0].keys:
        _expect_watchlist(current[0])
    films: dict[object, Entry] = {}
    # The diary and reviews log every viewing, oldest first; ratings.csv has the last word.
    for table in sorted(current, key=lambda table: ("rewatch" not in table.keys, -len(table.keys))):
        entries = _entries(table, LETTERBOXD, upload)
        for entry in entries if "rewatch" in table.keys else _distinct(entries, table, upload):
            earlier = films.get(entry.item, entry)
            if entry.review and earlier.review not in ("", entry.review):
                upload.skipped["earlier reviews of a film"] += 1
            score = entry.score or earlier.score
            films[entry.item] = replace(
                entry if entry.score else earlier,
                score=score,
                review=entry.review or earlier.review,
                mark="" if score else entry.mark or earlier.mark,
            )
            MEMBER.check_kept(len(films))
        where = f" ({PurePosixPath(table.name).name[:60]})" if len(current) > 1 else ""
        upload.problems.extend(Problem(p.row, p.reason + where) for p in table.problems)
        MEMBER.check_kept(len(upload.problems))
    _keep(upload, iter(films.values()))
    return upload


def _expect_watchlist(table: Table) -> None:
    if "watchlist" not in table.name.lower():
        raise RingoError(
            "This Letterboxd file has no ratings: send the whole zip, or name the file "
            "watchlist.csv if it is your watchlist."
        )
