"""The library, and the cards that ask for a line or show the scale."""

import pytest

from tests.cogs.conftest import RAP, ROCK

SCORES = {
    ("The Beatles", "Abbey Road"): 7,
    ("The Beatles", "Revolver"): 5.5,
    ("Nas", "Illmatic"): 6,
    "Björk": 4,
    "Drake": 1,
}


def listed(card):
    rows = card.embed.description.split("\n")[1:]
    return [row.split("** ")[1].split(" – ")[-1].split(" (")[0].split(" · ")[0] for row in rows]


@pytest.fixture
async def library(me):
    for name, score in SCORES.items():
        await me.has_rated({name: score})


async def test_filters_and_orders(me, library):
    for options, expected in (
        ({}, ["Abbey Road", "Illmatic", "Revolver", "Björk", "Drake"]),
        ({"search": "bjork"}, ["Björk"]),
        ({"search": "road BEATLES"}, ["Abbey Road"]),
        ({"search": "my best albums of 1969"}, ["Abbey Road"]),
        ({"search": "worst albums of the 60s"}, ["Revolver", "Abbey Road"]),
        ({"search": "my favourite hip hop albums"}, ["Illmatic"]),
        ({"search": "top 10 60s rock albums"}, ["Abbey Road", "Revolver"]),
        ({"search": "best unheard albums"}, []),
        ({"artist": "Beatles, The", "sort": "lowest"}, ["Revolver", "Abbey Road"]),
        ({"style": "hip hop"}, ["Illmatic", "Drake"]),
        ({"year": "1990-1999"}, ["Illmatic"]),
        ({"score": "5"}, ["Revolver"]),
        ({"score": "6+", "sort": "newest"}, ["Illmatic", "Abbey Road"]),
        ({"kind": "artists", "sort": "oldest"}, ["Björk", "Drake"]),
    ):
        assert listed(await me.run("ratings", **options)) == expected, options


async def test_bad_filters_are_explained_and_an_empty_list_leads_on(me, library):
    assert "is not a year" in await me.run("ratings", year="soon")
    assert "is not a score" in await me.run("ratings", score="9")
    assert "a range such as" in await me.run("ratings", score="high")
    nothing = await me.run("ratings", year="1950")
    assert "Nothing among 5 ratings" in nothing
    found = await me.fill(await me.press(nothing, "Search"), search="nas", year="")
    assert listed(found) == ["Illmatic"]
    assert len(listed(await me.press(found, "Show all"))) == 5


async def test_a_search_for_a_style_offers_that_style(me, library):
    nothing = await me.run("ratings", search="Hip-Hop")
    assert listed(await me.press(nothing, "Show the style hip hop")) == ["Illmatic", "Drake"]


async def test_a_score_is_changed_in_place_even_after_a_restart(stage, me, library):
    card = await me.run("ratings", style="hip hop", search="a")
    await stage.restart()
    card = await me.press(await me.choose(card, "Drake"), "7")
    assert listed(card) == ["Drake", "Illmatic"]
    await me.press(card, "Undo")
    assert await me.score("Drake") == 1


async def test_pages_keep_a_search_too_long_for_a_button(me, library):
    await me.has_rated(dict.fromkeys([*ROCK, *RAP], 5))
    first = await me.run("ratings")
    names = listed(first)
    names += listed(await me.press(first, "More"))
    assert len(names) == len(set(names)) == 18
    card = await me.run("ratings", search="beatles " * 12)
    assert listed(await me.choose(card, "Lowest first"))[0] == "The Beatles"


async def test_an_open_members_library_has_no_dates_and_cannot_be_changed(server, me, library):
    assert "Share here" not in (await me.run("ratings")).buttons
    await me.opens()
    card = await server.member("friend").run("ratings", member=me.actor, sort="newest")
    assert listed(card)[0] == "Drake"
    assert "<t:" not in card
    assert not [menu for menu in card.menus if "Change" in menu.placeholder]
    shared = await me.press(await me.run("ratings", kind="albums"), "Share here")
    assert listed(shared) == ["Abbey Road", "Illmatic", "Revolver"]


async def test_one_line_is_the_next_press_after_a_strong_score(me):
    assert "Say why in one line" not in (await me.run("rate", name="Nas", score="5")).buttons
    card = await me.run("rate", name="Queen", score="6")
    assert not {"Predict", "Not interested"} & set(card.buttons)
    await me.fill(await me.press(card, "Say why in one line"), text="The harmonies")
    assert await me.review_of("Queen") == ("The harmonies", False)


async def test_the_full_scale_goes_once_it_is_learnt(me):
    assert "Take it or leave it" in await me.run("rate", name="Björk")
    await me.has_rated(dict.fromkeys([*ROCK, *RAP, "Prince"], 5))
    assert "Take it or leave it" not in await me.run("rate", name="Björk")


async def test_a_favourite_without_a_review_is_asked_about_now_and_then(stage, me):
    await me.has_rated(dict.fromkeys([*ROCK, *RAP], 4) | {"Queen": 7, "Nas": 6})
    card = await me.run("suggest")
    assert "One line on Queen" in card.buttons
    assert "Your turn" not in await me.run("suggest")
    stage.skipped += 4 * 86_400
    assert "One line on Nas" in (await me.run("suggest")).buttons
    assert "no favourite to ask" in await me.run("review")


@pytest.mark.parametrize("is_open", [False, True])
async def test_only_an_open_members_taste_decides_what_is_asked(server, me, camps, is_open):
    taste = dict.fromkeys(ROCK[1:], 7) | dict.fromkeys(RAP, 1)
    other = server.member("other")
    await other.has_rated(taste)
    await me.has_rated(taste | {ROCK[0]: 6})
    if is_open:
        await other.opens()
    card = await me.run("review")
    assert (card.title == ROCK[0]) == ("expects others here" in card) == is_open
