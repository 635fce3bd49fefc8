"""Whatever replaces or deletes a score or a review can be taken back, in any order."""

import pytest

from cogs.post import KEYCAPS
from tests.cogs.test_import import OWN, bring, rows, sheet


@pytest.fixture
async def card(server, me):
    await me.run("post", name="Queen")
    return server.posts[-1].message


async def history(member, name="Queen"):
    return await member.press(await member.run("rate", name=name), "History")


async def test_scores_are_undone_and_brought_back_in_any_order(stage, me):
    for score in "246":
        await me.run("rate", name="Queen", score=score)
    await stage.restart()
    shown = await history(me)
    for choice, left in (
        ("2. Undo: score 4", 6),
        ("1. Undo: score 6", 2),
        ("3. Undo: score 2", None),
        ("2. Bring back: score 4", 4),
        ("3. Bring back: score 2", 4),
    ):
        shown = await me.choose(shown, choice)
        assert await me.score("Queen") == left
    assert "A later one still stands" in shown


async def test_a_cleared_score_is_found_among_recent_changes(me):
    await me.has_rated({"Queen": 6, "U2": 3})
    await me.run("rate", name="Queen", score="0")
    changes = await me.press(await me.run("profile"), "Recent changes")
    assert changes.options == ["Queen"]
    await me.choose(await me.choose(changes, "Queen"), "1. Undo: score cleared")
    assert await me.score("Queen") == 6


async def test_a_deleted_review_is_gone_for_good_after_thirty_days(stage, me):
    saved = await me.fill(await me.run("review", name="Queen"), text="Passing fancy.")
    await me.run("rate", name="U2", review="Here to stay.")
    deleted = await me.press(saved, "Delete")
    await stage.pass_time(days=29)
    assert "Passing fancy." in await history(me)
    await stage.pass_time(days=2)
    await me.press(deleted, "Undo")
    assert [row["review"] for row in rows(await sheet(me))] == ["Here to stay."]
    assert b"Passing fancy" not in b"".join(p.read_bytes() for p in stage.folder.glob("ringo.db*"))


async def test_a_review_replaced_in_a_message_of_many_lines_can_be_got_back(me):
    await me.fill(await me.run("review", name="Queen"), text="A long essay.", signed=True)
    [summary] = await me.write('6 "Queen" [ok]\n5 "U2"')
    assert await me.review_of("Queen") == ("ok", True)
    changes = await me.in_dm.press(summary, "Recent changes")
    await me.in_dm.choose(await me.in_dm.choose(changes, "Queen"), "2. Undo: review “ok”")
    assert await me.review_of("Queen") == ("A long essay.", True)


async def test_a_review_deleted_from_an_older_card_can_be_got_back(me):
    older = await me.fill(await me.run("review", name="Queen"), text="First.")
    await me.fill(await me.run("review", name="Queen"), text="Second.", signed=True)
    deleted = await me.press(older, "Delete")
    assert "Second." in deleted
    await me.press(deleted, "Undo")
    assert await me.review_of("Queen") == ("Second.", True)


async def test_undo_in_the_interview_keeps_a_score_given_since(me):
    question = await me.question()
    name = question.title.replace("\\", "")
    following = await me.press(question, "3")
    await me.run("rate", name=name, score="7")
    await me.press(following, "Undo")
    assert await me.score(name) == 7


@pytest.mark.parametrize("steps", [("unreact", "undo"), ("undo", "unreact")])
async def test_a_reaction_over_an_import_over_a_score_unwinds_in_any_order(me, card, steps):
    await me.run("rate", name="Queen", score="7")
    preview = await me.run("import", file=("mine.csv", (OWN + "music,Queen,,2\n").encode()))
    done = await me.press(preview, "Import, replacing 1 score given in Ringo")
    await me.actor.react(card, KEYCAPS[4])
    for step in steps:
        await (me.press(done, "Undo") if step == "undo" else me.actor.unreact(card, KEYCAPS[4]))
    assert await me.score("Queen") == 7


async def test_a_mark_outlasts_a_reaction_that_is_taken_back(me, card):
    await me.press(await me.run("rate", name="Queen", score="4"), "Not interested")
    await me.actor.react(card, KEYCAPS[5])
    await me.actor.unreact(card, KEYCAPS[5])
    assert "You marked it: not interested" in await me.run("rate", name="Queen")
    assert await me.score("Queen") == 4


async def test_a_score_outlasts_a_reaction_on_a_duplicate(server, me, operator):
    await me.run("rate", name="Radiohead", score="7")
    await bring(server.member("other"), OWN + "music,Radiohed,,5\n")
    await me.run("post", name="Radiohed")
    card = server.posts[-1].message
    await me.actor.react(card, KEYCAPS[2])
    merged = await operator.run("mod merge", name="Radiohed", into="Radiohead")
    await me.actor.unreact(card, KEYCAPS[2])
    assert await me.score("Radiohead") == 7
    await operator.press(merged, "Undo")
    assert (await me.score("Radiohead"), await me.score("Radiohed")) == (7, None)


async def test_a_merge_keeps_a_written_review_over_a_later_imported_one(server, me, operator):
    await me.run("rate", name="Radiohead", review="Written here.")
    await bring(me, "domain,name,album,score,review\nmusic,Radio Head,,5,From a file.\n")
    await operator.run("mod merge", name="Radio Head", into="Radiohead")
    assert await me.review_of("Radiohead") == ("Written here.", False)
    assert "Written here." in await server.member("reader").run("dossier", name="Radiohead")


async def test_an_export_includes_what_the_operator_has_removed(me, operator):
    await me.run("rate", name="Queen", score="6", review="Still mine.")
    await operator.run("mod remove", name="Queen")
    exported = [(row["name"], row["score"], row["review"]) for row in rows(await sheet(me))]
    assert exported == [("Queen", "6", "Still mine.")]


@pytest.mark.parametrize("leaving", ["undo", "forget"])
async def test_a_band_that_others_rated_stays_when_its_adder_goes(stage, server, me, leaving):
    fan, newcomer = server.member("fan"), server.member("newcomer")
    done = await bring(me, OWN + "music,Glass Eels,,6\n")
    await fan.run("rate", name="Glass Eels", score="7")
    if leaving == "undo":
        await me.press(done, "Undo")
    else:
        await me.press(await me.run("forget"), "Erase everything")
    await stage.restart()
    assert (await newcomer.run("rate", name="Glass Eels")).title == "Glass Eels"
    assert "does not know" in await stage.server("Far").member("far").run("rate", name="Glass Eels")
