import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.atlas.about import MOST_TERMS, About, AboutReader
from engine.atlas.atlas import Atlas
from engine.atlas.places import CALLED, REGIONS, within
from engine.atlas.scenes import STILL_RUNNING
from engine.catalogue.item import Item
from engine.taste import Depth

STYLES = "rock\nmetal\npunk\njazz\npop\nshoegaze | rock\ndeath metal | metal\ndrum and bass | | dnb"
SCENES = "= Florida death metal | death metal | 1987-1996 | Tampa, United States\nDeath"
ARTISTS = {
    name.lower(): Item("music", name, fame=fame)
    for name, fame in {"Slowdive": 0.6, "Sleep": 0.3, "Japan": 0.3, "Boards of Canada": 0.6}.items()
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    root = tmp_path_factory.mktemp("atlas")
    (root / "music").mkdir()
    (root / "music/styles.txt").write_text(STYLES)
    (root / "music/scenes.txt").write_text(SCENES)
    return AboutReader(Atlas("music", root), lambda name: ARTISTS.get(name.lower()), 2026).read


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (
            "dreamy 90s Japanese shoegaze",
            About(["shoegaze"], ["Japan"], years=(1990, 1999), ignored=["dreamy"]),
        ),
        ("drum & bass, DnB", About(["drum and bass"])),
        ("death-metal from tampa", About(["death metal"], ["Tampa"])),
        ("florida death metal", About(scenes=["Florida death metal"])),
        (
            "obscure West African jazz albums",
            About(["jazz"], ["West Africa"], depth=Depth.OBSCURE, albums=True),
        ),
        ("give us some jazz 🎷", About(["jazz"])),
        ("US punk", About(["punk"], ["United States"])),
        ("rock, no metal or punk", About(["rock"], ignored=["no metal", "no punk"])),
        ("something like slowdive", About(like=ARTISTS["slowdive"])),
        ("boards of canada", About(like=ARTISTS["boards of canada"])),
        ("like Japan", About(like=ARTISTS["japan"])),
        ("Japan", About(places=["Japan"])),
        ("music for sleep", About(ignored=["sleep"])),
        ("like Sleep and Slowdive", About(like=ARTISTS["sleep"], ignored=["Slowdive"])),
    ],
)
def test_plain_words_are_understood_or_said_to_be_ignored(read, text, meant):
    assert read(text) == meant


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("'80s", (1980, 1989)),
        ("the 1960’s", (1960, 1969)),
        ("20s", (2020, 2029)),
        ("30s", (1930, 1939)),
        ("2000s", (2000, 2009)),
        ("1800s", (1800, 1899)),
        ("late seventies", (1976, 1979)),
        ("mid-90s", (1993, 1996)),
        ("80s and 90s", (1980, 1999)),
        ("1998 - 1994", (1994, 1998)),
        ("19th century", (1800, 1899)),
        ("before 1980", (1, 1979)),
        ("after the 90s", (2000, STILL_RUNNING)),
        ("recent", (2022, STILL_RUNNING)),
    ],
)
def test_years(read, text, years):
    assert read(text) == About(years=years)


WORDS = "no like or rock metal punk jazz pop dnb Japanese French Tampa 90s late before - Sleep ?"


@given(
    st.lists(st.sampled_from(WORDS.split()) | st.text("as09'-–.é日🎷 ", max_size=4), max_size=16)
)
def test_any_words_give_a_wish_that_fits_in_a_button(read, words):
    about = read(" ".join(words))
    assert len(about.styles + about.places + about.scenes) <= MOST_TERMS
    assert not about.years or 0 < about.years[0] <= about.years[1] <= STILL_RUNNING


def test_a_region_is_its_countries():
    assert {"Sweden", "Iceland", "Serbia"} <= set(within([CALLED["european"]]))
    assert not set(within(REGIONS)) & set(REGIONS)
