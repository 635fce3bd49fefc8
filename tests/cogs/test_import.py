import asyncio
import csv
import io
import json
from zipfile import ZipFile

import pytest

from engine.errors import RingoError
from engine.files.limits import Limits
from engine.service.transfer import imports
from engine.service.transfer.batches import Terms
from engine.store import imports as stored_imports

RYM = "RYM Album, First Name,Last Name,Title,Release_Date,Rating,Ownership,Review\n"
OWN = "domain,name,album,score\n"
OK_COMPUTER = ("Radiohead", "OK Computer")
UNHEARD = ("Harbour Lights", "Low Tide")


def rym(*rows):
    """Each row is artist, album, score and perhaps a review."""
    return RYM + "".join(f"1,,{a},{b},,{score},n,{''.join(more)}\n" for a, b, score, *more in rows)


async def preview(person, text, **options):
    return await person.run("import", file=("mine.csv", text.encode()), **options)


async def bring(person, text):
    return await person.press(await preview(person, text), "Import")


async def files(shown):
    return {file.filename: await file.read() for file in shown.message.attachments}


async def sheet(person):
    return (await files(await person.run("export")))["ringo.csv"].decode("utf-8-sig")


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


async def write_review(person, name, text, signed=False):
    await person.stage.ringo.reviews.write(
        await person.viewer(), await person.item(name), text, signed
    )


async def reviews(person):
    return [own.text for own in await person.stage.ringo.reviews.own(await person.viewer())]


async def test_a_preview_changes_nothing_and_a_bad_row_is_numbered(me):
    text = RYM + (
        '1,,Radiohead,OK Computer,1997,10,o,  "Still [i]tense[/i].\nStill good."\n'
        "2,,Salt &amp; Rope,Knots,2020,4,n,\n"
        "3,,Queen,Jazz,1978,lovely,n,\n"
        "4,,Nas,Illmatic,1994,0,o,\n"
        "5,,Radiohed,Demos,1990,1,n,\n"
    )
    shown = await preview(me, text)
    assert shown.ephemeral
    for words in (
        "3 new",
        "Row 4: The score “lovely”",
        "1 unrated",
        "1 to 10, and mapped to 1 to 7",
    ):
        assert words in shown
    assert "Radiohed ≈ Radiohead" in shown
    assert rows(await sheet(me)) == []
    assert "Imported from RateYourMusic" in await me.press(shown, "Import")
    assert await me.score(OK_COMPUTER) == 7
    assert await me.score(("Salt & Rope", "Knots")) == 3
    assert await me.score(("Nas", "Illmatic")) is None
    assert await reviews(me) == ["Still tense.\nStill good."]
    again = await preview(me, text)
    assert "3 unchanged" in again and "Import" not in again.buttons


async def test_an_unknown_album_is_kept_shown_and_counted_at_once(stage, me):
    await stage.ringo.warm()
    await bring(me, rym(("Radiohead", "Basement Tapes", 10)))
    assert "Basement Tapes" in await me.run("dossier", name="Radiohead")
    scores = await stage.ringo.ratings.scores(await me.viewer(), stage.ringo.domains["music"])
    assert scores == {(await me.item(("Radiohead", "Basement Tapes"))).id: 7}


async def test_cancelling_imports_nothing(me):
    assert "Nothing was" in await me.press(await preview(me, rym((*UNHEARD, 8))), "Cancel")
    assert rows(await sheet(me)) == []


async def test_an_unclear_scale_is_asked_for(me):
    asked = await preview(me, "artist,score\nQueen,5\nNas,3\nAbba,0\n")
    assert "Which scale" in asked
    done = await me.press(await me.choose(asked, "1 to 5"), "Import")
    assert "1 unrated" in done
    assert [await me.score(name) for name in ("Queen", "Nas", "Abba")] == [7, 4, None]


async def test_a_sheet_can_be_moved_to_another_domain(me):
    shown = await me.choose(await preview(me, "title,score (1-10)\nAlien,9\n"), "Films")
    await me.press(shown, "Import")
    assert await me.score("Alien", "films") == 9


async def test_what_was_said_in_ringo_wins_unless_the_member_says_otherwise(me):
    await me.has_rated({OK_COMPUTER: 2})
    await write_review(me, OK_COMPUTER, "Mine, from here.")
    text = rym((*OK_COMPUTER, 10, "From elsewhere."), (*UNHEARD, 10))
    assert "1 new, 1 kept as in Ringo" in await bring(me, text)
    assert await me.score(OK_COMPUTER) == 2
    done = await me.press(await preview(me, text), "Import, replacing 1 score given in Ringo")
    assert (await me.score(OK_COMPUTER), await reviews(me)) == (7, ["Mine, from here."])
    await me.press(done, "Undo")
    assert await me.score(OK_COMPUTER) == 2
    assert "1 kept as in Ringo" in await preview(me, text)


async def test_confirming_plans_again(server, me):
    await me.has_rated({OK_COMPUTER: 2})
    shown = await preview(me, rym((*OK_COMPUTER, 10), (*UNHEARD, 10)))
    await me.has_rated({OK_COMPUTER: 3})
    await bring(server.member("friend"), rym((*UNHEARD, 1)))
    await me.press(shown, "Import, replacing 1 score given in Ringo")
    assert (await me.score(OK_COMPUTER), await me.score(UNHEARD)) == (3, 7)


async def test_two_imports_at_once_add_an_artist_once(stage, server, me):
    ringo = stage.ringo
    batch = await ringo.imports.read(
        rym((*UNHEARD, 9)).encode(), "a", Terms(ringo.domains["music"])
    )
    viewers = [await me.viewer(), await server.member("friend").viewer()]
    await asyncio.gather(*(ringo.imports.apply(viewer, batch) for viewer in viewers))
    assert stage.db.value("SELECT count(*) FROM items WHERE NOT confirmed") == 2


async def test_a_failure_part_way_leaves_nothing(stage, me, monkeypatch):
    def full_disk(*_):
        raise RingoError("Nothing was saved, because Ringo's disk is full.")

    monkeypatch.setattr(stored_imports, "save", full_disk)
    failed = await bring(me, rym((*UNHEARD, 9)))
    assert "disk is full" in failed
    assert not stage.db.value("SELECT count(*) FROM items WHERE NOT confirmed")
    monkeypatch.undo()
    await me.press(await me.press(failed, "Try again"), "Import")
    assert await me.score(UNHEARD) == 6.3


async def test_undo_outlives_a_restart_and_spares_later_changes(stage, me):
    text = rym(
        (*OK_COMPUTER, 10, "One."), (*UNHEARD, 10, "Two."), ("Glass Eels", "Silt", 4, "Three.")
    )
    done = await bring(me, text + "9,,Nas,Illmatic,1994,0,w,\n")
    await me.has_rated({UNHEARD: 5})
    await write_review(me, OK_COMPUTER, "One, reworded.")
    await stage.restart()
    assert "2 ratings, 2 reviews and 1 mark" in await me.press(done, "Undo")
    left = {(row["album"], row["score"], row["review"]) for row in rows(await sheet(me))}
    assert left == {("Low Tide", "5", ""), ("OK Computer", "", "One, reworded.")}
    names = stage.db.column("SELECT name FROM items WHERE NOT confirmed")
    assert sorted(names) == sorted(UNHEARD)
    assert "does not know" in await me.run("predict", name="Glass Eels")


@pytest.mark.parametrize(
    ("first", "between"), [("Undo 1", (7, ["Old."])), ("Undo 2", (4.3, ["New."]))]
)
async def test_imports_are_undone_in_any_order(me, first, between):
    await bring(me, rym((*OK_COMPUTER, 10, "Old.")))
    assert "1 changed" in await bring(me, rym((*OK_COMPUTER, 6, "New.")))
    await me.press(await me.run("import"), first)
    assert (await me.score(OK_COMPUTER), await reviews(me)) == between
    await me.press(await me.run("import"), "Undo 1")
    assert rows(await sheet(me)) == []


async def test_nobody_undoes_another_members_import(stage, server, me):
    await bring(me, rym((*OK_COMPUTER, 10)))
    [past] = await stage.ringo.imports.past(await me.viewer(), 1)
    with pytest.raises(RingoError, match="someone else's"):
        await stage.ringo.imports.undo(await server.member("other").viewer(), past.number)


async def test_reviews_are_private_until_shared(server, me):
    friend = server.member("friend")
    done = await bring(me, rym((*OK_COMPUTER, 10, "Worth the nerves.")))
    assert "Worth the nerves" not in await friend.run("dossier", name="Radiohead")
    asked = await me.press(done, "Share my reviews")
    assert "without your name" in asked
    assert "Worth the nerves" not in await friend.run("dossier", name="Radiohead")
    await me.press(asked, "Share them")
    assert "Worth the nerves" in await friend.run("dossier", name="Radiohead")


async def test_new_names_stay_in_the_server_and_pool_when_both_add_them(stage, me):
    stranger = stage.server("Elsewhere").member("stranger")
    await bring(me, rym((*UNHEARD, 10)))
    assert "does not know" in await stranger.run("predict", name=UNHEARD[0])
    assert UNHEARD[0].encode() not in (await files(await stranger.run("full")))["ringo-music.csv"]
    assert "kept apart" not in await preview(stranger, rym(("Harbour Light", "Demo", 5)))
    await bring(stranger, rym((*UNHEARD, 1)))
    assert (await stranger.item(UNHEARD)).id == (await me.item(UNHEARD)).id


async def test_an_old_name_lands_on_the_survivor_and_undo_follows_the_merge(stage, server, me):
    operator = server.member("operator", moderator=True)
    stage.operators.add(operator.id)
    await bring(me, OWN + "music,Radiohed,,3\n")
    done = await bring(me, OWN + "music,Radiohed,,4\n")
    await operator.run("mod merge", name="Radiohed", into="Radiohead")
    await bring(operator, OWN + "music,Radiohed,,6\n")
    await me.press(done, "Undo")
    assert (await operator.score("Radiohead"), await me.score("Radiohead")) == (6, 3)


@pytest.mark.parametrize("merge_undone", [False, True])
async def test_undo_after_a_merge_brings_back_what_was_said_in_ringo(
    stage, server, me, merge_undone
):
    operator = server.member("operator", moderator=True)
    stage.operators.add(operator.id)
    await me.has_rated({OK_COMPUTER: 6, "Radiohead": 5})
    await write_review(me, OK_COMPUTER, "Mine, from here.")
    before = await sheet(me)
    done = await bring(me, rym(("Radiohed", "OK Computer", 1, "From elsewhere.")))
    merged = await operator.run("mod merge", name="Radiohed", into="Radiohead")
    await me.press(done, "Undo")
    assert (await me.item("Radiohed")).name == "Radiohead"
    if merge_undone:
        await operator.press(merged, "Undo")
    assert await sheet(me) == before


async def test_undoing_a_merge_does_not_bring_back_an_undone_import(stage, server, me):
    operator = server.member("operator", moderator=True)
    stage.operators.add(operator.id)
    done = await bring(me, OWN + "music,Radiohed,,3\n")
    await me.has_rated({"Radiohead": 6})
    merged = await operator.run("mod merge", name="Radiohed", into="Radiohead")
    await me.press(done, "Undo")
    await operator.press(merged, "Undo")
    assert (await me.score("Radiohead"), await me.score("Radiohed")) == (6, None)


async def test_the_preview_says_how_each_column_of_a_sheet_is_read(me):
    shown = await preview(me, "Title,Wer,Score,*Notes*\nTrust,Low,6,\n")
    shown = await me.choose(shown, "Music")
    assert "“Title” as the artist\n“Score” as the score" in shown
    assert "not read: “Wer”, “\\*Notes\\*”" in shown


async def test_two_spellings_with_two_scores_are_reported(me):
    shown = await preview(me, "artist,score\nBjörk,7\nbjork,2\n")
    assert "Row 3: Row 2 is also about Björk" in shown


async def test_a_playlist_heads_the_interview_and_scores_nothing(stage, me):
    plays = ["Glass Eels", "Queen", "Glass Eels"]
    text = "artist,track\n" + "".join(f"{artist},Song {n}\n" for n, artist in enumerate(plays))
    done = await bring(me, text)
    assert "Glass Eels" in (await me.press(done, "Start rating")).title
    assert rows(await sheet(me)) == []
    assert "Nothing new" in await preview(me, text)
    assert (
        await stage.ringo.imports.seed(
            await me.viewer(), [f"Act {n}" for n in range(999)], "ListenBrainz"
        )
        == 200
    )


async def test_limits_and_blocks_refuse_before_reading(server, me, monkeypatch):
    moderator, vandal = server.member("mod", moderator=True), server.member("vandal")
    held = await preview(vandal, rym((*UNHEARD, 1)))
    await moderator.run("mod block", member=vandal.actor)
    assert "blocked you" in await vandal.press(held, "Import")
    assert "blocked you" in await preview(vandal, "")
    for _ in range(15):
        assert "empty" in await preview(me, " ")
    assert "more than 15 uploads" in await preview(me, " ")
    monkeypatch.setattr(imports, "MEMBER", Limits(10, 10, 10, 10, 1, 1))
    assert "larger than the limit" in await preview(moderator, rym((*UNHEARD, 1)))


async def test_names_in_a_preview_stay_text(me):
    shown = await preview(me, rym(*[("Queen", f"A{n}", "[x](y)@everyone") for n in range(9)]))
    assert "\\[x\\](y)@\u200beveryone" in shown
    assert (await files(shown))["problems.txt"].count(b"Row ") == 9


async def test_an_export_comes_back_exactly(me):
    text = (
        "domain,name,album,score,year,note,album_note,review,mark,signed,shared\n"
        'music,"Royce da 5\'9""",,6.5,,,,"\'=1+1, and\nmore",,yes,yes\n'
        "music,'+44,,1,,,,,never,,\n"
        "music,John Williams,,7,,film composer,,,,,\n"
        "music,John Williams,,3,,classical guitarist,,Kept to myself.,,,\n"
        "music,Queen,,2,,a school band,,,,,\n"
        "music,Queen,Jazz,4,1978,,,,,,\n"
        "music,Queen,Jazz,5,1978,,live,,,,\n"
        "music,Nas,,,,,,,unknown,,\n"
        "films,Solaris,,10,1972,,,,,,\n"
        "films,Solaris,,,2002,,,,must,,\n"
        "books,Salt,,4,,A. Writer,,,,,\n"
        "links,https://example.org/a,,5,,,,,,,\n"
    )
    assert "of which 1 with your name" in await bring(me, text)
    await me.has_rated({"Abba": 5.5})
    await write_review(me, "Abba", "- Bright.", signed=True)
    before = await sheet(me)
    assert len(rows(before)) == 13
    assert "Nothing new" in await preview(me, before)
    await me.press(await me.run("forget"), "Erase everything")
    await bring(me, before)
    assert "Nothing new" in await preview(me, before)
    assert await sheet(me) == before


async def test_the_full_catalogue_is_filled_in_and_sent_back(me):
    await me.has_rated({"Queen": 6})
    [reply] = await me.in_dm.write("full")
    text = (await files(reply))["ringo-music.csv"].decode()
    assert "music,Queen,,6," in text
    assert "1 new, 1 unchanged" in await bring(me, text.replace("music,Nas,,,", "music,Nas,,7,"))
    assert await me.score("Nas") == 7


async def test_the_json_has_every_table_and_nobody_else(stage, server, me):
    await server.member("friend").has_rated({"Nas": 2})
    await bring(me, rym((*UNHEARD, 10, "Fine.")))
    data = json.loads((await files(await me.run("export")))["ringo.json"])
    assert [row["account"] for row in data["members"]] == [me.id]
    assert [(row["name"], row["album"], row["score"]) for row in data["ratings"]] == [(*UNHEARD, 7)]
    tables = stage.db.column(
        """SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
           WHERE t.type = 'table' AND c.name = 'member'"""
    )
    assert set(tables) <= data.keys()


async def test_a_large_export_is_zipped_and_imports_back(me, monkeypatch):
    await bring(me, rym(*[("Queen", f"Night {n}", 9, "Again. " * 99) for n in range(20)]))
    monkeypatch.setattr("cogs.export.LARGEST_FILE", 5_000)
    sent = await files(await me.run("export"))
    assert ZipFile(io.BytesIO(sent["ringo.json.zip"])).namelist() == ["ringo.json"]
    assert "20 unchanged" in await me.run("import", file=("a.zip", sent["ringo.csv.zip"]))


async def test_nothing_of_an_import_outlives_forget(stage, me):
    await bring(me, rym((*UNHEARD, 10, "First thoughts.")))
    await bring(me, rym((*UNHEARD, 2, "Second thoughts.")))
    await bring(me, "artist,track\nGlass Eels,Silt\n")
    held = await preview(me, rym(("Queen", "Jazz", 5)))
    await me.press(await me.run("forget"), "Erase everything")
    stored = b"".join(path.read_bytes() for path in stage.folder.glob("ringo.db*"))
    for trace in ("Harbour Lights", "Glass Eels", " thoughts.", "RateYourMusic"):
        assert trace.encode() not in stored
    assert not stage.db.value("SELECT count(*) FROM history")
    assert "expired" in await me.press(held, "Import")
