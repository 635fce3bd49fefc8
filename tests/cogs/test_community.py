"""The queue, neighbours, profiles and picks for a group."""

import csv
import io
import zipfile
from collections import Counter

from engine.files.panel import read_panel
from engine.scale import Scale
from tests.cogs.conftest import RAP, ROCK
from tests.cogs.test_advice import RAP_FAN, ROCK_FAN


async def test_the_queue_is_ordered_by_prediction_and_rating_takes_an_item_off(me, camps):
    await me.has_rated(ROCK_FAN)
    for name in (RAP[-1], ROCK[-1], "Björk"):
        card = await me.press(await me.run("rate", name=name), "Must hear")
    assert "You marked it: must hear" in card
    await me.press(card, "Must hear")
    assert (await me.run("queue")).options == [ROCK[-1], RAP[-1]]
    await me.run("rate", name=ROCK[-1], score="6")
    assert (await me.run("queue")).options == [RAP[-1]]


async def test_dont_know_is_still_suggested(me, camps):
    await me.has_rated(ROCK_FAN)
    await me.press(await me.run("rate", name=ROCK[-1]), "Don't know")
    assert ROCK[-1] in (await me.run("suggest")).options


async def test_only_open_neighbours_are_listed(me, camps):
    await me.has_rated(ROCK_FAN)
    assert (await me.run("neighbors")).title == "No neighbours to show yet"
    friend = camps["rock"][0]
    privacy = await friend.run("privacy")
    assert "If you become open" in privacy
    await friend.press(privacy, "Be open here")
    card = await me.run("neighbors")
    assert [field.name for field in card.embed.fields] == ["1. rock-fan-0"]
    assert "You both love" in card
    assert "Correlation **0.9" in await me.right_click("Compare taste", friend.actor)


async def test_comparing_reveals_neither_a_private_member_nor_whether_they_use_ringo(
    server, me, camps
):
    await me.run("help")
    private = await me.right_click("Compare taste", camps["rock"][0].actor)
    stranger = await me.right_click("Compare taste", server.member("stranger").actor)
    assert private.text == stranger.text
    assert "not chosen to be open" in private


async def test_someone_who_left_while_the_bot_was_down_is_neither_named_nor_quoted(
    stage, server, me, camps
):
    await me.has_rated(ROCK_FAN)
    leaver = camps["rock"][0]
    await leaver.press(await leaver.run("privacy"), "Be open here")
    await leaver.run("rate", name=ROCK[-1], review="Parting words.")
    await leaver.run("add", name="Zzyzx Quartet")
    assert "rock-fan-0" in await me.run("neighbors")
    await stage.stop()
    server.guild.remove_member(leaver.actor)
    await stage.restart()
    assert "does not know" in await me.run("rate", name="Zzyzx Quartet")
    assert "rock-fan-0" not in await me.run("neighbors")
    assert "Parting words" not in await me.run("predict", name=ROCK[-1])


async def test_nobody_is_named_while_discord_cannot_confirm_it(stage, me, camps):
    await me.has_rated(ROCK_FAN)
    friend = camps["rock"][0]
    await friend.press(await friend.run("privacy"), "Be open here")
    stage.env.inject_error("GET", "/guilds/*/members/*", status=500)
    assert "rock-fan-0" not in await me.run("neighbors")
    await stage.pass_time()
    assert "rock-fan-0" in await me.run("neighbors")


async def test_a_lone_private_neighbours_score_cannot_be_read_off(stage, server, me):
    await server.member("hidden").has_rated(ROCK_FAN | {"Björk": 6.3})
    await me.has_rated(ROCK_FAN)
    await stage.refit()
    for command in ("predict", "dossier", "rate"):
        card = await me.run(command, name="Björk")
        assert "hidden" not in card
        assert "**6.3**" not in card
        assert not card.message.attachments
    assert "Björk" not in await me.run("charts")
    assert "Björk" not in await me.run("neighbors")


async def test_a_profile_has_a_picture_and_says_how_well_ringo_predicts(camps):
    card = await camps["rock"][0].run("profile")
    assert "14 ratings" in card
    assert "Very well. The correlation" in card
    [picture] = card.message.attachments
    assert "hip hop 1." in picture.description
    assert "14 ratings" in await camps["rock"][0].press(card, "My ratings")


async def test_a_group_joins_by_button_and_nothing_wins_that_one_would_hate(
    stage, server, me, camps
):
    for fan in [*camps["rock"], *camps["rap"]]:
        await fan.has_rated({"Stevie Wonder": 6})
    await stage.refit()
    friends = [server.member(f"friend-{n}") for n in range(3)]
    for member, taste in zip([me, *friends], (ROCK_FAN, ROCK_FAN, ROCK_FAN, RAP_FAN), strict=True):
        await member.has_rated(taste)
    await me.run("together")
    assert "once two people are in" in server.posts[-1]
    for friend in friends[:2]:
        await friend.press(server.posts[-1], "I'm in")
    assert ROCK[-1] in server.posts[-1].options
    await stage.restart()
    await friends[2].press(server.posts[-1], "I'm in")
    [card] = server.posts
    assert "In: 4 of" in card
    assert "friend-0, friend-1, friend-2" in card
    assert card.options[0] == "Stevie Wonder"
    assert not set(card.options) & {*ROCK, *RAP}
    assert "**" not in card.embed.description
    await friends[2].press(card, "I'm out")
    assert ROCK[-1] in server.posts[-1].options


async def test_one_members_not_interested_is_a_veto(server, me):
    friend = server.member("friend")
    await me.run("together")
    await friend.press(server.posts[-1], "I'm in")
    first = server.posts[-1].options[0]
    await friend.press(await friend.choose(server.posts[-1], first), "Not interested")
    [card] = server.posts
    assert first not in card.options
    assert len(card.options) == 8
    assert "In: 2 of" in card
    await friend.press(card, "I'm in")
    assert first not in server.posts[-1].options


async def test_a_gathering_holds_twenty_five(server, me):
    await me.run("together")
    for number in range(24):
        await server.member(f"guest-{number}").press(server.posts[-1], "I'm in")
    refusal = await server.member("late").press(server.posts[-1], "I'm in")
    assert (refusal.ephemeral, "is full" in refusal) == (True, True)
    assert "In: 25 of" in server.posts[-1]


async def test_a_film_night_for_three_on_real_ratings(stage, server, shared, tmp_path):
    """Three MovieLens users join with their own ratings; everyone else is an outsider."""
    with zipfile.ZipFile(shared / "data/ml-latest-small/ml-latest-small.zip") as archive:
        movies, ratings = (
            list(csv.reader(io.StringIO(archive.read(f"ml-latest-small/{name}.csv").decode())))[1:]
            for name in ("movies", "ratings")
        )
    titles = {number: f"{title.strip()} #{number}" for number, title, _ in movies}
    friends = {user: server.member(f"friend-{user}") for user in ("15", "17", "21")}
    with (tmp_path / "others.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(user, titles[m], score) for user, m, score, _ in ratings if user not in friends]
        csv.writer(file).writerows([("user", "item", "rating"), *rows])
    films, stars = stage.ringo.domains["films"], Scale(0.5, 5)
    await stage.ringo.panels.load(
        read_panel(tmp_path / "others.csv", stars), stars, films, "others"
    )
    known = {title for _, title, _ in rows}
    seen = Counter()
    for user, friend in friends.items():
        own = {
            titles[m]: 2 * float(s) for u, m, s, _ in ratings if u == user and titles[m] in known
        }
        await friend.has_rated(own, "films")
        seen.update(own.keys())
    await stage.refit("films")

    host, *guests = friends.values()
    await host.run("together", domain="films")
    for guest in guests:
        await guest.press(server.posts[-1], "I'm in")
    picks = server.posts[-1].options
    assert len(picks) == 8
    assert all(seen[pick] < 2 for pick in picks)
    for friend in friends.values():
        items = [(await friend.item(pick, "films")).id for pick in picks]
        forecasts = await stage.ringo.advice.forecast(await friend.viewer(), "films", items)
        assert min(forecast.score for forecast in forecasts) > films.scale.midpoint


async def test_a_gathering_that_could_not_work_is_refused(stage, server, me):
    assert "have no albums" in await me.run("together", kind="albums", domain="films")
    assert "Nobody else can join" in await me.in_dm.run("together")
    assert not server.posts
    await me.run("together")
    stage.skipped += 31 * 86_400
    assert "has ended" in await me.press(server.posts[-1], "I'm in")
