"""One member's recommendation to another."""

import json

import pytest

from tests.cogs.conftest import ROCK


@pytest.fixture
async def friend(server):
    friend = server.member("friend")
    await friend.run("help")
    return friend


async def send(me, friend, name="Queen", note="Trust me"):
    return await me.run("recommend", name=name, to=friend.actor, note=note)


async def test_it_waits_in_the_queue_until_rated_and_pings_nobody(stage, server, me, friend):
    assert (await send(me, friend, note="@everyone **loud**")).ephemeral
    await stage.restart()
    assert "recommended something" in await friend.run("help")
    queue = await friend.run("queue")
    assert "recommended something" not in queue
    assert "Recommended by me" in queue
    assert "@\u200beveryone \\*\\*loud" in queue
    assert not server.posts
    assert not friend.dms
    await friend.has_rated({"Queen": 5})
    assert "Queen" not in await friend.run("queue")


async def test_the_sender_cannot_tell_what_the_recipient_has_rated(stage, me, friend):
    await friend.has_rated({"Nas": 2})
    await me.run("help")
    rated, unrated = await send(me, friend, "Nas"), await send(me, friend)
    assert rated.embed.description == unrated.embed.description
    assert "Nas" in await friend.run("queue")
    record = json.loads(await stage.ringo.exports.record(await me.viewer()))
    sent = record["recommendations as sender"][0]
    assert sent["note"] == "Trust me"
    assert not {"member", "dismissed", "muted"} & sent.keys()


async def test_off_muted_and_unknown_get_one_answer(server, me, friend):
    await send(me, friend)
    stranger = await send(me, server.member("stranger"))
    assert "not taking recommendations" in stranger
    card = await friend.press(await friend.run("privacy"), "Recommendations")
    card = await friend.choose(card, "me")
    assert "Queen" not in card
    assert (await send(me, friend, "Nas")).text == stranger.text
    card = await friend.press(card, "Unmute 1 sender")
    card = await friend.press(card, "Turn recommendations off")
    assert (await send(me, friend, "Nas")).text == stranger.text
    await friend.press(card, "Turn recommendations on")
    assert "It is in" in await send(me, friend, "Nas")


async def test_limits_hold_even_if_each_is_taken_back(stage, me, friend):
    assert "That is you" in await send(me, me)
    assert "holds up to 300" in await send(me, friend, note="x" * 301)
    await send(me, friend, "Nas")
    assert "already recommended" in await send(me, friend, "Nas")
    for name in ROCK[:4]:
        await me.press(await send(me, friend, name), "Take it back")
    assert "5 recommendations in a week" in await send(me, friend, "Drake")
    assert "Queen" not in await friend.run("queue")
    stage.skipped += 8 * 86_400
    assert "It is in" in await send(me, friend, "Drake")


async def test_a_block_stops_new_ones_and_hides_the_old(me, mod, friend):
    await send(me, friend)
    await mod.run("mod block", member=me.actor)
    assert "blocked you" in await send(me, friend, "Nas")
    assert "not taking" in await send(me.in_dm, friend.in_dm, "Nas")
    queue = await friend.run("queue")
    assert "Queen" not in queue
    assert "recommended something" not in queue


@pytest.mark.parametrize("hidden_here", [True, False])
async def test_from_a_dm_it_goes_through_any_shared_server(stage, me, mod, friend, hidden_here):
    elsewhere = stage.server("Elsewhere")
    other_mod = elsewhere.member("other mod", moderator=True)
    for person in (me, elsewhere.member(me), elsewhere.member(friend)):
        await person.run("help")
    await (mod if hidden_here else other_mod).run("mod hide", name="Queen")
    assert "It is in" in await send(me.in_dm, friend.in_dm)
    assert "Queen" in await friend.in_dm.run("queue")


@pytest.mark.parametrize("sender_leaves", [True, False])
async def test_it_goes_when_either_is_erased(stage, me, friend, sender_leaves):
    await send(me, friend)
    leaver = me if sender_leaves else friend
    await leaver.press(await leaver.run("forget"), "Erase everything")
    assert stage.db.value("SELECT count(*) FROM recommendations") == 0
