import csv
import io
import json

import pytest

from engine.errors import RingoError
from engine.files.dates import write_date
from engine.files.entries import UNDATED
from engine.files.markup import from_bbcode
from engine.files.uploads import read_upload
from engine.scale import Scale
from tests.engine.files.builders import zipped

GOODREADS = "Book Id,Title,Author,My Rating,Exclusive Shelf,My Review,Spoiler\n"
# Each service's file; its entries' name, note, score, review, mark, day and ids; what is skipped.
SERVICES = {
    "StoryGraph": (
        "Title,Authors,ISBN/UID,Read Status,Date Added,Last Date Read,Star Rating,Review\n"
        'Émile,"A. Roy, Jr., B. Day",9781234567897,read,2020/01/01,2021/03/04,3.75,'
        "<div>Dry.&nbsp;</div><div>Long.</div>\nUlysses,J. Joyce,,to-read,,,,\n",
        [
            ("Émile", "A. Roy, Jr.", 3.75, "Dry.\nLong.", "", "2021-03-04", "isbn:9781234567897"),
            ("Ulysses", "J. Joyce", None, "", "must", ""),
        ],
        {},
    ),
    "BookWyrm": (
        "title,author_text,goodreads_key,rating,review_cw,review_content,review_published,shelf\n"
        "Émile,A. Roy,12,4.5,Death,<p>He dies.</p>,2022-05-06,read\nÉmile,A. Roy,12,,,,,to-read\n",
        [("Émile", "A. Roy", 4.5, "Death: ||He dies.||", "", "2022-05-06", "goodreads:12")],
        {"repeated": 1},
    ),
    "LibraryThing": (
        "Book Id,Title,Primary Author,Rating,Media,Collections,Entry Date\n"
        '1,Émile,"Roy, Zoë",0.5,Paperback,Your library,[2009-08-07]\n2,Ran,,4,DVD,,\n',
        [("Émile", "Zoë Roy", 0.5, "", "", "2009-08-07")],
        {"films and recordings": 1},
    ),
    "Criticker": (
        "Score, Film Name, Year, Date Rated, Mini Review, URL, IMDB ID\n"
        '0,Léon &amp; Co,1994,"Jun 2 2014, 22:06",Loud.,,tt7\n50,Lost,2004,,,a.example/tv/Lost/,\n',
        [("Léon & Co", "", 0, "Loud.", "", "2014-06-02", "imdb:tt7")],
        {"TV series": 1},
    ),
    "Trakt": (
        "rated_at,rating,type,title,year,trakt_id,imdb_id,tmdb_id\n"
        "2020-02-03T04:05:06.000Z,8,movie,Léon,1994,1,tt7,5.0\n,9,episode,Lost,2004,2,,\n",
        [("Léon", "", 8, "", "", "2020-02-03", "imdb:tt7", "tmdb:5")],
        {"TV episodes": 1},
    ),
    "Yamtrack": (
        "media_id,source,media_type,title,score,status,notes,end_date\n"
        "5,tmdb,movie,Léon,7.5,Completed,secret,2023-02-26 05:22:01+00:00\n"
        "6,hardcover,book,Ulysses,,Planning,,\n7,igdb,game,Myst,9,Completed,,\n",
        [("Léon", "", 7.5, "", "", "2023-02-26", "tmdb:5"), ("Ulysses", "", None, "", "must", "")],
        {"games": 1},
    ),
    "Goodreads": (
        GOODREADS + "1,Émile,A. Roy,0,to-read,,\n2,Émile,A. Roy,4,read,He <spoiler>dies,true\n",
        [("Émile", "A. Roy", 4, "||He dies||", "", "", "goodreads:1", "goodreads:2")],
        {"repeated": 1},
    ),
}


def read(text, filename="mine.csv"):
    return read_upload(text.encode(), filename)


@pytest.mark.parametrize("source", SERVICES)
@pytest.mark.parametrize(
    ("separator", "encoding", "case"),
    [(",", "utf-8", str), (";", "cp1252", str.upper), ("\t", "utf-16", str.lower)],
)
def test_a_service_is_read_however_its_file_was_saved(source, separator, encoding, case):
    text, entries, skipped = SERVICES[source]
    header, *rows = csv.reader(io.StringIO(text))
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([map(case, header), *rows])
    upload = read_upload(saved.getvalue().encode(encoding), "mine.csv")
    assert (upload.source, upload.problems, upload.skipped) == (source, [], skipped)
    assert entries == [
        (e.name, e.note, *e.opinion, write_date(e.rated_at)[:10], *e.ids) for e in upload.entries
    ]
    assert upload.unicode == (encoding != "cp1252")
    assert upload.accented[:1] == ([] if upload.unicode else [entries[0][0]])


def test_criticker_scores_out_of_ten_are_not_taken_for_hatred():
    rows = "".join(f"{score},Film {score},\n" for score in range(5, 11))
    assert read("Score,Film Name,Mini Review\n" + rows).scale is None
    assert read("Score,Film Name,Mini Review\n70,Ran,\n" + rows).scale == Scale(0, 100)


def test_discogs_keeps_self_titled_albums_apart_and_skips_singles():
    upload = read(
        "Artist,Title,Format,Rating,Released,release_id\n"
        'Seal,Seal,LP,4,1991,1\nSeal,Seal,CD,2,1994,2\nCan,Can,"LP, RE",3,2014,3\n'
        'Low,Trust,"7"", Single",1,2002,4\nLow,Trust,2xLP,5,2012,5\n'
    )
    assert [(e.year, e.score) for e in upload.entries] == [
        (1991, 4),
        (1994, 2),
        (None, 3),
        (None, 5),
    ]
    assert upload.skipped == {"singles": 1}


def test_a_second_first_viewing_may_be_another_film():
    upload = read(
        "Name,Year,Letterboxd URI,Rating,Rewatch,Watched Date\n"
        "Crash,2004,a,2,,2020-01-01\nCrash,2004,b,5,,2020-01-02\nCrash,2004,c,3,Yes,2020-01-03\n"
    )
    assert ([e.score for e in upload.entries], [p.row for p in upload.problems]) == ([3], [3])


def test_an_anthology_keeps_its_first_directors():
    names = ", ".join(f"Director {n}" for n in range(40))
    (film,) = read(f'Const,Title,Your Rating,Directors\ntt1,Shorts,5,"{names}"').entries
    assert film.note == "Director 0, Director 1, Director 2"


def test_a_row_wrapped_in_quotes_is_unwrapped_or_explained():
    upload = read(GOODREADS + '"1,""Yes, No"",A. Roy,4,read,,"\n"2,Cut,A. Roy,4,read,"\n')
    assert [(e.name, e.score) for e in upload.entries] == [("Yes, No", 4)]
    assert ["in one cell" in problem.reason for problem in upload.problems] == [True]


def test_a_stray_byte_garbles_no_name_unseen():
    data = "Artist,Score,Aside\nBjörk,7,\nLow,6,".encode() + b"\xe2i\n"
    upload = read_upload(data, "mine.csv")
    assert ([entry.name for entry in upload.entries], upload.unicode) == (["Low"], False)
    assert ["stray byte" in problem.reason for problem in upload.problems] == [True]
    assert not read("Artist,Score,Review\nMÃE,7,“IRMÃ” at the café…”\n").problems


def test_spotifys_archive():
    def play(artist, time):
        names = {"master_metadata_album_artist_name": artist, "master_metadata_track_name": artist}
        return names | {"ms_played": time}

    files = {
        "StreamingHistory_music_0.json": [{"artistName": "Can", "trackName": "a", "msPlayed": 9e4}],
        "Streaming_History_Audio_0.json": [
            play(None, 9e5),
            *[play("Wire", 900), play("Low", 9e4)] * 3,
        ],
        "YourLibrary.json": {
            "tracks": [{"artist": "Can", "track": "a"}],
            "bannedTracks": [{"artist": "Yes", "track": "a"}],
        },
        "Playlist1.json": {
            "playlists": [
                {"items": [{"track": None}, {"track": {"artistName": "Neu!", "trackName": "a"}}]}
            ]
        },
        "Marquee.json": [{"artistName": "Queen"}],
    }
    upload = read_upload(zipped({name: json.dumps(one) for name, one in files.items()}), "my.zip")
    assert (upload.source, upload.listened) == ("Spotify", ["Low", "Can", "Neu!"])


def test_trakts_archive():
    def listed(kind, title, **more):
        return json.dumps([{"type": kind, kind: {"title": title, "ids": {"trakt": 1}}, **more}])

    files = {
        "ratings-movies.json": listed("movie", "Ran", rating=9),
        "ratings-shows.json": listed("show", "Lost", rating=4),
        "lists-watchlist.json": listed("movie", "Heat"),
    }
    upload = read_upload(zipped(files), "trakt.zip")
    assert [(e.name, e.score, e.mark) for e in upload.entries] == [
        ("Ran", 9, ""),
        ("Heat", None, "must"),
    ]
    assert upload.skipped == {"TV series": 1}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"ratings": []}', "is JSON"),
        (b'[{"artistName": "Low"', "damaged"),
        (b'{"a":' * 100_000, "damaged"),
        (b"[" + b"{}," * 1_000_001, "limit"),
        ("Artist,Score\nКино,7".encode("utf-16-le"), "byte-order mark"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_true_cause(data, cause):
    with pytest.raises(RingoError, match=cause):
        read_upload(data, "mine")


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["01/02/2020", "3/3/2020"], ["", "2020-03-03"]),
        (["01/02/2020", "25.12.2020 10:30"], ["2020-02-01", "2020-12-25"]),
        (["1/2/20", "12/25/20 1:05 PM"], ["2020-01-02", "2020-12-25"]),
        (["1/2/2020", "12/25/2020", "25/12/2020"], ["", "2020-12-25", "2020-12-25"]),
        (["Sat Jan  5 00:00:00 2013", "5 March 2019"], ["2013-01-05", "2019-03-05"]),
        (["12-Jan-20", "May 2020", "43831", "2999-01-01", "2020-02-30"], [""] * 5),
    ],
)
def test_an_ambiguous_date_is_left_out_and_counted(cells, days):
    upload = read(
        "Artist,Score,Date rated\n" + "".join(f"a{n},5,{c}\n" for n, c in enumerate(cells))
    )
    assert [write_date(entry.rated_at)[:10] for entry in upload.entries] == days
    assert upload.skipped[UNDATED] == days.count("")


@pytest.mark.parametrize(
    ("review", "text"),
    [
        ("A [SPOILER]b[/spoiler] c", "A ||b|| c"),
        ("A <spoiler>b <spoiler>c</spoiler> d</spoiler> e", "A ||b c d|| e"),
        ("A &lt;spoiler&gt;b", "A ||b||"),
        ("A || b <spoiler>c || d</spoiler>", "A ¦¦ b ||c  d||"),
        ("||A|| | b <spoiler>c</spoiler>", "||A|| | b ||c||"),
    ],
)
def test_spoiler_tags_become_bars(review, text):
    assert from_bbcode(review) == text
