import json

import pytest

from tests.bot.terminal import Terminal
from tests.engine.files.builders import zipped


@pytest.fixture
def ringo(data_folder, monkeypatch):
    return Terminal(data_folder.parent, monkeypatch)


def test_an_unclear_scale_is_required_and_a_wrong_one_refused(ringo):
    file = ringo.file("artist,score\nQueen,10\nNas,9\nAbba,8\nSade,1\n")
    assert "--scale" in ringo.refusal("import", file, "--member", 7)
    assert "outside the scale" in ringo.refusal("import", file, "--member", 7, "--scale", 1, 5)
    assert ringo.query("SELECT * FROM members") == []
    assert "4 new" in ringo.run("import", file, "--member", 7, "--scale", 1, 10)
    assert {("Queen", "7"), ("Nas", "6.3"), ("Sade", "1")} < ringo.exported("name", "score")
    assert len(json.loads(ringo.run("export", "--member", 7, "--json"))["ratings"]) == 4


def test_an_unclear_layout_or_domain_names_the_option_that_settles_it(ringo):
    command = ["import", ringo.file("Title,Jo,Al\nAlien,9/10,2/10\n"), "--member", 7]
    assert "--column with one of “Jo”, “Al”" in ringo.refusal(*command)
    assert "--domain" in ringo.refusal(*command, "--column", "Al")
    ringo.run(*command, "--column", "Al", "--domain", "films")
    assert ringo.exported("domain", "score") == {("films", "2")}


def test_a_site_keeps_its_own_scale_and_domain(ringo):
    file = ringo.file("Const,Your Rating,Title,Year\ntt1,8,Alien,1979\n")
    assert "1 to 10" in ringo.refusal("import", file, "--member", 7, "--scale", 1, 5)
    assert "films" in ringo.refusal("import", file, "--member", 7, "--domain", "books")


def test_a_sheet_of_films_says_so_in_its_heading(ringo):
    ringo.run("import", ringo.file("Film,Rating\nAlien,9\n"), "--member", 7)
    assert ringo.exported("domain", "name", "score") == {("films", "Alien", "9")}


def test_one_scale_is_never_applied_to_several_domains(ringo):
    file = ringo.file("domain,name,album,score\nmusic,Queen,,7\nbooks,Emma,,5\nwine,Rioja,,3\n")
    assert "several domains" in ringo.refusal("import", file, "--member", 7, "--scale", 1, 10)
    assert "Row 4: There is no domain called “wine”" in ringo.run("import", file, "--member", 7)
    assert ringo.exported("name", "score") == {("Queen", "7"), ("Emma", "5")}


def test_an_over_long_review_costs_only_itself(ringo):
    file = ringo.file(f"artist,score,review\nQueen,7,{'la ' * 2000}\n")
    assert "Row 2: A review holds up to 4,000" in ringo.run("import", file, "--member", 7)
    assert ringo.exported("score", "review") == {("7", "")}


# Each service's file, and the name, album, score and mark that should come of its rows.
SAMPLES = {
    "RateYourMusic": (
        "RYM Album, First Name,Last Name,Title,Release_Date,Rating,Ownership\n"
        '1,Nina,Simone,"""Wild"" Nights",1966,10,o\n'
        "2,The,Raincoats,Odyshape,1981,7,n\n"
        "3,,Iron &amp; Wine,Woman King,2005,4,n\n"
        "4,,硝子の鰻,はらいそ,1978,9,o\n"
        "5,,+/-,You Are Here,2003,1,n\n"
        "6,,Wire,Send,2003,0,w\n",
        {
            ("Nina Simone", '"Wild" Nights', "7", ""),
            ("The Raincoats", "Odyshape", "5", ""),
            ("Iron & Wine", "Woman King", "3", ""),
            ("硝子の鰻", "はらいそ", "6.3", ""),
            ("'+/-", "You Are Here", "1", ""),
            ("Wire", "Send", "", "must"),
        },
    ),
    "Album of the Year": (
        "\ufeffArtist,Album,Year,Type,Rating,Date Rated\n"
        "Noname,Room 25,2018,LP,100,2020-02-02\n"
        '"Black Country, New Road",Ants From Up There,2022,LP,50,2022-03-01\n',
        {
            ("Noname", "Room 25", "7", ""),
            ("Black Country, New Road", "Ants From Up There", "4", ""),
        },
    ),
    "Discogs": (
        "Artist,Title,Rating,Released,release_id\n"
        "Glass Eels (2),Silt,3,1999,1\nCan,Flow Motion,5,1976,2\n",
        {("Glass Eels", "Silt", "4", ""), ("Can", "Flow Motion", "7", "")},
    ),
    "IMDb": (
        "Const,Your Rating,Title,Original Title,Title Type,Year\n"
        "tt1,9,Cléo from 5 to 7,Cléo de 5 à 7,Movie,1962\n"
        "tt2,8,Der weiße Hai,Jaws,Film,1975\n",
        {("Cléo from 5 to 7", "", "9", ""), ("Jaws", "", "8", "")},
    ),
    "Goodreads": (
        "Book Id,Title,Author,My Rating,Exclusive Shelf\n"
        "1,Kindred,Octavia E. Butler,5,read\n2,Обломов,Иван Гончаров,0,to-read\n",
        {("Kindred", "", "5", ""), ("Обломов", "", "", "must")},
    ),
    "a spreadsheet": (
        "Artist;Album;Score\nSigur Rós;Valtari;6,5\nHüsker Dü;;5\nKinks, The;Face to Face;7\n",
        {
            ("Sigur Rós", "Valtari", "6.5", ""),
            ("Hüsker Dü", "", "5", ""),
            ("The Kinks", "Face to Face", "7", ""),
        },
    ),
}


@pytest.mark.parametrize("service", SAMPLES)
def test_a_services_file_is_imported_once_and_exported_whole(ringo, service):
    content, expected = SAMPLES[service]
    file = ringo.file(content, "theirs.csv")
    ringo.run("import", file, "--member", 7)
    # An entry that the catalogue already has keeps its own letter case.
    found = ringo.exported("name", "album", "score", "mark")
    assert {tuple(map(str.lower, row)) for row in found} == {
        tuple(map(str.lower, row)) for row in expected
    }
    assert "Nothing new" in ringo.run("import", file, "--member", 7)
    exported = ringo.run("export", "--member", 7)
    ringo.run("import", ringo.file(exported), "--member", 8)
    assert ringo.run("export", "--member", 8) == exported


@pytest.mark.parametrize("together", [True, False])
def test_letterboxds_files_give_the_same_apart_as_together(ringo, together):
    film = "Date,Name,Year,Letterboxd URI"
    files = {
        "ratings.csv": f"{film},Rating\n,Suspiria,1977,a,5\n,Suspiria,2018,b,0.5\n",
        "reviews.csv": f"{film},Rating,Rewatch,Review\n"
        ",Suspiria,1977,c,5,,Red.\n,Ran,1985,d,,,Vast.\n",
        "watchlist.csv": f'{film}\n,"I, Tonya",2017,e\n',
    }
    for name, content in ({"all.zip": zipped(files)} if together else files).items():
        ringo.run("import", ringo.file(content, name), "--member", 7)
    assert ringo.exported("name", "year", "score", "mark", "review", "shared") == {
        ("Suspiria", "1977", "10", "", "Red.", ""),
        ("Suspiria", "2018", "1", "", "", ""),
        ("Ran", "1985", "", "", "Vast.", ""),
        ("I, Tonya", "2017", "", "must", "", ""),
    }


@pytest.mark.parametrize(
    ("content", "artists"),
    [
        ("uts,artist,album,track\n1,Wire,,A\n2,Can,,B\n3,Can,,C\n", ["Can", "Wire"]),
        (
            "Track URI,Track Name,Album Name,Artist Name(s)\n"
            'spotify:track:1,A,B,Blur;Oasis\nspotify:track:2,C,D,"Blood, Sweat & Tears"\n',
            ["Blur", "Oasis", "Blood, Sweat & Tears"],
        ),
    ],
    ids=["scrobbles", "playlist"],
)
def test_listening_gives_questions_and_no_scores(ringo, content, artists):
    ringo.run("import", ringo.file(content), "--member", 7)
    seeds = ringo.query("SELECT name FROM seeds JOIN items ON id = item ORDER BY position")
    assert [name for (name,) in seeds] == artists
    assert ringo.exported("name") == set()
