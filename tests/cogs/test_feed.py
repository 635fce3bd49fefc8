import json
from dataclasses import replace

import pytest

from engine.errors import RingoError
from engine.store.maintenance.backups import copy_database
from engine.store.maintenance.restore import restore
from tests.cogs.conftest import RAP, ROCK
from tests.cogs.test_import import OWN, bring

HOUR = 3_600


@pytest.fixture
async def ann(server, mod):
    """An open member of a server with a feed."""
    ann = server.member("ann")
    await ann.opens()
    await ann.has_rated({"Nas": 7})
    await mod.run("mod feed")
    return ann


async def review(member, name, text, *, signed=True):
    viewer, item = await member.viewer(), await member.item(name)
    await member.stage.ringo.reviews.write(viewer, item, text, signed)


async def test_it_gathers_what_open_members_feel_strongly_about(stage, server, ann, me):
    await ann.has_rated({"Queen": 7, "Drake": 1, "The Who": 5, "Nirvana": 6})
    await review(ann, "Nirvana", "@everyone **loud**")
    await review(ann, "The Who", "Nobody knows who wrote this.", signed=False)
    await bring(ann, OWN + "music,Eminem,,7\n")
    await me.has_rated({"OutKast": 7})
    await review(me, "OutKast", "A private member's words.")
    await stage.pass_time(seconds=300)
    assert not server.posts
    await stage.pass_time(seconds=HOUR)
    [post] = server.posts
    assert "**ann** rated\n**7** Queen\n**1** Drake" in post
    assert "ann on Nirvana · 6\n> @\u200beveryone \\*\\*loud\\*\\*" in post
    assert sorted(post.options) == ["Drake", "Nirvana", "Queen"]


async def test_a_burst_is_one_short_post_and_nothing_is_said_twice(stage, server, ann):
    await ann.has_rated(dict.fromkeys(ROCK, 7))
    await review(ann, RAP[0], "Frist.")
    await stage.pass_time(seconds=HOUR)
    assert len(server.posts[0].options) == 4
    assert "And 4 more." in server.posts[0]
    await ann.has_rated({server.posts[0].options[-1]: 6.9})
    await review(ann, RAP[0], "First.")
    await stage.restart()
    await stage.pass_time(seconds=2 * HOUR)
    assert len(server.posts) == 1
    assert (
        len(json.loads(await stage.ringo.exports.record(await ann.viewer()))["feed_mentions"]) == 4
    )


async def test_a_review_corrected_while_it_waits_is_posted_as_corrected(stage, server, ann):
    await review(ann, "Queen", "Frist.")
    stage.skipped += HOUR
    await review(ann, "Queen", "First.")
    await stage.pass_time()
    await stage.pass_time(seconds=HOUR)
    assert ["First." in post for post in server.posts] == [True]


@pytest.mark.parametrize("how", ["undone", "unsigned", "hidden", "blocked", "private", "erased"])
async def test_nothing_is_posted_that_was_taken_back_first(stage, server, ann, mod, how):
    await review(ann, "Queen", "Regal.")
    viewer = await ann.viewer()
    if how == "undone":
        await ann.has_rated({"Drake": 7})
        for version in stage.db.column("SELECT id FROM history"):
            await stage.ringo.history.undo(viewer, version)
    elif how == "unsigned":
        await review(ann, "Queen", "Regal.", signed=False)
    elif how == "hidden":
        moderator = replace(await mod.viewer(), moderator=True)
        await stage.ringo.moderation.hide_review(
            moderator, stage.db.value("SELECT id FROM reviews")
        )
    elif how == "blocked":
        await mod.run("mod block", member=ann.actor)
    elif how == "private":
        await stage.ringo.members.set_open(viewer, False)
    else:
        await stage.ringo.erasure.forget(viewer)
    await stage.pass_time(seconds=HOUR)
    await stage.pass_time(days=7)
    assert not [post for post in server.posts if "Regal" in post or "Drake" in post]


async def test_going_private_while_discord_is_asked_is_in_time(stage, ann):
    await ann.has_rated({"Queen": 7})
    viewer, feeds, music = await ann.viewer(), stage.ringo.feeds, stage.ringo.domains["music"]
    stage.skipped += HOUR

    async def silent(server, account):
        raise RingoError("No answer.")

    async def slow(server, account):
        await stage.ringo.members.set_open(viewer, False)
        return "ann"

    [feed] = await feeds.due()
    assert not await feeds.claim(feed, music, silent)
    assert stage.db.value("SELECT seen FROM feeds") == feed.seen, "silence loses nothing"
    assert not await feeds.claim(feed, music, slow)


async def test_a_refused_post_is_tried_again_and_the_moderator_told(stage, server, ann, mod):
    await ann.has_rated({"Queen": 7})
    await server.deny("send_messages")
    await stage.pass_time(seconds=HOUR)
    assert "has stopped until Ringo has Send Messages" in await mod.run("help")
    await server.deny()
    await stage.pass_time(seconds=HOUR)
    assert ["Queen" in post for post in server.posts] == [True]


async def test_the_recap_comes_once_and_counts_only_the_open(stage, server, ann, me):
    bob = server.member("bob")
    await bob.opens()
    await ann.has_rated({"Queen": 6, "Drake": 5})
    await bob.has_rated({"Queen": 6, "Drake": 2})
    await me.has_rated({"Queen": 6, "Eminem": 7})
    await review(bob, "Drake", "Unsigned.", signed=False)
    await stage.pass_time(days=7)
    await stage.restart()
    await stage.pass_time(seconds=2 * HOUR)
    [recap] = server.posts
    assert "2 open members gave 5 ratings." in recap
    assert "Queen: **6** bob · **6** ann" in recap
    assert "Most divisive\n- Drake: **5** ann · **2** bob" in recap
    await stage.pass_time(days=7)
    assert len(server.posts) == 1, "a quiet week has none"


@pytest.mark.parametrize("domain", ["music", "films"])
async def test_it_covers_what_its_channel_rates(stage, server, ann, mod, domain):
    await mod.run("mod channel", domain=domain)
    assert f"It covers {domain}" in await mod.run("mod feed")
    await ann.has_rated({"Casablanca": 10}, "films")
    await ann.has_rated({"Queen": 7})
    await stage.pass_time(seconds=HOUR)
    await stage.pass_time(days=7)
    named = [[name in post for name in ("Queen", "Casablanca")] for post in server.posts]
    assert named == [[domain == "music", domain == "films"]] * 2


@pytest.mark.parametrize(("loved", "named"), [(ROCK[:1], 4), (ROCK[:5], 3)])
async def test_the_recap_names_fewer_members_rather_than_cut_a_name(
    stage, server, mod, loved, named
):
    await mod.run("mod feed")
    for number in range(4):
        fan = server.member(f"the_fan_with_a_very_long_name_{number}")
        await fan.opens()
        await fan.has_rated(dict.fromkeys(loved, 6.1))
    await stage.pass_time(days=7)
    [recap] = server.posts
    assert "…" not in recap
    assert recap.text.count("long") == named * len(loved)


async def test_it_keeps_quiet_about_the_clubs_pick(stage, server, ann, mod):
    await mod.run("mod club")
    await stage.pass_time()
    await ann.press(server.posts[0], "7")
    await stage.pass_time(seconds=HOUR)
    assert len(server.posts) == 1


async def test_it_resumes_after_the_clock_was_a_year_ahead(stage, server, ann):
    await stage.pass_time(days=365)
    await stage.pass_time(days=-365)
    await ann.has_rated({"Queen": 7})
    await stage.pass_time(seconds=HOUR)
    await stage.pass_time(days=7)
    assert [post.title for post in server.posts] == [
        "Lately in this server",
        "The week in this server",
    ]


async def test_only_a_moderator_starts_or_stops_it(stage, server, ann, mod):
    with pytest.raises(RingoError, match="moderators"):
        await stage.ringo.feeds.stop(await ann.viewer())
    await ann.has_rated({"Queen": 7})
    await mod.press(await mod.run("mod feed"), "Stop the feed")
    await stage.pass_time(seconds=HOUR)
    assert not server.posts
    assert "has no feed" in await mod.run("mod feed", stop=True)


async def test_restoring_a_backup_repeats_nothing(stage, server, ann, tmp_path):
    await ann.has_rated({"Queen": 7})
    database, backup = stage.ringo.state.db.path, tmp_path / "backup.db"
    copy_database(database, backup)
    await stage.pass_time(seconds=HOUR)
    await stage.stop()
    restore(database, backup, stage.ringo.state.now())
    await stage.restart()
    await stage.pass_time(seconds=2 * HOUR)
    assert len(server.posts) == 1


async def test_a_deleted_channel_ends_its_feed_and_its_club(stage, server, ann, mod):
    await mod.run("mod club", day="Monday")
    await ann.has_rated({"Queen": 7})
    await stage.bot.get_channel(server.channel.id).delete()
    await stage.pass_time(days=8)
    assert [stage.db.value(f"SELECT count(*) FROM {t}") for t in ("feeds", "clubs")] == [0, 0]
