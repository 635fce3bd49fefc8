import pytest

from engine.errors import RingoError
from engine.files.entries import Layout, LayoutUnclear
from engine.files.uploads import read_upload


def read(text, **layout):
    return read_upload(text.encode(), "club.csv", Layout(**layout))


@pytest.mark.parametrize(
    ("text", "part", "choices"),
    [
        ("#,Artist,Album,Chosen by,Jo,Al,Avg\n1,Low,Trust,Al,6,2,4", "column", ["Jo", "Al"]),
        ("Artist,Album,Jo,Final score\nLow,Trust,6,4", "column", ["Jo", "Final score"]),
        (
            "Artist,Album,Jo,Al,Score,Comments\nLow,Trust,6,2,4,Al's",
            "column",
            ["Jo", "Al", "Score"],
        ),
        (
            "User,Artist,Album,Score\nJo,Low,Trust,6\nAl,Low,Trust,2\nAL.,Can,,1",
            "person",
            ["Al", "Jo"],
        ),
        (
            "Name,Artist,Album,Score\nJo,Low,Trust,6\nAl,Low,Trust,2\nAl,Can,Can,1",
            "person",
            ["Al", "Jo"],
        ),
        ("Name,Album,Score\nJo,Low - Trust,6\nAl,Can - Can,2", "person", ["Al", "Jo"]),
        ("Timestamp,Name,Low - Trust,Can - Can\n1,Jo,6,\n2,Al,2,3", "person", ["Al", "Jo"]),
    ],
)
def test_only_the_members_own_scores_are_taken(text, part, choices):
    with pytest.raises(LayoutUnclear) as asked:
        read(text)
    assert (asked.value.part, asked.value.choices) == (part, choices)
    upload = read(text, order="artist-album", **{part: "jo"})
    assert [(e.name, e.album, *e.opinion) for e in upload.entries] == [("Low", "Trust", 6, "", "")]


def test_a_persons_own_comments_come_with_their_column():
    (entry,) = read("Film,Jo,Jo's comments,Al\nRan,9,Vast.,2", column="Jo").entries
    assert entry.review == "Vast."


@pytest.mark.parametrize(
    "text",
    [
        "Artist,Album,Tracks,Plays,Score\nLow,Trust,13,40,6",
        "Artist,Album,Lyrics,Sound,My score\nLow,Trust,3,4,6",
        "Name,Album,Score\nLow,Trust,6\nLow,Hits,5\nCan,Hits,4\nCan,Can,3\nCan,Saw Delight,2",
    ],
)
def test_one_persons_sheet_is_not_asked_about(text):
    assert read(text).entries[0].score == 6


def test_a_crowd_is_refused():
    with pytest.raises(RingoError, match="101 people"):
        read("User,Film,Score\n" + "".join(f"{n},Ran,5\n" for n in range(101)))
