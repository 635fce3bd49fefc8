"""Near matches, as members and the operator meet them."""

import pytest

from engine.service.recommend.advice import Wish
from engine.tallies import Chart
from tests.cogs.test_import import bring, preview, rym

IMDB = "Const,Your Rating,Title,Title Type,Year,Directors\n"
LETTERBOXD = "Name,Year,Letterboxd URI,Rating\n"


async def test_an_answer_is_remembered_for_its_giver_alone_until_undone(server, me):
    file = rym(("Radiohed", "", 10), ("Portishedd", "", 2))
    asked = await me.press(await preview(me, file), "Check 2 similar names")
    label = next(option for option in asked.options if "Radiohed" in option)
    again = await me.choose(asked, label)
    assert "Similar names" not in again
    done = await me.press(again, "Import")
    assert (await me.score("Radiohead"), await me.score("Portishead")) == (7, None)
    assert "2 unchanged" in await preview(me, file)
    assert "Radiohed ≈ Radiohead" in await preview(server.member("friend"), file)
    await me.press(done, "Undo")
    assert "Radiohed ≈ Radiohead" in await preview(me, file)


async def test_two_servers_share_a_film_by_name_or_id_in_their_own_words(stage, me):
    stranger = stage.server("Elsewhere").member("stranger")
    await bring(me, IMDB + "tt1,8,Grey Quay,movie,2011,Ida Brandt\ntt2,8,Colour Bar,movie,1990,\n")
    await bring(stranger, LETTERBOXD + "grey quay!,2012,,4\n")
    await bring(stranger, IMDB + "tt2,3,Color Bar,movie,1990,\n")
    for ours, theirs in (("Grey Quay", "grey quay!"), ("Colour Bar", "Color Bar")):
        one, other = await me.item(ours, "films"), await stranger.item(theirs, "films")
        assert (one.id, one.name, other.name, other.note) == (other.id, ours, theirs, "")


async def test_a_joint_album_hides_an_artist_whom_the_viewer_never_named(stage, me):
    stranger = stage.server("Elsewhere").member("stranger")
    await bring(stranger, rym(("Ana Reed & Rude Words", "Salt Marsh", 8)))
    await bring(me, rym(("Ana Reed", "Salt Marsh", 8)))
    ours = await me.item(("Ana Reed", "Salt Marsh"))
    theirs = await stranger.item(("Rude Words", "Salt Marsh"))
    assert (ours.id, ours.title) == (theirs.id, "Ana Reed – Salt Marsh")
    assert "does not know" in await me.run("rate", name="Rude Words")


async def test_a_joint_credit_survives_an_export(stage, me):
    done = await bring(me, rym(("Ana Reed & Tom Vale", "Salt Marsh", 8)))
    sheet = await stage.ringo.exports.sheet(await me.viewer())
    await me.press(done, "Undo")
    await bring(me, sheet.decode())
    assert (await me.item(("Tom Vale", "Salt Marsh"))).credit == "Ana Reed & Tom Vale"


async def test_a_file_credits_an_album_that_is_its_senders_alone_until_undone(server, me):
    await bring(me, rym(("Ana Reed", "Salt Marsh", 8), ("Ana Reed", "Low Water", 8)))
    await bring(server.member("friend"), rym(("Ana Reed", "Low Water", 6)))
    joint = [("Ana Reed & Björk", title, 10) for title in ("Salt Marsh", "Low Water")]
    done = await bring(me, rym(*joint, ("Radiohead & Björk", "OK Computer", 10)))
    assert (await me.item(("Björk", "Salt Marsh"))).credit == "Ana Reed & Björk"
    assert (await me.item(("Ana Reed", "Low Water"))).credit == "Ana Reed"
    assert (await me.item(("Radiohead", "OK Computer"))).credit == "Radiohead"
    await me.press(done, "Undo")
    assert (await me.item(("Ana Reed", "Salt Marsh"))).credit == "Ana Reed"


async def test_a_joint_album_counts_toward_each_artist(stage, server, me):
    for name in "abcd":
        await bring(server.member(name), rym(("Ana Reed & Tom Vale", "Salt Marsh", 10)))
    wish = Wish(stage.ringo.domains["music"])
    top = await stage.ringo.dossiers.chart(await me.viewer(), wish, Chart.TOP, here=False)
    assert {(item.name, place.ratings) for item, place in top} == {("Ana Reed", 4), ("Tom Vale", 4)}


async def test_undoing_an_import_takes_away_every_artist_that_it_credited(stage, me):
    await me.press(await bring(me, rym(("Ana Reed & Tom Vale", "Salt Marsh", 8))), "Undo")
    assert stage.db.value("SELECT count(*) FROM items WHERE NOT confirmed") == 0


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Wu Tang", "Wu-Tang Clan"),
        ("REM", "R.E.M."),
        ("MIA", "M.I.A."),
        ("Neil Young & Some Friends", "Neil Young"),
        ("Abbey Road", "The Beatles – Abbey Road"),
    ],
)
async def test_adding_offers_what_is_there(me, typed, offered):
    shown = await me.run("add", name=typed)
    assert any(option.startswith(offered) for option in shown.options)


async def test_an_albums_title_typed_as_an_artist_is_offered(me):
    shown = await me.run("rate", name="Abbey Road")
    assert shown.options[0].startswith("The Beatles – Abbey Road")


async def test_what_is_not_a_name_is_not_added_unasked(stage, me):
    assert "finds no link to an artist" in await me.run("add", name="https://example.org/artist/1")
    assert "no albums" in await me.run("add", name="Grey Quay", album="Two", domain="films")
    [asked] = await me.write("add me to the list please")
    assert "Yes, add it" in asked.buttons
    asked = await me.run("add", name="Radiohead - Quiet Sessions")
    assert stage.db.value("SELECT count(*) FROM additions") == 0
    await me.press(asked, "Yes, add the album")
    assert (await me.item(("Radiohead", "Quiet Sessions"))).artist.name == "Radiohead"


async def test_various_artists_is_never_asked_about(stage, server, me):
    for name in "abcd":
        await bring(server.member(name), rym(("V/A", "Sampler", 10), ("Various Artists", "", 10)))
    various = await me.item("Various Artists")
    assert (await me.item(("Various Artists", "Sampler"))).artist.id == various.id
    wanted = await stage.ringo.advice.wanted(await me.viewer(), Wish(stage.ringo.domains["music"]))
    assert not wanted.allowed[various.id]


async def test_a_removal_holds_under_another_spelling(stage, server, me):
    operator = server.member("operator", moderator=True)
    stage.operators.add(operator.id)
    await bring(me, rym(("Foul Name", "", 8)))
    await operator.run("mod remove", name="Foul Name")
    file = rym(
        ("The Foul-Name®", "", 8), ("汚名 [Foul Name]", "A", 8), ("Tom Vale & Foul Name", "B", 8)
    )
    assert (await preview(me, file)).text.count("has removed that entry") == 3


async def test_the_operator_is_offered_an_album_under_another_credit(stage, server, me):
    operator = server.member("operator", moderator=True)
    stage.operators.add(operator.id)
    await bring(me, rym(("Floyd", "Wish You Were Here", 8)))
    assert "Pink Floyd – Wish You Were Here" in await operator.run("mod duplicates")


async def test_the_operator_merges_some_likely_duplicates_and_keeps_the_rest(stage, server, me):
    operator = server.member("operator", moderator=True)
    await bring(me, rym(("Radio Head", "", 10), ("Portis Head", "", 10)))
    assert "Radio Head" not in await operator.run("mod duplicates")
    stage.operators.add(operator.id)
    queue = await operator.run("mod duplicates")
    after = await operator.choose(queue, next(o for o in queue.options if "Radio Head" in o))
    assert "Merged 1 pair" in after and "No likely duplicates" in after
    assert (await me.score("Radiohead"), await me.score("Portishead")) == (7, None)
