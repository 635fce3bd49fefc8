"""Plain words, depth, listening links, reasons and dissent, and styles for new entries."""

import re

import pytest

from cogs.ui.routes import route
from engine.atlas.about import MOST_TERMS
from engine.atlas.scenes import STILL_RUNNING
from engine.catalogue.item import Item
from engine.service.recommend.advice import Wish
from engine.taste import Depth
from tests.cogs.conftest import RAP, ROCK
from tests.cogs.stage import staged
from tests.cogs.test_advice import ROCK_FAN

SCENES = {
    "Tokyo": "Tokyo noise pop | shoegaze | 1990-1999 | Tokyo, Japan",
    "Osaka": "Osaka revival | shoegaze | 2010- | Osaka, Japan",
    "Oslo": "Oslo haze | shoegaze | 1990-1999 | Oslo, Norway",
    "Tampa": "Florida death metal | death metal | 1987-1996 | Tampa, United States",
}


@pytest.fixture
async def scenes(tmp_path):
    """A server whose atlas has four scenes of twenty artists, each named after its city."""
    music = tmp_path / "atlas/music"
    music.mkdir(parents=True)
    (music / "styles.txt").write_text("rock\nmetal\nshoegaze | rock\ndeath metal | metal")
    members = {city: "; ".join(f"{city} {n}" for n in range(20)) for city in SCENES}
    (music / "scenes.txt").write_text("".join(f"= {SCENES[c]}\n{members[c]}\n" for c in SCENES))
    async with staged(tmp_path / "data", atlas=music.parent) as stage:
        yield stage.server()


def cities(card):
    return {option.split()[0] for option in card.options}


async def test_plain_words_last_through_more_share_and_a_restart(scenes):
    me = scenes.member("me")
    first = await me.run("suggest", about="dreamy 90s Japanese shoegaze")
    assert "**Ignored:** “dreamy”" in first
    await scenes.stage.restart()
    second = await me.press(first, "More")
    await me.press(second, "Share here")
    for card in (first, second, scenes.posts[-1]):
        assert "shoegaze · from Japan · 1990–1999" in card
        assert cities(card) == {"Tokyo"}
    assert not set(first.options) & set(second.options)
    assert cities(await me.run("suggest", about="Scandinavian rock")) == {"Oslo"}
    assert "usual list" in await me.run("suggest", about="happy vibes")
    assert "200 characters" in await me.run("suggest", about="rock " * 50)


async def test_a_wish_that_nothing_meets_can_be_widened(scenes):
    me = scenes.member("me")
    empty = await me.run("suggest", about="Japanese death metal")
    assert not empty.options
    assert cities(await me.press(empty, "Anywhere")) == {"Tampa"}


async def test_picks_follow_each_favourite_and_name_the_scene_that_they_share(scenes):
    card = await scenes.member("me").join("Tampa 3 and Oslo 3")
    assert cities(card) == {"Tampa", "Oslo"}
    for field in card.embed.fields:
        city = field.name.split()[1]
        scene = SCENES[city].split(" | ")[0]
        assert field.value.startswith(f"Shares a scene with **{city} 3**: *{scene}*")


async def test_depth_runs_from_well_known_to_obscure(me):
    known = await me.run("suggest", depth="well known")
    deeper = await me.press(known, "Dig deeper")
    assert "**Looking for:** deeper" in deeper
    assert len(known.options) == 8
    assert not set(known.options) & set(deeper.options)


async def test_nothing_that_you_would_like_is_on_the_list_to_avoid(me, camps):
    await me.has_rated(ROCK_FAN)
    scores = re.findall(r"\*\*(\d\.\d)\*\* \(likely", (await me.run("avoid")).text)
    assert scores
    assert max(map(float, scores)) <= 4


async def test_the_longest_wish_fits_in_a_custom_id(stage):
    domain = stage.ringo.domains["music"].model_copy(update={"name": "x" * 20})
    like, styles = (
        Item("music", "", id=9_999_999),
        tuple("long style" * n for n in range(MOST_TERMS)),
    )
    wish = Wish(
        domain,
        True,
        "g" * 60,
        like,
        styles=styles,
        years=(1990, STILL_RUNNING),
        depth=Depth.OBSCURE,
    )
    assert len(route("share", route("picks", wish, 9))) <= 100


async def test_a_known_pick_gives_way_and_is_offered_for_rating(me):
    first = await me.run("suggest")
    assert all("[Listen](https://" in field.value for field in first.embed.fields)
    known = first.menus[1].options[2]
    answer = await me.actor.select(first.message, [known.value], custom_id=first.menus[1].custom_id)
    assert answer.acknowledged
    again = await me.run("suggest")
    assert len(again.options) == 8
    assert known.label not in again.options
    assert (await me.run("rate")).title == known.label


@pytest.mark.parametrize(
    ("signed", "is_open", "marked"),
    [(False, False, True), (True, True, True), (True, False, False)],
)
async def test_a_pan_under_a_pick_is_a_dissent_unless_that_gives_away_a_private_score(
    me, camps, signed, is_open, marked
):
    await me.has_rated(ROCK_FAN)
    critic = camps["rap"][0]
    if is_open:
        await critic.opens()
    for name, text in ((ROCK[-1], "Tiresome."), (RAP[-1], "Flawless.")):
        await critic.fill(await critic.run("review", name=name), text=text, signed=signed)
    for card, quote in (
        (await me.run("suggest"), "Tiresome."),
        (await me.run("predict", name=ROCK[-1]), "Tiresome."),
        (await me.run("avoid"), "Flawless."),
    ):
        assert quote in card
        assert ("A dissent" in card) == marked


async def test_a_review_that_agrees_is_no_dissent(me, camps):
    await me.has_rated(ROCK_FAN)
    await camps["rock"][0].run("rate", name=ROCK[-1], review="Mighty.")
    card = await me.run("suggest")
    assert "Mighty." in card
    assert "dissent" not in card
    assert "low confidence" not in card


async def test_what_everyone_hates_is_on_the_bottom_chart_alone(server, me):
    for number in range(5):
        await server.member(f"hater-{number}").has_rated({"Queen": 1})
    top = await me.run("charts")
    assert not top.options
    assert "Nothing is liked by enough people" in top
    assert (await me.press(top, "Bottom")).options == ["Queen"]


async def test_charts_lead_down_the_tree_of_styles(scenes):
    for number in range(4):
        await scenes.member(f"fan-{number}").has_rated({"Oslo 1": 7, "Tampa 1": 7})
    me = scenes.member("me")
    card = await me.run("charts")
    for style in ("rock", "shoegaze"):
        card = await me.choose(await me.press(card, "By style"), style)
        assert (card.title, card.options) == (f"Top {style} artists", ["Oslo 1"])
    assert len((await me.press(await me.press(card, "By style"), "Every style")).options) == 2


async def test_a_profile_says_only_what_is_true(me, camps):
    await me.has_rated({"Queen": 7, "Drake": 2})
    assert (await me.run("profile")).embed.fields[0].value == "**7** Queen"
    await me.has_rated({name: 6 - 4 * (n % 2) for n, name in enumerate(ROCK + RAP)})
    card = await me.run("profile")
    assert "like what others do not" not in card
    assert "you go your own way" in card


async def test_a_dossier_shows_your_own_review_to_you_alone(server, me):
    await me.run("rate", name="Queen", review="Gloriously silly.")
    card = await me.run("dossier", name="Queen")
    assert "Your review\n> Gloriously silly." in card
    await me.press(card, "Share here")
    assert "Your review" not in server.posts[-1]


async def test_a_tag_gives_styles_once_and_a_moderator_can_undo_it(me, mod):
    await me.run("add", name="Zzyzx")
    assert "Did you mean jazz" in await me.run("tag", name="Zzyzx", styles="jaz")
    assert "already has styles" in await me.run("tag", name="Queen", styles="jazz")
    [choice] = await me.complete("tag", "styles", "jazz, ambi")
    assert "jazz and ambient" in await me.run("tag", name="Zzyzx", styles=choice["value"])
    assert "jazz · ambient" in await mod.run("dossier", name="Zzyzx")
    log = await mod.run("mod log")
    await mod.choose(log, log.options[0])
    form = await me.press(await me.run("dossier", name="Zzyzx"), "Add styles")
    assert "filed under folk" in await me.fill(form, styles="Folk")
