"""Rate this, and links in place of names."""

import discord
import pytest

from tests.engine.lookups.services import Fault, album, link, new_mbid

SPOTIFY = "https://open.spotify.com/album/Ab1"
OK_COMPUTER = ("Radiohead", "OK Computer")


@pytest.fixture
def posted(stage, server):
    """A message as Discord leaves it once it has made its previews."""
    hook = server.guild.create_webhook(server.channel, "someone")

    async def post(text, **preview):
        return await hook.send(text, embeds=[discord.Embed(**preview)] if preview else [])

    return post


@pytest.fixture
def radiohead(services):
    records = [album("Hits", "1990", ["Compilation"]), album("OK Computer", "1997")]
    mbid = services.add_artist(
        "Radiohead", albums=records, links=[link("https://open.spotify.com/artist/R")]
    )
    return mbid, [record["id"] for record in records]


async def test_a_link_that_holds_the_names_needs_no_service(services, me):
    await me.run("rate", name="https://www.last.fm/music/Radiohead/OK+Computer/Lucky", score="7")
    assert await me.score(OK_COMPUTER) == 7
    card = await me.run("dossier", name="https://www.last.fm/music/Radiohead", album="OK Computer")
    assert "OK Computer" in card.title
    assert not services.requests


@pytest.mark.parametrize(
    "address",
    [
        "https://radiohead.bandcamp.com/album/ok-computer",
        "https://rateyourmusic.com/release/album/radiohead/ok-computer/",
        "https://music.apple.com/us/album/ok-computer/1097861387",
    ],
)
async def test_a_guess_from_a_slug_is_confirmed_before_saving(me, address):
    asked = await me.run("rate", name=address, score="6")
    assert await me.score(OK_COMPUTER) is None
    await me.press(asked, "Yes, Radiohead – OK Computer (1997)")
    assert await me.score(OK_COMPUTER) == 6


async def test_rate_this_reads_the_preview_and_asks_nobody(services, me, posted):
    message = await posted(
        f"so good {SPOTIFY}?si=1",
        url=SPOTIFY,
        title="Lucky",
        description="Radiohead · OK Computer · Song · 1997",
    )
    asked = await me.right_click("Rate this", message)
    assert asked.ephemeral
    assert asked.options == ["Radiohead – OK Computer (1997)", "Radiohead"]
    await me.press(await me.choose(asked, "Radiohead –"), "5")
    assert (await me.score(OK_COMPUTER), services.requests) == (5, [])


async def test_another_bots_card_is_read(me, posted):
    text = "[Lucky](https://www.last.fm/music/Radiohead/_/Lucky)\n**Radiohead** • *OK Computer*"
    asked = await me.right_click("Rate this", await posted("", description=text))
    assert asked.buttons[0] == "Yes, Radiohead – OK Computer (1997)"
    news = await posted("", title="Rain tomorrow", url="https://example.org/weather")
    assert "finds no link" in await me.right_click("Rate this", news)


async def test_musicbrainz_settles_an_album_or_a_track(services, me, radiohead):
    artist, (hits, studio) = radiohead
    services.releases[release := new_mbid()] = studio
    services.recordings[track := new_mbid()] = (artist, [hits, studio])
    services.recordings[stray := new_mbid()] = (artist, [hits])
    services.urls[SPOTIFY] = ("release", release)
    services.urls["https://www.deezer.com/track/1"] = ("recording", track)
    for address in (
        f"{SPOTIFY}?si=me",
        "https://deezer.com/en/track/1",
        f"https://musicbrainz.org/release-group/{studio}",
    ):
        assert (await me.run("rate", name=address)).title == "Radiohead – OK Computer (1997)"
    asked = await me.run("rate", name=f"https://musicbrainz.org/recording/{stray}")
    assert asked.buttons[0] == "Yes, Radiohead"
    assert not any("si=" in request.query.get("resource", "") for request in services.requests)


async def test_a_looked_up_artist_is_known_by_their_links_and_not_taken_for_a_namesake(
    stage, services, me, radiohead
):
    other = services.add_artist("Radiohead", "a tribute")
    await me.has_rated({"Radiohead": 7})
    await stage.ringo.lookups.fill_in_next()
    services.requests.clear()
    assert (await me.run("rate", name="spotify:artist:R")).title == "Radiohead"
    assert not services.requests
    asked = await me.run("rate", name=f"https://musicbrainz.org/artist/{other}", score="1")
    added = await me.choose(await me.press(asked, "Add Radiohead"), "Radiohead (a tribute)")
    assert added.title == "Radiohead (a tribute)"
    assert (await me.run("rate", name="spotify:artist:R")).text.count("Your score: **7") == 1


async def test_what_ringo_lacks_can_be_added_from_the_preview(me, posted):
    address = "https://zzyzx.bandcamp.com/album/first-light"
    message = await posted(address, url=address, title="First *Light*, by Zzyzx")
    asked = await me.right_click("Rate this", message)
    assert r"First \*Light\*" in asked
    await me.press(await me.press(asked, "Add Zzyzx – First *Light*"), "6")
    assert await me.score(("Zzyzx", "First *Light*")) == 6


async def test_an_unknown_link_or_a_failing_service_still_leads_on(services, me):
    unknown = await me.run("add", name=SPOTIFY)
    assert "cannot tell what this one leads to. Press **Type its name**" in unknown
    assert unknown.buttons == ["Type its name"]
    services.outage = Fault(503)
    asked = await me.run("rate", name=SPOTIFY, score="7")
    assert "MusicBrainz is busy" in asked
    await me.fill(await me.press(asked, "Type its name"), name="Radiohead", album="OK Computer")
    assert await me.score(OK_COMPUTER) == 7


async def test_a_message_with_several_links_offers_each(me, posted):
    message = await posted("https://last.fm/music/ABBA or https://last.fm/music/Prince?")
    assert (await me.right_click("Rate this", message)).options == ["ABBA", "Prince"]


async def test_a_favourite_can_be_a_link(me):
    card = await me.run("join", favourites=f"ABBA, https://www.last.fm/music/Prince, {SPOTIFY}")
    assert "**Understood:** Prince and ABBA." in card
    assert "**Left out:**" in card


async def test_a_card_made_of_components_is_read(stage, server, me):
    layout = discord.ui.LayoutView()
    text = "### [Lucky](https://example.org/1)\nBy **Radiohead** | *OK Computer*"
    layout.add_item(discord.ui.Container(discord.ui.TextDisplay(text)))
    message = await stage.bot.get_channel(server.channel.id).send(view=layout)
    assert (await me.right_click("Rate this", message)).options[0].startswith("Radiohead – OK")


@pytest.mark.parametrize("typed", ["last.fm/music/ABBA", "Hear this: https://last.fm/music/ABBA"])
async def test_a_link_without_its_scheme_or_among_words_never_becomes_a_name(me, typed):
    assert (await me.run("add", name=typed)).title == "ABBA"


async def test_a_link_sent_alone_is_told_how_to_rate_it(me):
    [reply] = await me.write(SPOTIFY)
    assert "put a score before it" in reply
