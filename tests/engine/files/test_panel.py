import gzip

import pytest

from engine.errors import RingoError
from engine.files.panel import read_panel
from engine.scale import Scale


@pytest.fixture
def read(tmp_path):
    def read(content, scale=None):
        path = tmp_path / "ratings.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_panel(path, scale)

    return read


def rows(panel):
    return [
        (panel.users[user], *panel.items[item], score)
        for user, item, score in zip(panel.user_index, panel.item_index, panel.scores, strict=True)
    ]


def test_rows_keep_their_order_and_share_labels(read):
    panel = read("user,artist,album,rating\nb,Low,Trust,7\na,Low,,5.5\nb ,Low,Trust,6\n")
    assert rows(panel) == [
        ("b", "Low", "Trust", 7),
        ("a", "Low", "", 5.5),
        ("b", "Low", "Trust", 6),
    ]
    assert panel.users == ["b", "a"]
    assert panel.items == [("Low", "Trust"), ("Low", "")]


@pytest.mark.parametrize(
    "content",
    [
        "user,item,rating\n1,20,3.5\n",
        "userId,movieId,rating,timestamp\n1,20,3.5,964982703\n",
        "Survey of 2024\n\nSCORE;User ID;Item\n3,5;1;20\n;;\n",
        "1\t20\t3.5\t874965758\n",
        "1,20,3.5",
        "Survey\n\n1.0\t20.0\t3.5\t874,965,758\t\n",
        gzip.compress(b"user|item|rating\r\n1|20|3.5\r\n"),
    ],
)
def test_layouts(read, content):
    panel = read(content)
    assert (rows(panel), panel.problems) == ([("1", "20", "", 3.5)], [])


def test_a_year_tells_films_of_one_title_apart(read):
    panel = read(
        "user,title,year,rating\na,Dune,1984,2\na,Dune,2021.0,4\nb,Dune (1984),1984,3\nb,Ran,,5\n"
    )
    assert [name for name, _ in panel.items] == ["Dune (1984)", "Dune (2021)", "Ran"]


def test_bad_rows_are_reported_and_leave_no_labels_behind(read):
    panel = read(
        "user,item,rating\na,x,9\n,x,3\nb,,3\nc,y,nan\nd,y,\ne,y,3,5\nf,z,2\n", Scale(1, 5)
    )
    assert (panel.users, panel.items) == (["f"], [("z", "")])
    assert [problem.row for problem in panel.problems] == [2, 3, 4, 5, 6, 7]
    assert "outside the scale of 1 to 5" in panel.problems[0].reason


@pytest.mark.parametrize("content", ["who,what,how\na,b,3\n", "a,Taylor Swift,1989,5\n"])
def test_unknown_columns_are_not_guessed(read, content):
    with pytest.raises(RingoError, match="no header"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(RingoError, match=r"Cannot read .*gone\.csv"):
        read_panel(tmp_path / "gone.csv", None)


def test_real_ratings(shared):
    panel = read_panel(shared / "data/rym/named.csv", Scale(1, 10))
    assert (len(panel.scores), len(panel.users), panel.problems) == (88_192, 155, [])
