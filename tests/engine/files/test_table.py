import gzip
import io
from dataclasses import replace
from datetime import time
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from engine.errors import RingoError
from engine.files.limits import MB, MEMBER
from engine.files.table import number, read_tables
from tests.engine.files.builders import workbook, zipped

CLEAN = "name,score\nMötley Crüe,6\n"


def read(data, **limits):
    data = data.encode() if isinstance(data, str) else data
    (table,) = read_tables(data, "file", replace(MEMBER, **limits), lambda keys: "score" in keys)
    return list(table), [problem.row for problem in table.problems]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r")),
        CLEAN.replace("score", " SCORE ") + ",\n\n",
        CLEAN + "name,score",
        gzip.compress(CLEAN.encode()),
        zipped({"a/mine.csv": CLEAN, "__MACOSX/a/._mine.csv": b"\x81", "cover.png": b"\x81"}),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(data):
    assert read(data) == ([(2, ["Mötley Crüe", "6"])], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", ["Кино", "CéU", "℃-ute", "$$$ ▲▲▲ ###"])
def test_a_short_file_with_an_unusual_name_is_not_garbled(name, encoding):
    assert read(f"artist,score\n{name},5\n".encode(encoding)) == ([(2, [name, "5"])], [])


def test_rows_are_numbered_as_in_a_spreadsheet():
    text = 'Mine, mostly\n\nname;score\n"Two\nlines";1\n\nShort\nToo;many;cells\n'
    assert read(text) == ([(4, ["Two\nlines", "1"]), (6, ["Short", ""])], [7])


@pytest.mark.parametrize("last", ["Can,3", '"Can",3'])
def test_a_stray_quote_costs_only_its_own_row(last):
    rows, problems = read(f'name,score\n"Low,1\nWire,2\n{last}\nFaust,"4')
    assert (rows, problems) == ([(3, ["Wire", "2"]), (4, ["Can", "3"])], [2, 5])


def test_a_workbook_gives_what_its_cells_show():
    rows = [["Mine"], [], ["name", "score"], [1979.0, 6.5, "aside"], [time(4, 44), 0.1 + 0.2]]
    assert read(workbook(Notes=[["nothing"]], Music=rows)) == (
        [(4, ["1979", "6.5", "aside"]), (5, ["4:44", "0.3", ""])],
        [],
    )


@pytest.mark.parametrize(
    ("cell", "value"),
    [("6,5", 6.5), (" ７ ", 7), ("5E+00", 5), ("1,234", None), ("nan", None), ("1_0", None)],
)
def test_numbers(cell, value):
    assert number(cell) == value


@pytest.mark.parametrize(
    ("data", "limits", "cause"),
    [
        (" \n", {}, "empty"),
        (CLEAN, {"size": 10}, "larger than"),
        (CLEAN + "\n" * 10, {"lines": 5}, "5 rows"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), {"lines": 3}, "3 rows"),
        (CLEAN + "a,b,c\n" * 3, {"kept": 2}, "from row 3"),
        ("name,score" + "," * 300, {}, "256 columns"),
        (CLEAN + "," * 200_000, {}, "row is longer"),
        (b"\x81" * MB, {}, "row is longer"),
        (CLEAN + 'a","b\n' * 200, {}, "unclosed quotes"),
        (gzip.compress(bytes(3 * MB)), {"unpacked": MB}, "unpacks to more"),
        (zipped({"a.csv": bytes(MB), "b.csv": b"1"}), {"unpacked": MB}, "unpacks to more"),
        (zipped({f"{n}.csv": "" for n in range(1001)}), {}, "1,000 files"),
        (zipped({"a.csv": CLEAN}, ZIP_BZIP2), {}, "unusual compression"),
        (zipped({"a.csv": CLEAN})[:-30], {}, "damaged"),
        (gzip.compress(CLEAN.encode())[:-6], {}, "damaged"),
        (zipped({"[Content_Types].xml": "<broken"}), {}, "not a workbook"),
        (zipped({"mimetype": ""}), {}, "OpenDocument"),
        (zipped({"Index/Document.iwa": ""}), {}, "Numbers"),
        (b"\xd0\xcf\x11\xe0", {}, "old or password"),
        (b"\x89PNG\x81\x8d", {}, "not text"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(data, limits, cause):
    with pytest.raises(RingoError, match=cause):
        read(data, **limits)


@pytest.mark.parametrize("limits", [{"workbook_seconds": 0.01}, {"unpacked": MB}])
def test_a_workbook_that_outgrows_its_caps_is_stopped(limits):
    with ZipFile(io.BytesIO(workbook(Music=[["name", "score"]]))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    far_cells = "".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(2, 200))
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b"</sheetData>", far_cells.encode() + b"</sheetData>")
    with pytest.raises(RingoError, match="too much time or memory"):
        read(zipped(parts), **limits)
