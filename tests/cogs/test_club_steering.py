import json

import pytest

from cogs.post import KEYCAPS
from engine.service.clubs import nominations
from tests.cogs.stage import Person

ABBEY = {"name": "The Beatles", "album": "Abbey Road"}
NEVERMIND = {"name": "Nirvana", "album": "Nevermind"}
ILLMATIC = {"name": "Nas", "album": "Illmatic"}


@pytest.fixture
def ann(server):
    return server.member("ann")


@pytest.fixture
def bob(server):
    return server.member("bob")


@pytest.fixture
async def club(mod):
    """One that has yet to meet."""
    await mod.run("mod club", day="Monday")


async def meet(stage):
    stage.skipped += stage.db.value("SELECT due_at FROM clubs") - stage.ringo.state.now()
    await stage.pass_time()


async def test_the_vote_decides_and_each_member_has_one(stage, server, club, me, ann, bob):
    await ann.has_rated({tuple(NEVERMIND.values()): 6.5})
    await ann.run("club", **NEVERMIND)
    form = await bob.press(await bob.run("club"), "Nominate")
    assert "You have nominated Nas – Illmatic" in await bob.fill(form, **ILLMATIC)
    card = await me.run("club")
    assert "ann · 0 votes" in card
    assert "6.5" not in card
    card = await me.press(await me.press(card, "Vote: Nevermind"), "Vote: Illmatic")
    assert "bob · 1 vote · your vote" in card
    assert "ann · 0 votes" in card
    taken_back = await ann.press(
        await ann.press(await ann.run("club"), "Vote: Nevermind"), "Vote: Nevermind"
    )
    assert "ann · 0 votes" in taken_back
    await stage.restart()
    await meet(stage)
    pick = server.posts[-1]
    assert "Illmatic" in pick.title
    assert "Nominated by bob, with 1 vote." in pick
    assert "spotify.com" in pick.buttons
    assert "already had" in await me.run("club", **ILLMATIC)
    await meet(stage)
    assert "Nevermind" in server.posts[-1].title
    await meet(stage)
    assert "as there were no nominations" in server.posts[-1]


async def test_one_ballot_is_posted_before_the_vote_closes(stage, server, mod, me, ann, bob):
    await mod.run("mod club", domain="films")
    await stage.pass_time()
    await mod.run("mod club", domain="music")
    await ann.run("club", **NEVERMIND)
    await bob.run("club", **ILLMATIC)
    await stage.pass_time(days=4)
    assert len(server.posts) == 1
    await stage.pass_time(days=2)
    await stage.restart()
    await stage.pass_time()
    _, ballot = server.posts
    receipt = await me.press(ballot, "Vote: Illmatic")
    assert receipt.ephemeral
    assert "your vote" not in server.posts[-1]
    await meet(stage)
    assert "picked or withdrawn" in await me.press(ballot, "Vote: Illmatic")


async def test_in_turns_whoever_has_waited_longest_picks(stage, server, mod, club, ann, bob):
    await mod.run("mod club", picker="turns")
    await ann.run("club", **NEVERMIND)
    await meet(stage)
    await ann.run("club", **ABBEY)
    assert "Vote: Illmatic" not in (await bob.run("club", **ILLMATIC)).buttons
    await meet(stage)
    assert "It is bob's turn." in server.posts[-1]
    await meet(stage)
    assert "It is ann's turn." in server.posts[-1]


async def test_what_cannot_be_nominated_is_refused_with_the_reason(
    mod, club, me, ann, bob, monkeypatch
):
    monkeypatch.setattr(nominations, "MOST_NOMINATIONS", 2)
    assert "have nominated" in await ann.choose(await ann.run("club", name="Nas"), "Nas – Illmatic")
    assert "nominated already" in await bob.run("club", **ILLMATIC)
    assert "artist's name" in await bob.run("club", album="Nevermind")
    await bob.run("club", **NEVERMIND)
    assert "holds 2 nominations" in await me.run("club", **ABBEY)
    card = await bob.run("club", **ABBEY)
    assert "in place of Nirvana" in card
    assert "Abbey Road" not in await bob.press(card, "Withdraw mine")
    await mod.run("mod club", picker="ringo")
    assert "Ringo picks for this club" in await me.run("club", **ABBEY)
    assert "in a server" in await me.in_dm.run("club")


@pytest.mark.parametrize("how", ["blocked", "hidden", "erased", "left"])
async def test_a_nomination_goes_with_its_member_or_entry(stage, server, mod, club, ann, bob, how):
    await ann.run("club", **NEVERMIND)
    await bob.run("club", **ILLMATIC)
    if how == "blocked":
        await mod.run("mod block", member=ann.actor)
    elif how == "hidden":
        await mod.run("mod hide", name="Nirvana")
    elif how == "erased":
        await ann.press(await ann.run("forget"), "Erase everything")
    else:
        server.guild.remove_member(ann.actor)
        await stage.restart()
    await meet(stage)
    assert "Illmatic" in server.posts[-1].title


async def test_mod_club_shows_or_changes_a_club_and_never_ends_its_week(stage, server, mod):
    await mod.run("mod club", domain="films")
    await stage.pass_time()
    due = stage.db.value("SELECT due_at FROM clubs")
    shown = await mod.run("mod club")
    assert "The next film" in shown
    assert "take turns" in await mod.press(shown, "Take turns")
    assert stage.db.value("SELECT due_at FROM clubs") == due
    for day in ("Monday", "Wednesday", "Friday", "Sunday"):
        await mod.run("mod club", day=day, hour=3)
        assert (
            3 < (stage.db.value("SELECT due_at FROM clubs") - stage.ringo.state.now()) / 86_400 < 11
        )
    await stage.pass_time(days=3)
    assert len(server.posts) == 1


async def test_each_pick_has_a_thread_where_ringo_may_open_one(stage, server, mod, me):
    await mod.run("mod club")
    await stage.pass_time()
    [thread] = stage.bot.get_guild(server.guild.id).threads
    assert thread.name == server.posts[0].title
    assert f"/{server.guild.id}/{thread.id})" in await me.run("club")

    await server.deny("create_public_threads")
    await meet(stage)
    assert len(server.posts) == 3
    assert len(stage.bot.get_guild(server.guild.id).threads) == 1
    assert "Create Public Threads" not in await me.run("help")
    assert "Create Public Threads" in await mod.run("help")
    assert "Create Public Threads" in await mod.run("mod club")


async def test_a_verdict_names_only_the_open_and_reactions_give_no_cover(
    stage, server, mod, ann, bob
):
    await ann.opens()
    await mod.run("mod club")
    await stage.pass_time()
    [card] = server.posts
    for number in range(3):
        await server.member(f"loud-{number}").actor.react(card.message, KEYCAPS[4])
    await ann.press(card, "5")
    await bob.press(card, "1")
    await bob.fill(await bob.press(card, "Write a review"), text="Hm.", signed=True)
    await meet(stage)
    verdict = server.posts[1]
    assert "Average **5.0** from 4 ratings" in verdict
    assert "Who rated it\n**5** ann\nReview by bob\n> Hm." in verdict


async def test_a_past_verdict_follows_erasures(stage, server, mod, club, me, ann):
    await ann.run("club", **NEVERMIND)
    await meet(stage)
    for fan in (ann, *(server.member(f"fan-{n}") for n in range(3))):
        await fan.press(server.posts[0], "6")
    assert "Past verdicts" not in (await me.run("club")).buttons
    await meet(stage)
    await mod.run("mod club", stop=True)
    history = await me.press(await me.run("club"), "Past verdicts")
    assert "Average **6.0** from 4 ratings" in history
    assert "Nominated by ann" in history
    assert json.loads(await stage.ringo.exports.record(await ann.viewer()))["club_weeks"]

    await ann.press(await ann.run("forget"), "Erase everything")
    verdict = await me.choose(history, "Nirvana")
    assert "Too few of you" in verdict
    assert "Nominated" not in verdict
    assert "Too few ratings" in await me.press(verdict, "Back")


async def test_a_club_is_found_from_other_channels_but_not_other_servers(stage, server, club, me):
    elsewhere = server.guild.create_text_channel("elsewhere")
    assert "It meets in" in await Person(stage, me.actor, elsewhere).run("club")
    assert "No club meets" in await stage.server("Other").member(me).run("club")
