import asyncio
import hashlib
from dataclasses import replace
from random import Random

import pytest

from engine.lookups.downloads import PANELS
from tests.bot.terminal import Terminal
from tests.engine.files.builders import zipped
from tests.engine.files.test_starters import LASTFM, MOVIELENS
from tests.engine.lookups.services import Services

HEADER = "user,artist,album,rating\n"
ROWS = ["1,Queen,,10\n", "1,Glass Eels,Silt,4\n", "2,queen,,1\n"]
RATINGS = """SELECT label, name, tenths FROM ratings
             JOIN members ON members.id = member JOIN items ON items.id = item"""
OUTSIDERS = "SELECT count(*) FROM members WHERE account IS NULL"


@pytest.fixture
def ringo(data_folder, monkeypatch):
    return Terminal(data_folder.parent, monkeypatch)


def crowd(scores):
    random = Random(1)
    rows = (f"{n % 20},Act {n // 20},{random.choice(scores)}\n" for n in range(400))
    return "user,item,rating\n" + "".join(rows)


def test_outsiders_are_loaded_once_and_removed_whole(ringo):
    ringo.run("starter")
    items = ringo.query("SELECT * FROM items")
    said = ringo.run("load", ringo.file(HEADER + "".join(ROWS)), "--scale", 1, 10)
    assert "3 ratings of 2 items by 2 outsiders" in said
    assert sorted(ringo.query(RATINGS)) == [
        ("1", "Queen", 70),
        ("1", "Silt", 30),
        ("2", "Queen", 10),
    ]
    assert ringo.query("SELECT * FROM items WHERE NOT confirmed") == []
    assert "holds nothing" in ringo.refusal("export", "--member", 1)
    copy = ringo.file(HEADER + "".join(ROWS[::-1]), "copy.csv")
    assert "nothing has changed" in ringo.run("load", copy, "--scale", 1, 10)
    ringo.run("load", ringo.file(HEADER + "1,Glass Eels,Silt,10\n"), "--scale", 1, 10)
    assert ringo.query(OUTSIDERS) == [(3,)]
    ringo.run("load", "--remove", "ratings.csv")
    assert ringo.query(RATINGS) == [("1", "Silt", 70)]
    ringo.run("load", "--remove", "ratings.csv-2")
    assert ringo.query("SELECT * FROM items") == items
    assert "none is" in ringo.refusal("load", "--remove", "ratings.csv")


def test_the_same_file_on_another_scale_takes_the_place_of_the_first(ringo):
    file = ringo.file(HEADER + "1,Queen,,5\n")
    ringo.run("load", file, "--scale", 1, 10)
    ringo.run("load", file, "--scale", 1, 5)
    assert ringo.query(RATINGS) == [("1", "Queen", 70)]


def test_bad_and_repeated_rows_are_reported(ringo):
    rows = [*ROWS, "3,Nas,,99\n", "3,,,5\n", "2,Queen,,7\n", f"4,{'x' * 400},,5\n"]
    said = ringo.run("load", ringo.file(HEADER + "".join(rows)), "--scale", 1, 10)
    assert "Row 5: The score 99 is outside" in said
    assert "Row 6: The name is missing" in said
    assert "Row 4: Row 7 has the same user and item" in said
    assert "Row 8: A name holds up to" in said
    assert "Queen = queen" in said
    assert ("2", "Queen", 50) in ringo.query(RATINGS)


@pytest.mark.parametrize(
    ("content", "scale", "cause"),
    [
        (crowd(range(1, 11)), (1, 7), "run from 1 to 10"),
        (crowd([0.5] + [1, 2, 3, 4, 5] * 15), (1, 5), "run from 0.5 to 5"),
        (crowd(range(1, 6)), (1, 10), "only from 1 to 5"),
        (crowd(range(1, 6)), (1, 7), "only from 1 to 5"),
        (crowd(range(1, 6)), (5, 1), "lower number to a higher"),
        (crowd(["good"]), (1, 5), "row 2: The score “good”"),
        (HEADER, (1, 5), "no ratings"),
        ("a,b\n1,2\n", (1, 5), "no header"),
    ],
    ids=range(8),
)
def test_a_wrong_scale_or_a_broken_file_changes_nothing(ringo, content, scale, cause):
    ringo.run("starter")
    assert cause in ringo.refusal("load", ringo.file(content), "--scale", *scale)
    assert ringo.query(OUTSIDERS) == [(0,)]


def test_an_id_is_not_the_film_of_that_name(ringo):
    rows = "".join(f"1,{item},5\n" for item in range(1912, 1920))
    file = ringo.file("user,item,rating\n" + rows)
    assert "8 new" in ringo.run("load", file, "--scale", 1, 5, "--domain", "films")


def test_real_ratings(ringo, shared):
    said = ringo.run("load", shared / "data/rym/named.csv", "--scale", 1, 10)
    assert "by 155 outsiders" in said
    assert ringo.query("SELECT count(*) FROM ratings")[0][0] > 88_000


def offer(monkeypatch, name, archive, **changes):
    checksum = hashlib.sha256(archive).hexdigest()
    monkeypatch.setitem(PANELS, name, replace(PANELS[name], sha256=checksum, **changes))


async def test_a_starter_is_downloaded_only_with_consent(ringo, monkeypatch):
    async with Services() as services:
        archive = services.files["ml.zip"] = zipped(MOVIELENS)
        offer(monkeypatch, "movielens", archive, address=services.file_address("ml.zip"))
        refusal = await asyncio.to_thread(ringo.refusal, "starter", "movielens", typed="n\n")
        assert "not accepted" in refusal
        monkeypatch.setenv("RINGO_OFFLINE", "1")
        refusal = await asyncio.to_thread(ringo.refusal, "starter", "movielens", "--yes")
        assert "RINGO_OFFLINE" in refusal
        assert not services.requests
        monkeypatch.delenv("RINGO_OFFLINE")
        said = await asyncio.to_thread(ringo.run, "starter", "movielens", typed="y\n")
        assert len(services.requests) == 1
    assert "GroupLens" in said and "3 ratings" in said
    assert ("7", "The Fly", 80) in ringo.query(RATINGS)
    assert ringo.query("SELECT genres FROM items WHERE name = 'The Fly' AND year = 1986") != [("",)]
    assert "(loaded)" in await asyncio.to_thread(ringo.run, "starter")


def test_plays_become_listens_and_only_known_tags_become_genres(ringo, monkeypatch):
    tags = "userID\tartistID\ttagID\n" + "".join(f"{u}\t2\t{t}\n" for u in "56" for t in "12")
    archive = zipped(
        LASTFM
        | {
            "artists.dat": "id\tname\n1\tQueen\n2\tGlass Eels\n",
            "tags.dat": "tagID\ttagValue\n1\tseen live\n2\tJazz\n",
            "user_taggedartists.dat": tags,
            "readme.txt": "Be kind.",
        }
    )
    file = ringo.file(archive, "panel.zip")
    assert "checksum" in ringo.refusal("starter", "--from", file, "--yes")
    assert "checksum" in ringo.refusal("starter", "lastfm", "--from", file, "--yes")
    offer(monkeypatch, "lastfm", archive)
    assert "Be kind." in ringo.run("starter", "--from", file, typed="y\n")
    assert ringo.query("SELECT count(*) FROM listens") == [(2,)]
    assert ringo.query(RATINGS) == []
    assert ringo.query("SELECT genres FROM items WHERE panel = 'lastfm'") == [("jazz",)]
    ringo.run("starter", "lastfm", "--remove")
    assert ringo.query("SELECT * FROM listens") == []


def test_albums_without_their_artists_are_not_taken_for_artists(ringo):
    file = ringo.file("user,album,rating\n1,Low,10\n2,Low,1\n")
    assert "add an artist column" in ringo.refusal("load", file, "--scale", 1, 10)
    assert not ringo.query(RATINGS)
