"""One record is one entry however it is written, and two records never are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.credits import artists_of
from engine.catalogue.identifiers import Identifiers
from engine.catalogue.likeness import likeness
from engine.catalogue.matching import Naming
from engine.catalogue.names import fold
from engine.catalogue.titles import readings


def outcome(shop, entry, row, **options):
    [placed] = shop.place(row, domain=entry.domain, **options)
    if placed is entry:
        return "joined"
    return "asked" if entry.title in (title for _, title in shop.asked()) else "apart"


@pytest.mark.parametrize(
    ("stored", "written", "expected"),
    [
        ("Tidewater", "Tidewater™", "joined"),
        ("Glass Harbour", "Glass-Harbour", "joined"),
        ("K.L.M", "K.L.M.", "joined"),
        ("Ka$h", "Kash", "joined"),
        ("Moth Lantern", "蛾の灯 [Moth Lantern]", "joined"),
        ("Voss & Pike", "Pike and Voss", "joined"),
        ("K.L.M.", "KLM", "asked"),
        ("Baby Monster", "BABYMONSTER", "asked"),
        ("Aoi Mori", "Mori Aoi", "asked"),
        ("Jibbs", "Gibbs", "asked"),
        ("海 [Umi]", "膿 [Umi]", "asked"),
        ("!!!", "???", "apart"),
        ("ゴム", "コム", "apart"),
    ],
)
def test_artists(shop, stored, written, expected):
    assert outcome(shop, shop.stock(stored), written) == expected


@pytest.mark.parametrize(
    ("stored", "written", "year", "expected"),
    [
        ("Either/Both", "Either / Both", 2001, "joined"),
        ("Devotion", "DE•VO•TION", 2000, "joined"),
        ("Этажерка", "Этажерка (Etazherka)", 2000, "joined"),
        ("Low Tide", "Low Tide (20th Anniversary Deluxe Edition)", None, "joined"),
        ("Low Tide", "Low Tide - 2011 Remaster", None, "joined"),
        ("Elm", "Elm [Grey Album]", 2000, "joined"),
        ("Dry Valley", "Elm [Dry Valley]", 2000, "joined"),
        ("Elm", "Elm [Grey Album]", None, "asked"),
        ("Low Tide", "Low Tide", 2015, "asked"),
        ("Low Tide", "Low Tide: Afterwards", 2001, "asked"),
        ("Tides, Vol. 2", "Tides II", 2000, "asked"),
        ("Hold Me, Hold Me Once More", "Hold Me", 2012, "asked"),
        ("春の潮", "Haru no Shio", 2000, "asked"),
        ("Elm", "Elm", 2001, "asked"),
        ("Elm", "Elm", 1990, "asked"),
        ("Elm", "Tonight: Elm", None, "asked"),
        ("Low Tide", "Low Tide = 引き潮", 2000, "joined"),
        ("Sixty Tides", "60 Tides", 2000, "asked"),
        ("IV", "Elm IV", 2000, "asked"),
        ("Colour of Tides", "Color of Tides", 2015, "asked"),
        ("Go!", "Go!!!", 2000, "asked"),
        ("春 (Studio Series)", "秋 (Studio Series)", 2000, "asked"),
        ("Elm [Grey Album]", "Elm [Teal Album]", 2000, "apart"),
        ("Low Tide", "Low Tide (Live)", 2000, "apart"),
        ("Low Tide", "Low Tide (Ash Remix)", 2000, "apart"),
        ("Low Tide", "Low Tide 2", 2000, "apart"),
        ("Tides 1.5", "Tides 15", 2000, "apart"),
        ("+", "÷", 2000, "apart"),
    ],
)
def test_albums(shop, stored, written, year, expected):
    album = shop.stock(stored, shop.stock("Elm"), year=2000)
    assert outcome(shop, album, Naming("Elm", written, year)) == expected


@pytest.mark.parametrize(
    ("domain", "stored", "written", "year", "maker", "expected"),
    [
        ("films", "Paper Moons", "Paper Moons", 1999, "", "joined"),
        ("films", "Thaw", "Thaw", 2001, "", "joined"),
        ("films", "Thaw", "Thaw", 1999, "", "asked"),
        ("films", "Thaw", "Thaw: The Real Story", 2000, "", "asked"),
        ("films", "Thaw", "Thaw, or The Long Spring", 2000, "Ida Brandt", "joined"),
        ("films", "The Long Spring", "The Long Spring of the Flood", 2000, "", "asked"),
        ("films", "Long Spring", "Ida Brandt's Long Spring", 2000, "", "asked"),
        ("films", "Long Spring", "Long Spring 2", 2000, "", "apart"),
        ("films", "Thaw", "Thaw", 2000, "Otto Reyes", "apart"),
        ("films", "Thaw", "Thaw", 2019, "Ida Brandt", "apart"),
        ("books", "Thaw", "Thaw: A History of Ice", None, "Ida Brandt", "joined"),
        ("books", "Thaw", "Thaw: The Second Winter", 2003, "Ida Brandt", "asked"),
    ],
)
def test_works(shop, domain, stored, written, year, maker, expected):
    work = shop.stock(stored, domain=domain, year=2000, note="Ida Brandt")
    assert outcome(shop, work, Naming(written, year=year, note=maker)) == expected


@pytest.mark.parametrize(
    ("credit", "count"),
    [
        ("Ana Reed & Tom Vale", 2),
        ("Ana Reed, Tom Vale & Kit Moss", 3),
        ("Elm / Ash", 2),
        ("Elm & Known", 1),
        ("Known & Famous", 2),
        ("Salt & Ember", 1),
        ("Ana Reed & the Tides", 1),
        ("Dark Country, Old Road", 1),
        ("Of Mountains and Old Men", 1),
    ],
)
def test_a_band_stays_one_artist(credit, count):
    assert len(artists_of(credit, {"Known", "Famous"}.__contains__)) == count


def test_a_joint_album_is_one_in_either_order_and_under_each_artist(shop):
    rows = Naming("Ana Reed & Tom Vale", "Salt"), Naming("Tom Vale & Ana Reed", "Salt")
    one, other = shop.place(*rows)
    assert one is other
    for draft in shop.intake.drafts:
        draft.confirmed = True
        album = shop.save(draft)
    assert shop.place(*rows, Naming("Tom Vale", "Salt"), Naming("Ana Reed", "Salt")) == [album] * 4
    assert [shop.catalogue.albums(artist) for artist in album.credits] == [[album]] * 2


def test_part_of_a_credit_finds_an_album_only_by_a_telling_title(shop):
    band = shop.stock("The Tides")
    raw, live = shop.stock("Raw Water", band), shop.stock("Live", band)
    assert outcome(shop, raw, Naming("Ana and The Tides", "Raw Water")) == "joined"
    assert not shop.intake.drafts
    assert outcome(shop, live, Naming("Ana and The Tides", "Live")) == "asked"


def test_a_family_name_is_an_artist_who_made_several_of_its_albums(shop):
    artist = shop.stock("Tom Orr")
    salt, tide = shop.stock("Salt", artist), shop.stock("Low Tide", artist)
    assert outcome(shop, salt, Naming("Orr", "Salt")) == "asked"
    assert shop.place(Naming("Orr", "Salt"), Naming("Orr", "Low Tide")) == [salt, tide]


def test_an_album_under_another_credit_is_asked_about(shop):
    album = shop.stock("Low Tide", shop.stock("Elm"), year=2000)
    assert outcome(shop, album, Naming("Ana Reed", "Low Tide", 2000)) == "asked"
    assert outcome(shop, album, Naming("Ana Reed", "Low Tide", 2004)) == "apart"
    assert outcome(shop, album, Naming("Elm & Ash", "Low Tyde", 2000)) == "asked"


def test_self_titled_albums_are_asked_about_their_own_year_and_not_each_other(shop):
    third = shop.stock("Ana Reed 3: Thaw", shop.stock("Ana Reed"), year=1980)
    shop.place(*(Naming("Ana Reed", "Ana Reed", year) for year in (1977, 1980)), consistent=True)
    assert shop.asked() == [("Ana Reed – Ana Reed (1980)", third.title)]


def test_a_strangers_album_brings_no_artist_that_the_row_does_not_name(shop):
    elm, star = shop.stock("Elm"), shop.stock("Big Name")
    shop.stock("Salt", elm, confirmed=False, partners=(star,))
    [album] = shop.place(Naming("Elm", "Salt"))
    assert album.credits == (elm,)


def test_an_id_counts_only_where_the_titles_roughly_agree(shop):
    film = shop.stock("Harbour Mist", domain="films", year=2000)
    near, far = (Naming(name, year=2000, ids=("imdb:tt1",)) for name in ("Harbor Mist", "Thaw"))
    own, others = Identifiers({"imdb:tt1": film.id}), Identifiers({}, {"imdb:tt1": [film.id]})
    assert outcome(shop, film, near, identifiers=own) == "joined"
    assert outcome(shop, film, far, identifiers=own) == "apart"
    assert outcome(shop, film, near, identifiers=others) == "asked"


def test_two_new_names_in_one_export_are_asked_about(shop):
    rows = Naming("Elm", "Low Tide"), Naming("Elm", "Low Tide (Deluxe Edition)")
    assert len(set(shop.place(*rows, consistent=True))) == 2
    [doubt] = shop.intake.doubts()
    told = Identifiers({doubt.question: doubt.yes})
    assert len(set(shop.place(*rows, consistent=True, identifiers=told))) == 1


NAMES = st.text("ab é海/:-()[]!&+$. 2", min_size=1, max_size=12).map(fold).filter(bool)


@given(NAMES, NAMES)
def test_no_name_reads_as_nothing_and_likeness_is_mutual(one, other):
    assert all(readings(one))
    assert likeness(one, other) == likeness(other, one)
