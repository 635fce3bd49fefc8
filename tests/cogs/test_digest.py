import pytest

from cogs.ui import render
from tests.cogs.conftest import RAP, ROCK
from tests.cogs.test_advice import RAP_FAN, ROCK_FAN


def picks(digest):
    return [
        field.name.split(". ", 1)[1] for field in digest.embed.fields if field.name[0].isdigit()
    ]


async def subscribe(member, **options):
    await member.has_rated(ROCK_FAN)
    await member.run("subscribe", **options)


async def test_nobody_gets_a_digest_unasked(stage, me):
    await me.run("join")
    await stage.pass_time(days=8)
    assert not me.dms


async def test_digests_differ_by_taste_and_never_repeat(stage, server, me, camps):
    other = server.member("other")
    await camps["rock"][0].run("rate", name=ROCK[-1], review="Turn it up.")
    for member, taste in ((me, ROCK_FAN), (other, RAP_FAN)):
        await member.has_rated(taste)
        await member.run("subscribe")
    await stage.pass_time()
    await stage.pass_time(days=7)
    first, second = map(picks, me.dms)
    assert set(first[:3]) == set(ROCK[4:])
    assert set(picks(other.dms[0])[:3]) == set(RAP[4:])
    assert len({*first, *second}) == 16
    assert not {*first, *second} & set(ROCK_FAN)
    assert "Turn it up." in me.dms[0]
    assert "Know these?" in me.dms[0]
    assert "Already suggested" in await me.run("rate", name=first[0])


@pytest.mark.parametrize(("every", "days"), [("weekly", 7), ("fortnightly", 14), ("monthly", 30)])
async def test_it_comes_as_often_as_was_asked(stage, me, every, days):
    await subscribe(me, every=every)
    await stage.pass_time()
    await subscribe(me, every=every)
    await stage.pass_time(days=days - 1)
    assert len(me.dms) == 1
    await stage.pass_time(days=1)
    assert len(me.dms) == 2


async def test_a_restart_repeats_nothing_and_downtime_piles_nothing_up(stage, me):
    await subscribe(me)
    await stage.pass_time()
    await stage.restart()
    await stage.pass_time()
    assert len(me.dms) == 1
    stage.skipped += 30 * 86_400
    await stage.restart()
    await stage.pass_time()
    await stage.pass_time(days=1)
    assert len(me.dms) == 2


@pytest.mark.parametrize("code", [50007, 50278])
async def test_a_closed_dm_pauses_that_member_alone_who_is_told_once(stage, server, code):
    first, closed, third = members = [server.member(name) for name in "abc"]
    for member in members:
        await subscribe(member)
    closed.close_dms(code)
    await stage.pass_time()
    await stage.restart()
    await stage.pass_time(days=7)
    assert (len(first.dms), len(closed.dms), len(third.dms)) == (2, 0, 2)
    path = f"/channels/{closed.user.dm_channel.id}/messages"
    assert sum(request.path == path for request in stage.env.http_requests) == 1
    assert "digest is paused" in await closed.run("help")
    assert "digest is paused" not in await closed.run("help")


async def test_a_passing_fault_delays_a_digest_without_losing_it(stage, me):
    await subscribe(me)
    stage.env.inject_error("POST", f"/channels/{me.user.dm_channel.id}/messages", status=500)
    await stage.pass_time()
    assert not me.dms
    await stage.pass_time(seconds=3600)
    assert picks(me.dms[0]) == (await me.run("suggest")).options


async def test_the_moderators_note_goes_out_once_to_their_own_members(stage, server, me):
    outsider = stage.server("Elsewhere").member("outsider")
    await server.member("mod", moderator=True).run("mod news", text="Listening party on Friday.")
    for member in (me, outsider):
        await subscribe(member)
    await stage.pass_time()
    await stage.pass_time(days=7)
    assert ["Listening party" in digest for digest in me.dms] == [True, False]
    assert "Listening party" not in outsider.dms[0]


async def test_the_digests_button_unsubscribes(stage, me):
    await me.press(await me.join(), "DM me picks weekly")
    await stage.pass_time()
    assert not me.dms, "a newcomer has an hour for the interview"
    await stage.pass_time(seconds=3600)
    await me.in_dm.press(me.dms[0], "Unsubscribe")
    before = len(me.dms)
    await stage.pass_time(days=7)
    assert len(me.dms) == before


async def test_unsubscribing_on_a_digest_ends_that_one_and_can_be_taken_back(stage, me):
    await subscribe(me)
    await me.run("subscribe", domain="films", every="monthly")
    await stage.pass_time(seconds=3600)

    def received():
        titles = [dm.title for dm in me.dms]
        return titles.count("Your music digest"), titles.count("Your films digest")

    [films] = [dm for dm in me.dms if "films" in dm.title]
    ended = await me.in_dm.press(films, "Unsubscribe")
    await stage.pass_time(days=7)
    assert received() == (2, 1)
    await me.in_dm.press(ended, "Subscribe again")
    await stage.pass_time(seconds=3600)
    _, resumed = received()
    await stage.pass_time(days=14)
    assert received() == (3, resumed)
    await stage.pass_time(days=16)
    assert received() == (4, resumed + 1)


async def test_digests_and_clubs_resume_after_the_clock_was_a_year_ahead(stage, server, me, mod):
    await subscribe(me)
    await mod.run("mod club")
    await stage.pass_time(days=365)
    await stage.pass_time(days=-365)
    digests, posts = len(me.dms), len(server.posts)
    await stage.pass_time(days=8)
    assert len(me.dms) == digests + 1
    assert len(server.posts) == posts + 2


async def test_being_asked_to_open_dms_more_slowly_is_no_error(stage, server, me):
    stage.env.inject_error("POST", "/users/@me/channels", status=400, code=40003, times=3)
    listed = await me.run("suggest", dm=True)
    assert "cannot DM you just now" in listed
    assert len(listed.options) == 8
    await me.actor.send(server.channel, f"{stage.bot.user.mention} ? Queen")
    assert (await me.press(server.posts[-1], "Show me")).title == "Queen"
    await subscribe(me)
    await stage.pass_time()
    assert not me.dms
    await stage.pass_time(seconds=3600)
    assert len(me.dms) == 1


async def test_it_tells_what_open_neighbours_have_loved_since_the_last(stage, me, camps):
    near, *private = camps["rock"]
    far = camps["rap"][0]
    for member in (near, far):
        await member.opens()
    await subscribe(me)
    await stage.pass_time(days=8)
    await near.has_rated({"Björk": 7, "Miles Davis": 4, next(iter(ROCK_FAN)): 7})
    await far.has_rated({"Madonna": 7})
    for member in private:
        await member.has_rated({"Prince": 7})
    await stage.pass_time(days=7)
    await stage.pass_time(days=7)
    told = [[f.value for f in dm.embed.fields if "neighbours" in f.name] for dm in me.dms]
    assert told == [[], ["- Björk: **7** rock-fan-0"], []]


async def test_the_picks_reviews_give_way_to_the_later_sections(stage, me, mod, camps, monkeypatch):
    monkeypatch.setattr(render, "EMBED_TOTAL", 2_300)
    for fan in camps["rock"][:2]:
        for name in ROCK[4:]:
            await stage.ringo.reviews.write(await fan.viewer(), await fan.item(name), "Loud. " * 40)
    await mod.run("mod news", text="Meet on Friday. " * 15 + "Bring records.")
    await subscribe(me)
    await stage.pass_time()
    assert "Bring records." in me.dms[0]
    assert 0 < me.dms[0].text.count("> Loud.") < 3
