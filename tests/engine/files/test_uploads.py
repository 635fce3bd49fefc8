import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import RingoError
from engine.files.entries import Entry
from engine.files.uploads import read_upload
from engine.scale import Scale
from tests.engine.files.builders import zipped

RYM = """\
RYM Album, First Name,Last Name,First Name localized, Last Name localized,Title,Release_Date,\
Rating,Ownership,Review
"1","","Belle &amp; Sebastian","","","Tigermilk","1996","8","o",  "[i]Shy[/i] [sic],
like [Artist7,Felt]."
"2","","Faust","","","IV","1973","superb","n",  ""
"3","坂本","龍一","Ryuichi","Sakamoto","Rock&reggae","","0","w",  ""
"4","The","Fall","","","Dragnet","1979","0","o",  ""
"""
IMDB = """\
Const,Your Rating,Title,Original Title,Title Type,Year,Directors
tt1,9,Les Sept Samouraïs,Shichinin no samurai,Film,1954,Akira Kurosawa
tt2,7,Pilote,Pilot,Épisode télévisé,1990,
tt3,7,Twin Peaks,Twin Peaks,TV Mini Series,1990,
"""
GOODREADS = """\
Book Id,Title,Author,My Rating,Original Publication Year,Exclusive Shelf,My Review,Private Notes
1,"Saga (Saga, #1)",Brian  Vaughan,4,2012,read,Loud.<br/>2 <a lot> 3,secret
2,"Saga (Saga, #2)",Brian Vaughan,3,2012,read,,
3,The Odyssey (Abridged),Homer,0,-700,to-read,,
"""
FILMS = "Date,Name,Year,Letterboxd URI"
LETTERBOXD = {
    "watchlist.csv": f"{FILMS}\n,Ran,1985,a\n,Dune,1984,b\n",
    "watched.csv": f"{FILMS}\n,Heat,1995,c\n,Dune,1984,b\n",
    "ratings.csv": f"{FILMS},Rating\n,Dune,1984,b,2\n,Dune,2021,d,4.5\n,Up,2009,e,9\n",
    "diary.csv": f"{FILMS},Rating,Rewatch\n,Dune,1984,f,1,\n,Jaws,1975,g,3,\n,Jaws,1975,h,4,Yes\n",
    "reviews.csv": f"{FILMS},Rating,Rewatch,Review\n,Dune,1984,f,1,,<b>Sand</b> &amp; more\n",
    "deleted/reviews.csv": f"{FILMS},Rating,Rewatch,Review\n,Dune,2021,i,1,,Regretted\n",
    "profile.csv": "Date Joined,Username\n2020,someone\n",
}


def read(text, filename="mine.csv"):
    return read_upload(text.encode(), filename)


def test_rate_your_music():
    upload = read(RYM, "export.txt")
    assert (upload.source, upload.domain, upload.scale) == ("RateYourMusic", "music", Scale(1, 10))
    assert upload.entries == [
        Entry(
            2,
            "Belle & Sebastian",
            "Tigermilk",
            1996,
            score=8,
            review="Shy [sic],\nlike Felt.",
            ids=("rym:1",),
        ),
        Entry(
            4,
            "坂本 龍一",
            "Rock&reggae",
            aliases=("Ryuichi Sakamoto",),
            mark="must",
            ids=("rym:3",),
        ),
    ]
    assert [problem.row for problem in upload.problems] == [3]
    assert upload.skipped == {"unrated": 1}


def test_zero_is_a_score_at_album_of_the_year():
    upload = read("Artist,Album,Year,Type,Rating,Date Rated\nLow,Trust,2002,LP,0,1/1/25\n")
    assert (upload.scale, upload.entries) == (
        Scale(0, 100),
        [Entry(2, "Low", "Trust", 2002, score=0, rated_at=1735732800)],
    )


def test_discogs_namesakes_and_second_pressings():
    upload = read(
        "Artist,Title,Rating,Released,release_id\n"
        "Bush (3),Bush,4,2019,1\nBush (3),Bush,4,1970,2\nBush (3),Bush,2,1999,3\n"
    )
    assert upload.entries == [
        Entry(2, "Bush", "Bush", note="Discogs 3", score=4, ids=("discogs:1", "discogs:2"))
    ]
    assert upload.skipped == {"repeated": 1}
    assert [(p.row, p.reason[:5]) for p in upload.problems] == [(4, "Row 2")]


def test_imdb_in_another_language():
    upload = read(IMDB)
    (film,) = upload.entries
    assert (film.name, film.aliases) == ("Shichinin no samurai", ("Les Sept Samouraïs",))
    assert (film.year, film.note, film.score) == (1954, "Akira Kurosawa", 9)
    assert upload.skipped == {"TV episodes": 1, "TV series": 1}


def test_goodreads_drops_the_series_unless_it_tells_books_apart():
    assert [(e.name, e.note, e.year, *e.opinion) for e in read(GOODREADS).entries] == [
        ("Saga", "Brian Vaughan", 2012, 4, "Loud.\n2 <a lot> 3", ""),
        ("Saga (Saga, #2)", "Brian Vaughan", 2012, 3, "", ""),
        ("The Odyssey (Abridged)", "Homer", -700, None, "", "must"),
    ]


def test_letterboxd_files_are_joined_on_name_and_year():
    upload = read_upload(zipped(LETTERBOXD), "letterboxd.zip")
    assert {(e.name, e.year): e.opinion for e in upload.entries} == {
        ("Dune", 1984): (2, "Sand & more", ""),
        ("Dune", 2021): (4.5, "", ""),
        ("Jaws", 1975): (4, "", ""),
        ("Ran", 1985): (None, "", "must"),
    }
    assert upload.skipped == {"unrated": 1}
    assert [(p.row, "ratings.csv" in p.reason) for p in upload.problems] == [(4, True)]


@pytest.mark.parametrize(
    ("text", "listened"),
    [
        ('Track Name,Artist Name(s)\na,"Can;Now, Now"\nb,"Now, Now"', ["Now, Now", "Can"]),
        ('Artist Name(s)\n"Can,10,000 Maniacs,Now\\, Now"', ["Can", "10,000 Maniacs", "Now, Now"]),
        ('Artist URI(s),Artist Name(s)\n"1, 2","Can, Low"', ["Can", "Low"]),
        ("utc_time,artist,album,track\n,Can,a,b\n,Low,a,b\n,Low,a,c", ["Low", "Can"]),
        ("artist,track\nCan\nCan\nLOW\nLow\nLow", ["Low", "Can"]),
        ("Low,Trust,Canada,03 Feb 2024 10:00", ["Low"]),
    ],
)
def test_listening_gives_artists_and_no_scores(text, listened):
    upload = read(text)
    assert (upload.listened, upload.entries) == (listened, [])


def test_an_older_imdb_export():
    upload = read("position,const,Title,Title type,You rated,Year\n1,tt1,Ran,Feature Film,9,1985")
    assert (upload.source, upload.entries) == (
        "IMDb",
        [Entry(2, "Ran", year=1985, score=9, ids=("imdb:tt1",))],
    )


def test_a_review_that_a_spreadsheet_split_at_a_comma_is_not_kept_in_part():
    upload = read(
        "RYM Album,Last Name,Title,Rating,Review,\n"
        '1,Low,Trust,8,"  ""Slow"," and sure"""\n2,Can,Flow Motion,6,"  ""Loose""",\n'
    )
    assert upload.entries == [
        Entry(3, "Can", "Flow Motion", score=6, review="Loose", ids=("rym:2",))
    ]
    assert [(p.row, "cut the review" in p.reason) for p in upload.problems] == [(2, True)]


def test_a_ditto_mark_is_reported_rather_than_taken_for_an_artist():
    upload = read('artist,album,score\nLow,Trust,7\n"""",Secret Name,6\n〃,Things We Lost,5\n')
    assert [entry.name for entry in upload.entries] == ["Low"]
    assert [(p.row, "ditto" in p.reason) for p in upload.problems] == [(3, True), (4, True)]


def test_names_that_a_spreadsheet_has_lost_are_reported():
    upload = read(
        "domain,name,album,score\n"
        "music,?? ??,,7\nmusic,Low,#NAME?,6\nmusic,????,,\nmusic,???,?,5\nmusic,'????,,4\n"
    )
    assert [(entry.name, entry.album) for entry in upload.entries] == [("???", "?"), ("????", "")]
    assert [problem.row for problem in upload.problems] == [2, 3]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Artist,Album\nLow,Trust", "no scores"),
        (b"Low,Trust,7", "no header"),
        (LETTERBOXD["watched.csv"].encode(), "whole zip"),
        (zipped({"a.csv": RYM, "b.csv": IMDB}), "one at a time"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ambiguous_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(RingoError, match=cause):
        read_upload(data, "watched.csv")


SOUND_FILES = [text.encode() for text in (RYM, IMDB, GOODREADS, "Artist;Score /10\nLow;8/10\n")]
SOUND_FILES += ["Artist - Album,Stars\nLow - Trust,★★½☆☆\nCan,3½ stars\nWire,0/5\n".encode()]
SOUND_FILES += [zipped(LETTERBOXD), gzip.compress(RYM.encode(), mtime=0)]
damage = st.one_of(st.binary(max_size=4), st.sampled_from([b'"', b",", b"\n", b"\r", b"&#0;"]))


@settings(max_examples=300)
@given(st.sampled_from(SOUND_FILES), st.lists(st.tuples(st.integers(0, 2000), damage), max_size=4))
def test_a_damaged_file_is_read_or_refused(sound, changes):
    data = bytearray(sound)
    for position, replacement in changes:
        position %= len(data)
        data[position : position + 1] = replacement
    with suppress(RingoError):
        upload = read_upload(bytes(data), "file")
        assert all(entry.name and not entry.is_blank for entry in upload.entries)
        assert len({entry.item for entry in upload.entries}) == len(upload.entries)
