"""The files of Letterboxd's archive, joined on name and year since their URIs differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from engine.errors import RingoError
from engine.files.entries import Entry, Upload
from engine.files.formats.films import LETTERBOXD
from engine.files.limits import MEMBER
from engine.files.reading import distinct, entries_of, gather_problems, keep
from engine.files.table import Table

# These folders repeat the same columns, for what the member removed.
_EXTRAS = {"deleted", "orphaned", "likes", "lists"}


def read_letterboxd(tables: Sequence[Table]) -> Upload:
    upload = Upload(LETTERBOXD.source, LETTERBOXD.domain, LETTERBOXD.scale)
    current = [t for t in tables if not _EXTRAS & set(PurePosixPath(t.name.lower()).parts)]
    if len(current) == 1 and "rating" not in current[0].keys:
        _expect_watchlist(current[0])
    films: dict[object, Entry] = {}
    # The diary and reviews log every viewing, oldest first; ratings.csv has the last word.
    for table in sorted(current, key=lambda table: ("rewatch" not in table.keys, -len(table.keys))):
        if "rewatch" in table.keys:
            entries = _viewings(table, upload)
        else:
            entries = distinct([table], LETTERBOXD, upload)
        for entry in entries:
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
    gather_problems(upload, current)
    keep(upload, films.values())
    return upload


def _viewings(table: Table, upload: Upload) -> Iterator[Entry]:
    """A film is first seen once, so a second first viewing may be of another of the same name."""
    firsts: dict[object, Entry] = {}
    for row, entry in entries_of(table, LETTERBOXD, upload):
        again = row.word("Rewatch") not in ("", "no", "false")
        if row.text("Watched Date") and not again and not entry.is_blank:
            first = firsts.setdefault(entry.item, entry)
            if not first.agrees_with(entry):
                table.report(
                    entry.row,
                    f"Row {first.row} has the same name and year, and this is no rewatch, so it "
                    "may be another film.",
                )
                continue
        yield entry


def _expect_watchlist(table: Table) -> None:
    if "watchlist" not in table.name.lower():
        raise RingoError(
            "This Letterboxd file has no ratings: send the whole zip, or name the file "
            "watchlist.csv if it is your watchlist."
        )
