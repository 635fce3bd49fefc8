from datetime import date

import numpy as np
import pytest

from engine.errors import RingoError
from engine.files.entries import Entry
from engine.files.scales import is_only_reading
from engine.files.uploads import read_upload
from engine.scale import Scale
from tests.engine.files.builders import workbook

TRUST = Entry(2, "Low", "Trust", score=6)


def read(text):
    return read_upload(text.encode(), "mine.csv")


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        (
            "Band;Title;Rating\nSun\xa0Ra\x00;Lanquidity;6,5",
            Entry(2, "Sun Ra", "Lanquidity", score=6.5),
        ),
        ("Book,Author,Stars\nEmma,Jane Austen,4", Entry(2, "Emma", note="Jane Austen", score=4)),
        ('Film,Year,Rating,My score\nRan,"1,985",8.2,9', Entry(2, "Ran", year=1985, score=9)),
        ("URL,Score,Comment\nhttps://a.example,,Ok", Entry(2, "https://a.example", review="Ok")),
        ("Artist,Score\nLow,6\nAverage score:,6\nCount,1", Entry(2, "Low", score=6)),
        ("Artist/Band,Album/EP,Ratings\nLow,Trust,6", TRUST),
        ("Artist(s),Release,Overall score\nLow,Trust,6", TRUST),
        ("Artist,Title,Release,Score\nLow,Trust,autumn,6", TRUST),
        ("Name,Album title,Score\nLow,Trust,6", TRUST),
        ("Album Artist,Album,Score\nLow,Trust,6", TRUST),
        ("Artist - Album,Score\nLow – Trust,6", TRUST),
        ("Album - Artist,Score\nLive - 1999 - Low,6", Entry(2, "Low", "Live - 1999", score=6)),
        ("Film,Released,Score\nRan,1985-06-01,9", Entry(2, "Ran", year=1985, score=9)),
    ],
)
def test_plain_sheets(text, entry):
    upload = read(text)
    assert (upload.entries, upload.scale) == ([entry], None)


@pytest.mark.parametrize(
    ("heading", "cells", "scale", "scores"),
    [
        ("Score (0–10)", ["4"], Scale(0, 10), [4]),
        ("Rating (out of 5 stars)", ["4", "0.5"], Scale(0.5, 5), [4, 0.5]),
        ("Score /30", ["25"], Scale(0, 30), [25]),
        ("Score", ["4/100", "85%"], Scale(0, 100), [4, 85]),
        ("Score", ["8/10", "7½ out of 10", "6"], Scale(1, 10), [8, 7.5, 6]),
        ("Score", ["★★★½☆", "★★"], Scale(1, 5), [3.5, 2]),
        ("Score", ["★★★½", "⭐\ufe0f⭐\ufe0f", "4.5 Stars", "1 star"], None, [3.5, 2, 4.5, 1]),
        ("Score", ["8/10", "9/10", "4/5"], Scale(1, 10), [8, 9]),
        ("Score", ["4/5", "8", "9", "3"], None, [8, 9, 3]),
        ("Score", ["5/6", "6", "7+", "no stars"], None, [6]),
    ],
)
def test_typed_scores_and_the_scale_that_they_state(heading, cells, scale, scores):
    upload = read(f"Artist,{heading}\n" + "".join(f"n{n},{c}\n" for n, c in enumerate(cells)))
    assert (upload.scale, [entry.score for entry in upload.entries]) == (scale, scores)
    assert len(upload.problems) == len(cells) - len(scores)


def test_a_score_that_became_a_date_is_reported_as_one():
    book = workbook(Music=[["Artist", "Score"], ["Low", date(2025, 8, 10)], ["Can", "10-Jul"]])
    assert ["is a date" in p.reason for p in read_upload(book, "mine.xlsx").problems] == [True] * 2


@pytest.mark.parametrize(
    ("scores", "top", "clear"),
    [
        ([5, 6.5], 7, True),
        ([2, 5], 7, False),
        ([6, 8], 7, False),
        ([0, 7], 7, False),
        ([7], 10, False),
    ],
)
def test_whether_the_domains_scale_is_the_only_reading(scores, top, clear):
    assert is_only_reading(np.array(scores), Scale(1, top)) == clear


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Artist,Score,Rating\nLow,1,2", "could hold your scores"),
        ("Artist,Score,Score\nLow,1,2", "Two columns"),
        ("Artist,Song title,Score\nLow,Canada,2", "rates tracks"),
        ("Name,Artist,Album,My Rating\nCanada,Low,Trust,80", "“Name” suggests"),
        ("user,item,rating\n1,2,3", "other people"),
        ("Title,By,Score\nTrust,Low,6", "head it Artist"),
        ("Album,Link,Score\nTrust,https://a.example,6", "not their artists"),
        ("Name,Score\nLow - Trust,6\nCan - Flow Motion,5", "either way round"),
    ],
)
def test_columns_that_could_be_read_two_ways_are_refused(text, cause):
    with pytest.raises(RingoError, match=cause):
        read(text)
