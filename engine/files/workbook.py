"""A program that turns the workbook on its standard input into JSON: CSV text by sheet name.

A few kilobytes of workbook can ask an XML parser for any amount of memory and time. A process
can be capped and stopped where a thread cannot, so this file runs as one of its own.
"""

import csv
import io
import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import islice

TOO_LARGE = 3  # exit status
_EXCEL_ROWS = 2**20


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, time):  # what a spreadsheet makes of the album 4:44
        return f"{value.hour}:{value:%M:%S}".removesuffix(":00")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _as_csv(values: Iterable[Sequence[object]], room: int) -> str:
    rows = []
    for row in islice(values, _EXCEL_ROWS):
        cells = [_text(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        rows.append(cells)
        room -= len(cells) + sum(map(len, cells))
        if room < 0:
            raise MemoryError
    width = max(map(len, rows), default=0)
    text = io.StringIO()
    csv.writer(text).writerows(row and row + [""] * (width - len(row)) for row in rows)
    return text.getvalue().rstrip("\r\n")


def _convert(memory: int, room: int) -> dict[str, str]:
    # openpyxl would load numpy, whose thread pools alone can reserve more than the cap.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    import openpyxl

    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # macOS may refuse
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    source = io.BytesIO(sys.stdin.buffer.read())
    sheets = {}
    for sheet in openpyxl.load_workbook(source, read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some programs state them wrongly
            sheets[sheet.title] = _as_csv(sheet.iter_rows(values_only=True), room)
            room -= len(sheets[sheet.title])
    return sheets


if __name__ == "__main__":
    try:
        json.dump(_convert(*map(int, sys.argv[1:])), sys.stdout)
    except MemoryError:
        sys.exit(TOO_LARGE)
