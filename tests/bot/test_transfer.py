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


SAMPLES = {
    "rym.csv": {
        ("David Bowie", '"Heroes"', "7", ""),
        ("The Cure", "Disintegration", "5", ""),
        ("Simon & Garfunkel", "Bookends", "3", ""),
        ("椎名林檎", "無罪モラトリアム", "6.3", ""),
        ("!!!", "Myth Takes", "1", ""),
        ("Low", "Double Negative", "", "must"),
    },
    "aoty.csv": {
        ("Little Simz", "Grey Area", "7", ""),
        ("Tyler, The Creator", "Igor", "4", ""),
        ("'+44", "When Your Heart Stops Beating", "1", ""),
    },
    "discogs.csv": {("Nirvana", "Local Anaesthetic", "4", ""), ("Portishead", "Dummy", "7", "")},
    "imdb.csv": {("Amélie", "", "9", ""), ("À bout de course", "", "6", "")},
    "imdb-localised.csv": {("Alien", "", "8", "")},
    "goodreads.csv": {("The Dispossessed", "", "5", ""), ("Мы", "", "", "must")},
    "spreadsheet.csv": {
        ("Björk", "Homogenic", "6.5", ""),
        ("Motörhead", "", "5", ""),
        ("The Beatles", "Help!", "7", ""),
    },
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_samples(ringo, shared, sample):
    ringo.run("import", shared / "exports" / sample, "--member", 7)
    # An entry that the catalogue already has keeps its own letter case.
    found = ringo.exported("name", "album", "score", "mark")
    assert {tuple(map(str.lower, row)) for row in found} == {
        tuple(map(str.lower, row)) for row in SAMPLES[sample]
    }
    assert "Nothing new" in ringo.run("import", shared / "exports" / sample, "--member", 7)
    exported = ringo.run("export", "--member", 7)
    ringo.run("import", ringo.file(exported), "--member", 8)
    assert ringo.run("export", "--member", 8) == exported


@pytest.mark.parametrize("together", [True, False])
def test_the_letterboxd_samples(ringo, shared, together):
    files = {
        f"{kind}.csv": (shared / "exports" / f"letterboxd-{kind}.csv").read_bytes()
        for kind in ("ratings", "reviews", "watchlist")
    }
    for name, content in ({"all.zip": zipped(files)} if together else files).items():
        ringo.run("import", ringo.file(content, name), "--member", 7)
    assert ringo.exported("name", "year", "score", "mark") == {
        ("Solaris", "1972", "10", ""),
        ("Solaris", "2002", "5", ""),
        ("Paris, Texas", "1984", "1", ""),
        ("Amélie", "2001", "", ""),
        ("Stalker", "1979", "", "must"),
    }
    assert ringo.query("SELECT shared FROM reviews JOIN history ON id = version") == [(0,), (0,)]


@pytest.mark.parametrize(
    ("sample", "artists"),
    [
        ("lastfm-scrobbles.csv", ["Stereolab", "Broadcast"]),
        ("spotify-playlist.csv", ["Queen", "David Bowie", "Earth, Wind & Fire"]),
    ],
)
def test_the_listening_samples(ringo, shared, sample, artists):
    ringo.run("import", shared / "exports" / sample, "--member", 7)
    seeds = ringo.query("SELECT name FROM seeds JOIN items ON id = item ORDER BY position")
    assert [name for (name,) in seeds] == artists
    assert ringo.exported("name") == set()
