"""Two weeks in a server of twelve, half of them open, with a restart in the middle."""

import json
from datetime import UTC, datetime, timedelta

import discord
import pytest

from cogs.post import KEYCAPS
from tests.cogs.conftest import RAP, ROCK
from tests.cogs.test_import import OWN, bring
from tests.engine.lookups.services import fresh

HOUR = 3_600
OPEN = ("Ada", "Bruno", "Chiara", "Dmitri", "Esme", "Farid")
PRIVATE = ("Ulla", "Viggo", "Wanda", "Xiomara", "Yusuf", "Zelda")
OK_COMPUTER = {"name": "Radiohead", "album": "OK Computer"}
ILLMATIC = {"name": "Nas", "album": "Illmatic"}


def titled(server, start):
    return [post for post in server.posts if post.title.startswith(start)]


async def days_pass(stage, days, listener):
    for _ in range(days):
        stage.skipped += 86_400
        # Fetched now, since SimCord's clock would race past the request's deadline.
        await stage.ringo.releases.since(
            await listener.viewer(), stage.ringo.domains["music"], None
        )
        await stage.pass_time()
    await stage.pass_time(seconds=HOUR)


@pytest.mark.slow
async def test_a_fortnight(stage, services, server):
    people = {name: server.member(name, moderator=name == "Ada") for name in (*OPEN, *PRIVATE)}
    ada, bruno, chiara, dmitri, esme, _, ulla, viggo, wanda, xiomara, yusuf, zelda = people.values()

    # The first day: everyone joins and rates. Every other member loves rock, and the rest rap.
    for place, (name, member) in enumerate(people.items()):
        joined = await member.join("Queen" if place % 2 == 0 else "Nas")
        await member.press(joined.question, "Be open here" if name in OPEN else "Stay private")
        loved, disliked = (ROCK, RAP) if place % 2 == 0 else (RAP, ROCK)
        await member.has_rated({artist: 7 - (place + n) % 3 // 2 for n, artist in enumerate(loved)})
        await member.has_rated({artist: 2 + (place + n) % 2 for n, artist in enumerate(disliked)})
    await stage.refit()
    await ada.run("mod feed")
    await ada.run("mod club")
    await stage.pass_time()
    [first_pick] = server.posts
    services.listeners["ulla-plays"] = [("Slowdive", None, 300)]
    assert "Slowdive · 300 plays" in await ulla.run("link", listenbrainz="ulla-plays")

    # They rate the pick, find each other, and paste a link.
    await ada.press(first_pick, "7")
    await bruno.actor.react(first_pick.message, KEYCAPS[2])
    for member in (viggo, wanda, xiomara, yusuf):
        await member.press(first_pick, "5")
    form = await wanda.press(first_pick, "Write a review")
    await wanda.fill(form, text="Nobody can tell who wrote this.")
    who = await ulla.run("who", name="Queen")
    assert all(name in who for name in OPEN)
    assert "you two agree on 14 of 14" in who
    assert "Chiara" in await ulla.run("dossier", name="Queen")
    assert "You and Ada" in await ulla.run("compare", member=ada.actor)
    assert "Bruno's taste" in await ulla.run("profile", member=bruno.actor)
    for command in ("compare", "profile", "ratings"):
        assert "Queen" not in await ada.run(command, member=ulla.actor)
    address = "https://radiohead.bandcamp.com/album/ok-computer"
    pasted = await server.guild.create_webhook(server.channel, "a friend").send(
        address, embeds=[discord.Embed(url=address, title="OK Computer, by Radiohead")]
    )
    card = await chiara.right_click("Rate this", pasted)
    card = await chiara.press(await chiara.press(card, card.buttons[0]), "7")
    form = await chiara.press(card, "Say why in one line")
    await chiara.fill(form, text="Still sounds like next year.", signed=True)
    await chiara.run("recommend", **OK_COMPUTER, to=zelda.actor, note="Start with Lucky")
    await bring(esme, OWN + "music,Madonna,,7\n")
    await days_pass(stage, 1, ulla)
    [news] = titled(server, "Lately")
    assert "Still sounds like next year." in news
    assert news.options == ["Radiohead – OK Computer (1997)"]

    # The digest, what is playing, and the vote.
    today = datetime.fromtimestamp(stage.ringo.state.now(), UTC).date()
    services.fresh.append(fresh("Queen", "From the Vault", today - timedelta(1)))
    await ulla.run("subscribe")
    await chiara.run("club", **OK_COMPUTER)
    await zelda.run("club", **ILLMATIC)
    services.playing["ulla-plays"] = ("Alison", "Slowdive", "")
    await days_pass(stage, 4, ulla)
    [digest] = ulla.dms
    assert "Slowdive · 300 plays" in digest
    assert "From the Vault" in digest
    assert "**7** Chiara" in digest
    assert (await ulla.run("np")).title == "Slowdive"
    [ballot] = titled(server, "Vote for")
    for member in (ada, ulla):
        await member.press(ballot, "Vote: OK Computer")
    await dmitri.has_rated({"Prince": 7})

    before = len(server.posts)
    await stage.restart()
    stage.bot.get_cog("Add").fill_in.cancel()
    stage.bot.get_cog("Listening").refresh.cancel()
    await stage.pass_time()
    assert len(server.posts) == before

    # The second week: buttons from before the restart still work.
    await viggo.press(ballot, "Vote: Illmatic")
    assert "Start with Lucky" in await zelda.run("queue")
    await days_pass(stage, 2, ulla)
    [verdict] = titled(server, "The verdict")
    assert "Average **5.0** from 6 ratings" in verdict
    assert "**7** Ada\n**3** Bruno" in verdict
    assert "Review by a member\n> Nobody can tell" in verdict
    [second_pick] = titled(server, "Radiohead")
    assert "Nominated by Chiara, with 2 votes." in second_pick
    assert len(stage.bot.get_guild(server.guild.id).threads) == 2
    await zelda.press(second_pick, "6")
    assert "Start with Lucky" not in await zelda.run("queue")
    assert "OK Computer" in await zelda.run("ratings", search="my best albums of 1997")

    await ada.run("mod club", picker="turns")
    await esme.has_rated({"Björk": 7})
    await esme.press(await esme.run("privacy"), "Become private")
    await yusuf.press(await yusuf.run("forget"), "Erase everything")
    await days_pass(stage, 7, ulla)
    assert "It is Zelda's turn." in titled(server, "Nas")[0]
    history = await dmitri.press(await dmitri.run("club"), "Past verdicts")
    assert len(history.options) == 2
    assert "from 2 ratings" in await dmitri.choose(history, history.options[1]), (
        "the batch has gone"
    )
    await ulla.run("unlink")
    record = json.loads(await stage.ringo.exports.record(await ulla.viewer()))
    assert not record["plays"]

    # Nothing came twice, and nothing public spoke of a private member but their nomination.
    feed = [*titled(server, "Lately"), *titled(server, "The week")]
    assert ["Prince" in post for post in titled(server, "Lately")] == [False, True]
    assert len(titled(server, "The week")) == 1, "the second week had nothing to tell"
    assert len(ulla.dms) == 2
    assert not any(member.dms for member in people.values() if member is not ulla)
    assert not any(
        word in post for post in feed for word in ("Madonna", "Björk", "Nobody can tell")
    )
    shown = [*server.posts, *ulla.dms, who, history]
    assert {name for name in PRIVATE for card in shown if name in card} == {"Zelda"}
    assert not any("Zelda" in post for post in (*feed, *titled(server, "The verdict")))
