import re

import pytest

from engine.taste import ALGORITHMS
from tests.cogs.conftest import RAP, ROCK
from tests.cogs.stage import staged

ROCK_FAN = dict.fromkeys(ROCK[:4], 7) | dict.fromkeys(RAP[:4], 1)
RAP_FAN = {name: 8 - score for name, score in ROCK_FAN.items()}


def predicted(card):
    return float(re.search(r"Prediction for \w+: \*\*([\d.]+)\*\*", card.text)[1])


async def test_a_prediction_shows_its_evidence(me, camps):
    await me.has_rated(ROCK_FAN)
    card = await me.run("predict", name=ROCK[-1])
    assert predicted(card) > 5
    assert re.search(r"\d\.\d and \d\.\d, four times in five · \*\*(high|fair|low)\*\*", card.text)
    assert re.search(r"Three or more of them rated it, .* about \*\*[67]\*\*", card.text)
    assert "Your ratings that weigh most" in card
    assert predicted(await me.run("predict", name=RAP[-1])) < 3


async def test_a_new_rating_counts_in_the_very_next_reply(me, camps):
    await me.has_rated(ROCK_FAN)
    before = predicted(await me.run("predict", name=ROCK[-1]))
    await me.run("rate", name=ROCK[-2], score="1")
    assert predicted(await me.run("predict", name=ROCK[-1])) < before


async def test_opposite_tastes_get_opposite_lists(server, me, camps):
    other = server.member("other")
    await me.has_rated(ROCK_FAN)
    await other.has_rated(RAP_FAN)
    for member, loves, hates in ((me, ROCK, RAP), (other, RAP, ROCK)):
        picks = (await member.run("suggest")).options
        assert set(picks[:3]) == set(loves[4:])
        assert not set(picks) & {*hates, *loves[:4]}
        assert set((await member.run("avoid")).options[:3]) == set(hates[4:])


async def test_the_most_similar_members_reviews_come_first(me, camps):
    await me.has_rated(ROCK_FAN)
    await camps["rock"][0].run("rate", name=ROCK[-1], review="From a kindred spirit.")
    await camps["rap"][0].run("rate", name=ROCK[-1], review="From the other camp.")
    await camps["rock"][0].run("rate", name=RAP[-1], review="A kindred warning.")
    card = await me.run("predict", name=ROCK[-1])
    assert card.text.index("kindred spirit") < card.text.index("other camp")
    assert "like yours" not in card, "that would tell how close a private member is"
    assert "rock-fan" not in card
    assert "kindred spirit" in await me.run("suggest")
    assert "kindred warning" in await me.run("avoid")


async def test_open_neighbours_are_counted_and_pointed_out(me, camps):
    await me.has_rated(ROCK_FAN)
    for fan in camps["rock"]:
        await fan.opens()
    await fan.fill(await fan.run("review", name=ROCK[-1]), text="Loud.", signed=True)
    card = await me.run("predict", name=ROCK[-1])
    assert "5 of them rated it" in card
    assert "rock-fan-4, whose taste is like yours" in card


async def test_the_only_member_gets_personal_picks_from_the_atlas(me):
    await me.has_rated(ROCK_FAN)
    for card in (await me.run("suggest"), await me.run("predict", name="Björk")):
        assert "not personal yet" not in card


async def test_a_member_who_has_said_nothing_gets_labelled_picks_and_a_next_step(me):
    for card in (await me.run("suggest"), await me.run("predict", name="Björk")):
        assert "not personal yet" in card
        assert {"Rate some artists", "Name my favourites"} & set(card.buttons)
        assert not re.search(r"\bnan\b|high", card.text)
    assert len((await me.run("suggest")).options) == 8


async def test_with_nobody_else_picks_follow_the_genres_you_rated_well(me):
    await me.has_rated({"Miles Davis": 7, "John Coltrane": 7, "Metallica": 1, "Slayer": 1})
    card = await me.run("suggest")
    assert sum("jazz" in option.description for option in card.menus[0].options) >= 5


async def test_every_empty_list_leads_on(me):
    for command in ("avoid", "charts", "profile", "queue", "neighbors"):
        assert (await me.run(command)).buttons


async def test_options_narrow_the_list(me, camps):
    await me.has_rated(ROCK_FAN)
    albums = await me.run("suggest", kind="albums")
    assert all(" – " in option for option in albums.options)
    assert len({option.split(" – ")[0] for option in albums.options}) >= 4
    jazz = await me.run("suggest", genre="Jazz")
    assert jazz.options
    assert all("jazz" in option.description for option in jazz.menus[0].options)
    like = await me.run("suggest", like="Miles Davis")
    assert "like Miles Davis" in like.title
    assert sum("jazz" in option.description for option in like.menus[0].options) >= 4
    adventure = await me.run("suggest", adventurous=True)
    assert adventure.options
    assert not set(adventure.options) & set(ROCK)
    assert "no genre called" in await me.run("suggest", genre="polka")
    assert "have no albums" in await me.run("suggest", kind="albums", domain="films")


async def test_pages_do_not_repeat_and_an_item_opens_with_its_buttons(me):
    first = await me.run("suggest")
    second = await me.press(first, "More")
    assert len(second.options) == 8
    assert not set(first.options) & set(second.options)
    card = await me.choose(second, second.options[0])
    await me.press(card, "Not interested")
    assert second.options[0] not in (await me.press(await me.run("suggest"), "More")).options


async def test_picks_by_dm_are_rateable_there(me):
    assert "in your DMs" in await me.run("suggest", dm=True)
    [picks] = me.dms
    await me.in_dm.press(await me.in_dm.choose(picks, picks.options[0]), "7")
    assert await me.score(picks.options[0]) == 7


@pytest.mark.parametrize("code", [50007, 50278])
async def test_a_closed_dm_gets_the_same_list_privately_with_the_reason(me, code):
    me.close_dms(code)
    card = await me.run("suggest", dm=True)
    assert card.ephemeral
    assert "cannot DM you" in card
    assert card.options == (await me.run("suggest")).options


async def test_a_shared_card_says_nothing_of_your_own_scores(server, me, camps):
    await me.has_rated(ROCK_FAN)
    for command, options in (("predict", {"name": ROCK[-1]}), ("suggest", {}), ("profile", {})):
        private = await me.run(command, **options)
        await me.press(private, "Share here")
        shared = server.posts[-1]
        assert "Shared by me" in shared
        assert not shared.buttons
        assert not any(name in shared for name in ROCK_FAN)
    assert len(server.posts) == 3


async def test_charts_need_a_crowd_and_can_keep_to_this_server(stage, server, me, camps):
    elsewhere = stage.server("Elsewhere")
    for number in range(4):
        await elsewhere.member(f"far-{number}").has_rated({"Björk": 7})
    await camps["rock"][0].has_rated({"Slayer": 7})
    for fan in camps["rap"]:
        await fan.opens()
    top = await me.run("charts")
    assert top.options[0] == "Björk"
    assert "Slayer" not in top
    assert "Björk" not in await me.press(top, "This server")
    assert (await me.run("charts", chart="most divisive")).options[0] in ROCK + RAP
    assert (await me.run("charts", chart="bottom")).options[0] != "Björk"
    assert set((await me.run("charts", genre="hip hop")).options) == set(RAP)


async def test_a_dossier_gathers_albums_scores_reviews_and_links(me, camps):
    for fan, score in zip(camps["rock"], (7, 6, 6, 5), strict=False):
        await fan.has_rated({("The Beatles", "Help!"): score})
    await camps["rock"][0].run("rate", name="The Beatles", album="Help!", review="Underrated.")
    card = await me.run("dossier", name="beatles")
    assert "Help! (1965) · **6.0** from 4" in card
    # Two batches of the band's own scores, and one of its album's.
    assert "from 12 ratings" in card
    assert "Underrated." in card
    assert "Related" in card
    assert "youtube.com" in card.buttons
    [picture] = card.message.attachments
    assert picture.description.startswith("Bar chart. Scores, with private ones blurred")


@pytest.mark.parametrize("algorithm", ALGORITHMS[1:])
async def test_every_published_method_can_run_the_bot(data_folder, algorithm):
    async with staged(data_folder, algorithm=algorithm) as stage:
        server = stage.server()
        me = server.member("me")
        await me.has_rated(ROCK_FAN)
        assert "No prediction" in await me.run("predict", name="Björk")
        for number in range(8):
            await server.member(f"fan-{number}").has_rated(ROCK_FAN | {"Björk": 7, "U2": 6})
        assert predicted(await me.run("predict", name="Björk")) > 5
        assert "Björk" in (await me.run("suggest")).options
