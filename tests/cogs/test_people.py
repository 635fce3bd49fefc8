"""What members see of each other, and what they never do."""

import pytest

from tests.cogs.conftest import RAP, ROCK

TASTE = {"Queen": 7, "Nirvana": 6, "Drake": 1, "Nas": 2}


@pytest.fixture
async def friend(server, me):
    friend = server.member("fri*end")
    await friend.has_rated(TASTE | {"Nas": 7, "The Who": 7})
    await friend.opens()
    await me.has_rated(TASTE | {"Pink Floyd": 7})
    return friend


async def open_rater(server, name, scores):
    rater = server.member(name)
    await rater.has_rated(scores)
    await rater.opens()
    return rater


@pytest.mark.parametrize("command", ["who", "dossier", "predict"])
async def test_open_raters_are_named_and_private_ones_change_nothing(server, me, friend, command):
    await me.run("help")
    before = await me.run(command, name="The Who")
    assert "**7** fri\\*end · you two agree on 3 of 4" in before
    await server.member("shy").has_rated({"The Who": 2})
    after = await me.run(command, name="The Who")
    assert "shy" not in after
    assert command == "predict" or after.text == before.text


async def test_an_artists_rater_may_have_rated_only_albums(server, me):
    albums = {("The Beatles", "Abbey Road"): 7, ("The Beatles", "Revolver"): 6}
    await open_rater(server, "fan", albums)
    assert "**6.5** fan (from 2 albums)" in await me.run("who", name="The Beatles")


async def test_nobody_is_named_elsewhere_or_once_blocked(stage, me, mod, friend):
    assert "fri" not in await stage.server("Far").member("far").run("who", name="Queen")
    assert "fri" in await me.in_dm.run("who", name="Queen")
    await mod.run("mod block", member=friend.actor)
    assert "No other open member" in await me.run("who", name="Queen")


async def test_a_posted_card_names_raters_only_in_the_reply_after_rating(me, friend):
    card = await me.run("post", name="The Who")
    assert "fri" not in card
    assert "fri" not in await me.run("rate", name="The Who")
    receipt = await me.press(card, "5")
    assert receipt.ephemeral
    assert "**7** fri\\*end" in receipt


async def test_a_shared_list_says_nothing_of_a_private_sharer(me, friend):
    shared = await me.press(await me.run("who", name="Queen"), "Share here")
    assert "fri" in shared
    assert "agree" not in shared
    assert "You gave" not in shared


async def test_a_pick_names_the_open_neighbour_behind_it(me, camps):
    await me.has_rated(dict.fromkeys(ROCK[:4], 7) | dict.fromkeys(RAP[:4], 1))
    assert "-fan-" not in await me.run("suggest")
    await camps["rock"][0].opens()
    assert "rock-fan-0 gave it" in await me.run("suggest")


async def test_an_unsigned_review_waits_until_it_cannot_point_to_its_author(server, me, friend):
    form = await friend.run("review", name="The Who")
    assert "Not shown yet" in await friend.fill(form, text="Windmills")
    for name in ("a", "b"):
        assert "Windmills" not in await me.run("dossier", name="The Who")
        await open_rater(server, name, {"The Who": 2})
    assert "Windmills" not in await me.run("dossier", name="The Who"), "the only one who likes it"
    await open_rater(server, "c", {"The Who": 6})
    assert "Windmills" in await me.run("dossier", name="The Who")
    assert "Windmills" not in await me.run("who", name="The Who")
    assert "Windmills" not in await me.run("profile", member=friend.actor)


async def test_rating_only_an_album_points_to_a_review_of_its_artist_too(server, me):
    fan = await open_rater(server, "fan", {("The Beatles", "Revolver"): 7})
    await fan.fill(await fan.run("review", name="The Beatles"), text="Tape loops")
    card = await me.run("dossier", name="The Beatles")
    assert "fan (from 1 album)" in card
    assert "Tape loops" not in card


async def test_a_signed_review_stands_beside_its_authors_score(me, friend):
    await friend.fill(await friend.run("review", name="The Who"), text="Windmills", signed=True)
    assert "Windmills" in await me.run("who", name="The Who")
    assert "Windmills" in await me.run("profile", member=friend.actor)


async def test_a_comparison_shows_agreement_clashes_and_what_to_try(me, friend):
    card = await me.run("compare", member=friend.actor)
    fields = {field.name.split(",")[0]: field.value for field in card.embed.fields}
    assert "agree on **3** of the 4" in card
    assert fields == {
        "You both love": "**7 · 7** Queen\n**6 · 6** Nirvana",
        "You both dislike": "**1 · 1** Drake",
        "The biggest clashes": "**2 · 7** Nas",
        "Loved by fri\\*end": "**7** The Who",
        "Loved by you": "**7** Pink Floyd",
    }
    assert "Share here" not in card.buttons
    await me.fill(await me.choose(card, "Pink Floyd"), note="Start with the dog one")
    assert "the dog one" in await friend.run("queue")


@pytest.mark.parametrize("command", ["compare", "profile", "ratings"])
async def test_a_private_member_and_a_stranger_get_the_same_answer(server, me, friend, command):
    await friend.run("help")
    private = await friend.run(command, member=me.actor)
    assert "not chosen to be open" in private
    assert (await friend.run(command, member=server.member("new").actor)).text == private.text


async def test_old_buttons_show_nothing_of_someone_who_has_become_private(me, friend):
    card = await me.run("profile", member=friend.actor)
    await friend.press(await friend.run("privacy"), "Become private")
    for label in ("Compare", "Their ratings"):
        assert "not chosen to be open" in await me.press(card, label)


async def test_a_comparison_says_when_albums_stand_in_for_their_artist(server, me):
    albums = {("The Beatles", "Revolver"): 1, ("Radiohead", "OK Computer"): 1}
    fan = await open_rater(server, "fan", {"Queen": 7, "Nas": 6} | albums)
    await me.has_rated({"Queen": 7, "Nas": 6, "The Beatles": 7, "Radiohead": 7})
    card = await me.run("compare", member=fan.actor)
    assert "compares 4 pairs of scores, with scores for albums standing in" in card
    assert "agree on" not in card, "two in common say too little"


async def test_a_comparison_gives_the_agreement_where_there_is_no_correlation(server, me):
    scores = {"The Beatles": 7, ("The Beatles", "Revolver"): 7, ("The Beatles", "Abbey Road"): 6}
    fan = await open_rater(server, "fan", scores)
    await me.has_rated(scores)
    card = await me.run("compare", member=fan.actor)
    assert card.embed.description == "You agree on **3** of the 3 that both have rated."
