import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.files.entries import MARKS, Entry
from engine.files.exports import write_csv
from engine.files.uploads import read_upload

texts = st.one_of(st.text(), st.text("'\"=+-@,;\t\r\n 1aé"))
entries = st.builds(
    Entry,
    row=st.just(0),
    name=texts.filter(str.strip),
    album=texts,
    year=st.none() | st.integers(-999, 2100).filter(bool),
    note=texts,
    album_note=texts,
    score=st.none() | st.integers(-100, 1000).map(lambda tenths: tenths / 10),
    review=texts,
    mark=st.sampled_from(["", *MARKS]),
    domain=st.sampled_from(["music", "films"]),
    signed=st.booleans(),
    shared=st.booleans(),
    rated_at=st.none() | st.integers(1, 1_700_000_000),
).filter(lambda entry: not entry.is_blank)


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@settings(max_examples=150)
@given(st.lists(entries, max_size=4, unique_by=lambda entry: entry.item))
def test_an_export_reads_back_exactly_and_holds_no_formula(written):
    data = write_csv(written)
    upload = read_upload(data, "ringo.csv")
    assert (upload.native, upload.problems) == (True, [])
    assert [replace(entry, row=0) for entry in upload.entries] == written
    for _, name, album, _, _, *words in cells(data):
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in (name, album, *words))


@pytest.mark.parametrize("name", ["+44", "1979", "4:44", "March 5", "1e5", "TRUE", "'Til Tuesday"])
def test_names_that_a_spreadsheet_would_change_stay_text(name):
    data = write_csv([Entry(0, name, score=5, domain="music")])
    assert cells(data)[1][1] == "'" + name
    without_apostrophe = data.replace(b",'", b",")
    assert read_upload(without_apostrophe, "ringo.csv").entries[0].name == name


@pytest.mark.parametrize("name", ["50 Cent", "Royce da 5'9\"", "!!!", "U2"])
def test_other_names_are_written_as_they_are(name):
    header, row = cells(write_csv([Entry(0, name, score=5, domain="music")]))
    assert (header[:4], row[:4]) == (["domain", "name", "album", "score"], ["music", name, "", "5"])


def test_a_catalogue_filled_in_by_hand():
    data = write_csv(Entry(0, name, domain="music") for name in ("Can", "Low", "Wire"))
    data = data.replace(b"Low,,", b'Low,,"6,5"').replace(b"Wire,,,,,,,", b"Wire,,,,,,,soon")
    upload = read_upload(data, "full.csv")
    assert upload.entries == [Entry(3, "Low", score=6.5, domain="music")]
    assert upload.skipped == {"unrated": 1}
    assert [(p.row, "“soon”" in p.reason) for p in upload.problems] == [(4, True)]
