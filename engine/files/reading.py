"""A table's rows as entries, one to an item, with every row that is left out accounted for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from engine.errors import RingoError
from engine.files.entries import REPEATED, UNDATED, UNRATED, Entry, Upload
from engine.files.exports import is_lost
from engine.files.limits import MEMBER
from engine.files.rows import Format, Row, Skip, rows_of
from engine.files.table import Problem, Table

# UTF-8 as Windows-1252 shows it: Ã© for é. Real words may end in Ã before a closing quote.
_TRAIL = "¡-ª¬-º¼-¿€‚ƒ„†‡ˆ‰Š‹ŒŽ•˜™šœžŸ"
_GARBLED = re.compile(f"[ÂÃÄÅÐÑ][{_TRAIL}]|â€|[ã-í][{_TRAIL}]{{2}}")


def entries_of(table: Table, form: Format, upload: Upload) -> Iterator[tuple[Row, Entry]]:
    for row in rows_of(table):
        try:
            entry = form.read(row, form.scale)
            _check_names(entry, row)
            if not (entry.is_blank or (upload.native and table.unicode)):
                _check_accents(entry, table)
        except Skip as reason:
            upload.skipped[str(reason)] += 1
        except RingoError as error:
            table.report(row.number, str(error))
        else:
            if row.number in table.undated and entry.score is not None:
                upload.skipped[UNDATED] += 1
            yield row, entry


def distinct(tables: Sequence[Table], form: Format, upload: Upload) -> Iterator[Entry]:
    """No row may silently overwrite another that looks like the same item.

    One that only adds to it, as another edition's may, is folded into the entry already given.
    """
    seen: dict[object, Entry] = {}
    for table in tables:
        for _, entry in entries_of(table, form, upload):
            if entry.is_blank:
                yield entry
                continue
            first = seen.setdefault(entry.item, entry)
            if entry.aliases and first.aliases and entry.aliases != first.aliases:
                # Two volumes of a series can share a title, until the series is put back.
                entry = replace(entry, name=entry.aliases[0], aliases=())
                first = seen.setdefault(entry.item, entry)
            if first is entry:
                yield entry
            elif first.agrees_with(entry):
                first.absorb(entry)
                upload.skipped[REPEATED] += 1
            else:
                reason = f"Row {first.row} has the same name and says something else."
                table.report(entry.row, reason)


def keep(upload: Upload, entries: Iterable[Entry]) -> None:
    for entry in entries:
        if entry.is_blank:
            upload.skipped[UNRATED] += 1
        else:
            upload.entries.append(entry)
            MEMBER.check_kept(len(upload.entries))


def gather_problems(upload: Upload, tables: Sequence[Table]) -> None:
    for table in tables:
        where = f" ({PurePosixPath(table.name).name[:60]})" if len(tables) > 1 else ""
        upload.problems.extend(Problem(p.row, p.reason + where) for p in table.problems)
        MEMBER.check_kept(len(upload.problems))


def _check_names(entry: Entry, row: Row) -> None:
    if not entry.name:
        if max(cell.count(",") for cell in row.cells) > len(row.cells) / 2 > 2:
            raise RingoError(
                "A spreadsheet has put the whole row in one cell: send the file as downloaded."
            )
        raise RingoError("The name is missing.")
    for name in () if entry.is_blank else (entry.name, entry.album):
        # Ringo's own CSV puts an apostrophe before a name that really is written so.
        if is_lost(name) and f"'{name}" not in row.cells:
            raise RingoError(
                f"“{name[:20]}” is a ditto, or what is left of a name that a spreadsheet lost: "
                "type it again, and save as CSV UTF-8 or .xlsx."
            )


def _check_accents(entry: Entry, table: Table) -> None:
    for text in (entry.name, entry.album, entry.note, entry.review):
        if not text.isascii() and (found := _GARBLED.search(text)):
            cause = (
                "a program opened the file in the wrong encoding. Send it as it was downloaded."
                if table.unicode
                else "the file is UTF-8 with a stray byte. Open it as UTF-8 and save it again."
            )
            raise RingoError(f"Accents are garbled, as in “{found[0]}”: {cause}")
