"""What stays within a server, and what is left after /forget."""

import pytest

from cogs.post import KEYCAPS
from tests.cogs.conftest import ROCK
from tests.cogs.test_advice import ROCK_FAN

WORDS, BAND = "Words meant for friends", "Zzyzx Quartet"


@pytest.fixture
async def author(stage, camps):
    """An open member who has added a band that their camp loves, and signed a review."""
    author = camps["rock"][0]
    await author.run("add", name=BAND)
    for fan in camps["rock"]:
        await fan.has_rated({BAND: 7})
    await author.fill(await author.run("review", name=ROCK[-1]), text=WORDS, signed=True)
    await author.press(await author.run("privacy"), "Be open here")
    await stage.refit()
    return author


async def everything_shown_to(member):
    cards = [
        await member.run(c) for c in ("suggest", "avoid", "charts", "neighbors", "rate", "profile")
    ]
    cards += [await member.run(c, name=ROCK[-1]) for c in ("predict", "dossier", "rate")]
    cards.append(await member.run("rate", name="Zzyzx"))
    completions = await member.complete("rate", "name", "zz")
    return " ".join([*map(repr, cards), str(completions)])


async def test_names_and_words_stay_home_while_ratings_inform_everyone(stage, me, author):
    far = stage.server("Elsewhere").member("far")
    for member in (me, far):
        await member.has_rated(ROCK_FAN)
    near = await everything_shown_to(me.in_dm)
    assert all(secret in near for secret in (WORDS, BAND, "rock-fan-0"))
    for viewer in (far, far.in_dm):
        seen = await everything_shown_to(viewer)
        assert not any(secret in seen for secret in (WORDS, BAND, "rock-fan"))
    assert set((await far.run("suggest")).options[:3]) == set(ROCK[4:])
    band = await author.item(BAND)
    assert "not available here" in await far.run("rate", name=f"id:{band.id}")


async def test_a_shared_card_is_built_afresh_for_that_channel(stage, me, author):
    elsewhere = stage.server("Elsewhere")
    await me.has_rated(ROCK_FAN)
    there = elsewhere.member(me)
    private = await there.run("suggest")
    assert WORDS in private
    assert BAND in private
    await there.press(private, "Share here")
    assert not any(secret in elsewhere.posts[-1] for secret in (WORDS, BAND))
    assert "not available here" in await there.press(
        await there.run("dossier", name=BAND), "Share here"
    )
    assert "does not know" in await there.run("post", name=BAND)
    assert len(elsewhere.posts) == 1


async def test_rating_an_added_item_does_not_carry_it_to_your_other_servers(stage, author, camps):
    elsewhere = stage.server("Elsewhere")
    await elsewhere.member(camps["rock"][1]).run("rate", name=BAND, score="7")
    assert "does not know" in await elsewhere.member("far").run("rate", name=BAND)


async def test_two_servers_that_add_the_same_name_share_its_ratings(stage, author):
    far = stage.server("Elsewhere").member("far")
    await far.run("add", name=BAND.lower())
    assert (await far.item(BAND)).id == (await author.item(BAND)).id
    # The batch of four private scores, and their own.
    assert "from 5 ratings" in await far.run("rate", name=BAND, score="7")


async def test_forgetting_asks_first(me):
    await me.has_rated({"Queen": 7})
    await me.press(await me.run("forget"), "Keep my data")
    assert await me.score("Queen") == 7


async def test_nothing_is_left_of_someone_who_is_forgotten(stage, server, me, author, camps):
    await me.has_rated(ROCK_FAN)
    stage.operators.add(me.id)
    await author.run("add", name="Qwxyz Private Band")
    await author.run("rate", name="Oasis", score="7", review="Merged away somewhere")
    await me.in_dm.run("mod merge", name="Oasis", into="Blur")
    await author.run("feedback", text="A complaint of mine")
    await author.run("subscribe")
    await author.run("together")
    await author.run("post", name="U2")
    await author.actor.react(server.posts[-1].message, KEYCAPS[6])
    await author.run("suggest", dm=True)
    for fan in [*camps["rock"], *camps["rap"]]:
        await fan.opens()
    assert "from 10 ratings" in await me.run("dossier", name=ROCK[-1])
    member = stage.ringo.members.known(author.id).id

    assert "Erased" in await author.press(await author.run("forget"), "Erase everything")

    assert "from 9 ratings" in await me.run("dossier", name=ROCK[-1])
    assert len((await me.run("neighbors")).embed.fields) == 4
    seen = await everything_shown_to(me)
    assert not any(secret in seen for secret in (WORDS, "rock-fan-0", "Qwxyz"))
    assert BAND in seen, "others have rated it"
    on_disk = b"".join(path.read_bytes() for path in stage.folder.rglob("*") if path.is_file())
    for trace in (WORDS, "Qwxyz", "Merged away", "A complaint", str(author.id)):
        assert trace.encode() not in on_disk
    for number in (author.id, author.user.dm_channel.id):
        assert number.to_bytes(8) not in on_disk
    db = stage.db
    for table in db.column("SELECT name FROM sqlite_master WHERE sql LIKE '% member INTEGER%'"):
        assert not db.row(f"SELECT 1 FROM {table} WHERE member = ?", member), table

    dms = len(author.dms)
    await stage.pass_time(days=8)
    assert len(author.dms) == dms
    assert "15 ratings" in await camps["rock"][1].run("profile")


async def test_the_model_is_refitted_without_someone_who_is_forgotten(stage, me, camps):
    await me.has_rated(ROCK_FAN)
    await stage.refit()
    leaver = camps["rock"][0]
    await leaver.press(await leaver.run("forget"), "Erase everything")
    await stage.pass_time(seconds=60)
    await me.run("help")
    after = await me.run("predict", name=ROCK[-1])
    await stage.restart()
    assert after.text == (await me.run("predict", name=ROCK[-1])).text


async def test_removing_the_bot_from_a_server_ends_what_that_server_shared(
    stage, server, me, author
):
    await me.has_rated(ROCK_FAN)
    assert WORDS in await me.in_dm.run("predict", name=ROCK[-1])
    await server.remove_bot()
    await stage.pass_time()
    assert WORDS not in await me.in_dm.run("predict", name=ROCK[-1])
    assert await me.in_dm.score(ROCK[0]) == 7


async def test_an_answer_that_waits_behind_a_button_does_not_outlive_its_reviews(
    stage, server, me, author
):
    me.close_dms()
    await me.actor.send(server.channel, f'{stage.bot.user.mention} ? "{ROCK[-1]}"')
    assert WORDS in await me.press(server.posts[-1], "Show me")
    await author.press(await author.run("forget"), "Erase everything")
    assert WORDS not in await me.press(server.posts[-1], "Show me")


async def test_forgetting_who_added_a_duplicate_leaves_its_merge_undoable(stage, me, author):
    stage.operators.add(me.id)
    await me.has_rated({BAND: 2, "Blur": 6})
    merged = await me.in_dm.run("mod merge", name=BAND, into="Blur")
    await author.press(await author.run("forget"), "Erase everything")
    await me.in_dm.press(merged, "Undo")
    assert (await me.score(BAND), await me.score("Blur")) == (2, 6)


async def test_an_only_neighbours_unsigned_review_is_not_pointed_out(server, me):
    friend = server.member("friend")
    for member in (me, friend):
        await member.has_rated(ROCK_FAN)
    await friend.run("rate", name="Björk", review=WORDS)
    assert f"Review by a member\n> {WORDS}" in await me.run("predict", name="Björk")


async def test_autocomplete_stops_sharing_with_someone_who_left(stage, server, me, author):
    assert await me.complete("rate", "name", "zzyzx q")
    server.guild.remove_member(me.actor)
    assert not await me.in_dm.complete("rate", "name", "zzyzx q")


async def test_a_report_does_not_carry_a_name_into_another_server(stage, me, author):
    elsewhere = stage.server("Elsewhere")
    await me.run("help")
    await elsewhere.member(me).run("feedback", text="Misspelt.", name=BAND)
    assert "Nothing is waiting" in await elsewhere.member("mod", moderator=True).run("mod queue")


async def test_a_card_posted_in_a_dm_goes_with_its_member(stage, me):
    await me.in_dm.run("post", name="Queen")
    await me.press(await me.run("forget"), "Erase everything")
    assert not await stage.ringo.posts.recent()
