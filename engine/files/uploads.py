"""A member's file, recognised by its header and read into entries."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from engine.errors import RingoError
from engine.files.clubs import turned
from engine.files.documents import WANTED
from engine.files.entries import Layout, Upload
from engine.files.exports import RINGO
from engine.files.formats import FORMATS
from engine.files.formats.films import CRITICKER, LETTERBOXD, TRAKT
from engine.files.letterboxd import read_letterboxd
from engine.files.limits import MEMBER
from engine.files.listening import implied_scrobbles, is_listening, read_listening
from engine.files.reading import distinct, gather_problems, keep
from engine.files.rows import Format
from engine.files.sheets import drop_summary, is_sheet, may_be_sheet, sheet_format
from engine.files.table import Table, only, read_tables

_ACCENTED_SHOWN = 3
_HABIT = 5  # scores
_UNSAID = Layout()


def read_upload(data: bytes, filename: str, layout: Layout = _UNSAID) -> Upload:
    tables = read_tables(
        data, filename, MEMBER, _is_header, implied_scrobbles, may_be_sheet, WANTED
    )
    if not tables:
        raise RingoError(
            "The file is no export as a service gives it, and has no header that Ringo knows: a "
            "sheet needs a first row such as “Artist, Album, Score” or “Film, Year, Score”."
        )
    upload = _read(tables, layout)
    if all(table.unicode for table in tables):
        return upload
    names = chain(upload.listened, *((e.name, e.album, e.note) for e in upload.entries))
    accented = dict.fromkeys(name for name in names if not name.isascii())
    return replace(upload, unicode=False, accented=list(islice(accented, _ACCENTED_SHOWN)))


def _read(tables: Sequence[Table], layout: Layout) -> Upload:
    rated = [t for t in tables if _declared(t.keys) or is_sheet(t.keys) or not is_listening(t.keys)]
    if not rated:
        return read_listening(tables)
    if all(LETTERBOXD.fits(table.keys) for table in rated):
        return read_letterboxd(rated)
    form = _declared(rated[0].keys)
    if not all(TRAKT.fits(table.keys) for table in rated):  # its archive has a file for each list
        only(rated)
    if not form:
        rated = [turned(rated[0], layout)]
        form = sheet_format(rated[0], layout)
    elif layout != _UNSAID:
        raise RingoError(
            f"A {form.source} file has one layout, so name no column, person or order."
        )
    upload = Upload(
        form.source, form.domain, form.scale, native=form is RINGO, columns=form.columns
    )
    keep(upload, distinct(rated, form, upload))
    gather_problems(upload, rated)
    if form.columns:
        drop_summary(upload)
    scores = [entry.score for entry in upload.entries if entry.score is not None]
    if form is CRITICKER and len(scores) >= _HABIT and max(scores) <= 10:
        return replace(upload, scale=None)  # it lets people score out of anything up to 100
    return upload


def _declared(keys: Sequence[str]) -> Format | None:
    return next((form for form in (RINGO, *FORMATS) if form.fits(keys)), None)


def _is_header(keys: Sequence[str]) -> bool:
    return bool(_declared(keys)) or is_sheet(keys) or is_listening(keys)
