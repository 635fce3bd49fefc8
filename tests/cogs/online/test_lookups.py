"""MusicBrainz and ListenBrainz through the bot, against loopback servers."""

import pytest
from discord import InteractionResponseType

from tests.cogs.stage import staged
from tests.engine.lookups.services import Fault, album, link


async def test_add_offers_real_artists_and_fills_one_in_for_everyone(stage, services, me):
    services.add_artist(
        "Zzyzx",
        "Icelandic duo",
        aliases=["ジジックス"],
        links=[link("https://zzyzx.bandcamp.com/", "bandcamp")],
        albums=[album("First Light", "2021-03"), album("Live", "2022", ["Live"])],
    )
    services.add_artist("Zzyzx", "Californian band")
    picker = await me.run("add", name="zzyzx")
    assert picker.options == ["Zzyzx (Icelandic duo)", "Zzyzx (Californian band)"]
    await me.choose(picker, "Zzyzx (Icelandic duo)")
    await me.choose(await me.run("add", name="zzyzx"), "Zzyzx (Californian band)")
    await stage.restart()

    far = stage.server("Elsewhere").member("far")
    assert len((await far.run("rate", name="Zzyzx")).options) == 2
    dossier = await far.run("dossier", name="ジジックス")
    assert "bandcamp.com" in dossier.buttons
    assert (await far.run("albums", name="ジジックス")).embed.description == "First Light (2021)"
    card = await far.run("rate", name="ジジックス", album="First Light")
    assert card.embed.thumbnail.url.startswith("https://coverartarchive.org/release-group/")


async def test_a_known_artist_is_told_from_a_namesake_by_their_albums(services, me):
    services.add_artist("Nirvana", "1960s UK band", albums=[album("Local Anaesthetic", "1971")])
    services.add_artist("Nirvana", "grunge band", albums=[album("Nevermind", "1991")])
    await me.has_rated({"Nirvana": 7})
    for note in ("1960s UK band", "grunge band"):
        card = await me.choose(await me.run("add", name="Nirvana"), f"Nirvana ({note})")
        assert ("Your score" in card) == (note == "grunge band")
    assert (await me.run("rate", name="Nirvana")).options == ["Nirvana", "Nirvana (1960s UK band)"]


@pytest.mark.parametrize("filed_as", ["Qq", "Ззизкс"])
@pytest.mark.parametrize("in_the_background", [True, False])
async def test_an_artist_filed_under_another_name_has_one_entry(
    stage, services, me, filed_as, in_the_background
):
    mbid = services.add_artist(filed_as, aliases=["Zzyzx"], albums=[album("First Light", "2021")])
    names, viewer, music = stage.ringo.names, await me.viewer(), stage.ringo.domains["music"]
    typed = await names.add(viewer, music, "Zzyzx")
    await names.add(viewer, music, "First Light", typed)
    if in_the_background:
        await stage.ringo.lookups.fill_in_next()
    else:
        await me.choose(await me.run("add", name=filed_as), filed_as)
    entries = [await me.item(name) for name in ("Zzyzx", filed_as)]
    assert {(item.id, item.mbid) for item in entries} == {(typed.id, mbid)}


async def test_an_unrelated_top_hit_is_never_accepted(stage, services, me):
    services.stray_hits.append(services.add_artist("Somebody Else"))
    picker = await me.run("add", name="Zzyzx")
    assert (await me.press(picker, "No, add it as typed")).title == "Zzyzx"
    await stage.ringo.names.add(await me.viewer(), stage.ringo.domains["music"], "Qwxyz")
    await stage.ringo.lookups.fill_in_next()
    assert '"Qwxyz"' in services.requests[-1].query["query"]
    assert not (await me.item("Qwxyz")).confirmed


async def test_the_background_confirms_only_a_certain_match(stage, services, me):
    services.add_artist("Zzyzx", albums=[album("First Light", "2021"), album("Dusk", "2023")])
    services.add_artist("Qwxyz", albums=[album("Not Theirs", "1999")])
    names, viewer, music = stage.ringo.names, await me.viewer(), stage.ringo.domains["music"]
    for name in ("zzyzx", "qwxyz"):
        artist = await names.add(viewer, music, name, note="a rude remark")
        await names.add(viewer, music, "first light", artist)
        await stage.ringo.lookups.fill_in_next()
    far = stage.server("Elsewhere").member("far")
    albums = await far.run("albums", name="zzyzx")
    assert albums.options == ["Zzyzx – First Light (2021)", "Zzyzx – Dusk (2023)"]
    assert "does not know" in await far.run("rate", name="qwxyz")


async def test_similar_artists_give_a_new_server_current_suggestions(stage, services, me):
    low = services.add_artist("Radiohead", albums=[album("OK Computer", "1997")])
    services.similar[low] = [
        (services.add_artist("Zzyzx"), 900),
        (services.add_artist("ABBA"), 800),
    ]
    await me.has_rated({"Radiohead": 7})
    await stage.ringo.lookups.fill_in_next()
    await stage.refit()
    assert {"Zzyzx", "ABBA"} <= set((await me.run("suggest")).options)


async def test_a_listenbrainz_username_seeds_the_interview(services, me):
    services.listeners["a listener"] = [("Slowdive", None, 5), ("Zzyzx", None, 90)]
    card = await me.run("join", listenbrainz="a listener")
    card = await me.press(card, "Rate some artists")
    assert card.title == "Zzyzx"
    assert (await me.press(card, "6")).title == "Slowdive"
    assert await me.score("Slowdive") is None
    unknown = await me.run("join", listenbrainz="nobody")
    assert "no user called" in unknown
    assert "Ask me one at a time" in unknown.buttons


async def test_an_artist_outside_the_atlas_takes_the_styles_it_knows_from_musicbrainz(services, me):
    mbid = services.add_artist("Zzyzx")
    votes = {"ambient": 1, "jazz": 5, "no such style": 9}
    services.artists[mbid]["genres"] = [{"name": n, "count": c} for n, c in votes.items()]
    assert "*jazz · ambient*" in await me.choose(await me.run("add", name="Zzyzx"), "Zzyzx")


async def test_a_dossier_links_to_the_most_used_services(services, me):
    sites = ["7digital.com", "amazon.com", "anghami.com", "audiomack.com", "boomplay.com"]
    sites += ["www.deezer.com", "music.youtube.com", "www.youtube.com", "open.spotify.com"]
    services.add_artist("Zzyzx", links=[link(f"https://{site}/zzyzx") for site in sites])
    await me.choose(await me.run("add", name="Zzyzx"), "Zzyzx")
    buttons = (await me.run("dossier", name="Zzyzx")).buttons
    assert buttons[:4] == ["spotify.com", "youtube.com", "deezer.com", "amazon.com"]


async def test_a_busy_service_is_called_busy_and_adding_still_works(stage, services, me):
    services.outage = Fault(503, stall=0.2)
    picker = await me.run("add", name="Zzyzx")
    [acknowledgement] = [r for r in stage.env.http_requests if r.path.endswith("/callback")]
    assert acknowledgement.json["type"] == InteractionResponseType.deferred_channel_message.value
    assert "MusicBrainz is busy" in picker
    assert (await me.press(picker, "Add it as typed")).title == "Zzyzx"


async def test_offline_means_no_look_ups(data_folder):
    async with staged(data_folder) as stage:
        me = stage.server().member("me")
        assert (await me.run("add", name="Zzyzx")).title == "Zzyzx"
        assert "is offline" in await me.run("join", listenbrainz="anyone")
        assert not await stage.ringo.lookups.fill_in_next()


async def test_only_artists_that_members_touch_are_looked_up(stage, services, me):
    assert not await stage.ringo.lookups.fill_in_next()
    await me.run("rate", name="Queen", score="6")
    assert [await stage.ringo.lookups.fill_in_next() for _ in range(2)] == [True, False]
    assert all("Queen" in request.query["query"] for request in services.requests)
