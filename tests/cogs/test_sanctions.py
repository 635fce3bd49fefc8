"""Moderators' and the operator's decisions hold, and their receipts are true."""

import pytest

from cogs.post import KEYCAPS
from tests.cogs.test_import import OWN, bring, preview, sheet

ABUSE = "Something abusive."


async def report(member, name):
    page = await member.press(await member.run("rate", name=name), "All reviews")
    await member.fill(await member.press(page, "Report"), text="This is abuse.")


async def test_an_import_cannot_bring_back_a_removed_artist(me, operator):
    await operator.run("mod remove", name="Queen")
    shown = await preview(me, OWN + "music,U2,,5\nmusic,Queen,,7\nmusic,Queen,Jazz,6\n")
    assert all(f"Row {row}: " in shown for row in (3, 4))
    assert "removed" in shown
    await me.press(shown, "Import")
    assert (await me.run("rate", name="Queen")).title != "Queen"
    assert await me.score("U2") == 5


@pytest.mark.parametrize("blocked", [True, False])
async def test_sanctions_outlast_an_export_an_erasure_and_an_import(
    stage, server, me, mod, blocked
):
    vandal, elsewhere = server.member("vandal"), stage.server("Elsewhere")
    await vandal.run("add", name="Zzyzx Insult")
    await vandal.run("rate", name="Zzyzx Insult", score="7")
    await vandal.run("rate", name="Queen", review=ABUSE)
    await mod.run("mod hide", name="Zzyzx Insult")
    page = await mod.press(await mod.run("rate", name="Queen"), "All reviews")
    await mod.press(page, "Hide here")
    if blocked:
        await mod.run("mod block", member=vandal.actor)
    exported = await sheet(vandal)
    await vandal.press(await vandal.run("forget"), "Erase everything")
    assert b"Zzyzx" not in b"".join(p.read_bytes() for p in stage.folder.glob("ringo.db*"))
    await stage.restart()

    await bring(elsewhere.member(vandal), exported)
    assert ("blocked you" in await vandal.run("post", name="U2")) == blocked
    assert ABUSE in await elsewhere.member("far").run("dossier", name="Queen")
    assert ABUSE not in await me.run("dossier", name="Queen")
    assert not await me.complete("rate", "name", "Zzyzx I")
    log = await mod.run("mod log")
    assert len(log.options) == 2 + blocked
    assert "erased" not in log


async def test_an_import_publishes_no_more_reviews_than_can_be_written(server, me):
    lines = "".join(f"music,Queen,Night {n},5,Spam {n}.,yes\n" for n in range(100))
    await bring(me, "domain,name,album,score,review,shared\n" + lines)
    reader = await server.member("reader").viewer()
    assert len(await me.stage.ringo.reviews.of(reader, await me.item("Queen"), 100)) == 30
    assert (await sheet(me)).count("Spam") == 100


async def test_a_strangers_wording_is_not_shown_for_a_name_that_i_add(stage, me):
    stranger = stage.server("Elsewhere").member("stranger")
    header = "RYM Album,First Name,Last Name,First Name localized,Last Name localized,Title,Rating"
    await bring(stranger, f"{header}\n1,,FREE NITRO at example.org,,Harbour Lights,Low Tide,8\n")
    cards = [await me.run("add", name="Harbour Lights")]
    cards += [await me.run(command, name="Harbour Lights") for command in ("dossier", "post")]
    assert [card.title for card in cards] == ["Harbour Lights"] * 3
    assert "NITRO" not in str([cards, await me.complete("rate", "name", "harbour")])


async def test_a_reaction_on_a_hidden_entrys_card_does_not_count(server, me, mod):
    await me.run("post", name="Queen")
    await mod.run("mod hide", name="Queen")
    await me.actor.react(server.posts[-1].message, KEYCAPS[6])
    assert "Queen" not in await sheet(me)


async def test_a_blocked_member_cannot_join_a_gathering(server, me, mod):
    await mod.run("together")
    await mod.run("mod block", member=me.actor)
    assert "blocked you" in await me.press(server.posts[-1], "I'm in")
    assert "In: 1 of" in server.posts[-1]


async def test_a_rename_says_both_names(operator):
    assert "Blur is now called Blurr" in await operator.run("mod rename", name="Blur", to="Blurr")


async def test_a_rename_to_a_name_in_use_offers_a_merge(me, operator):
    await me.has_rated({"Blur": 6})
    clash = await operator.run("mod rename", name="Blur", to="Oasis")
    assert (await me.run("rate", name="Blur")).title == "Blur"
    await operator.press(clash, "Merge them")
    assert await me.score("Oasis") == 6


async def test_undoing_the_first_of_two_renames_says_what_happened(me, operator):
    first = await operator.run("mod rename", name="Blur", to="Blurr")
    second = await operator.run("mod rename", name="Blurr", to="Blurrr")
    assert "Undone" not in await operator.press(first, "Undo")
    assert (await me.run("rate", name="Blur")).title == "Blurrr"
    for rename, name in ((second, "Blurr"), (first, "Blur")):
        assert "Undone" in await operator.press(rename, "Undo")
        assert (await me.run("rate", name="Blur")).title == name


async def test_blocking_an_author_from_two_reports_is_one_block(server, me, mod):
    author = server.member("author")
    for name in ("Queen", "U2"):
        await author.run("rate", name=name, review=ABUSE)
        await report(me, name)
    reports = [await mod.run("mod queue"), await mod.press(await mod.run("mod queue"), "More")]
    blocks = [await mod.press(one, "Block its author") for one in reports]
    assert "Undone" in await mod.press(blocks[0], "Undo")
    assert ABUSE in await me.run("dossier", name="Queen")


async def test_a_report_keeps_the_words_that_were_reported(server, me, mod):
    author = server.member("author")
    await author.run("rate", name="Queen", review=ABUSE)
    await report(me, "Queen")
    await author.run("rate", name="Queen", review="Sweetness and light.")
    waiting = await mod.run("mod queue")
    assert ABUSE in waiting
    assert "edited since" in waiting


async def test_hiding_a_review_settles_its_report(server, me, mod):
    await server.member("author").run("rate", name="Queen", review=ABUSE)
    await report(me, "Queen")
    await mod.press(await mod.run("mod queue"), "Hide review")
    assert "Nothing is waiting" in await mod.run("mod queue")


async def test_two_hidden_reviews_of_one_entry_can_be_told_apart_in_the_log(server, mod):
    for words in ("First insult.", "Second insult."):
        await server.member(words).run("rate", name="Queen", review=words)
        page = await mod.press(await mod.run("rate", name="Queen"), "All reviews")
        await mod.press(page, "Hide here")
    log = await mod.run("mod log")
    assert log.text.index("Second insult.") < log.text.index("First insult.")
    assert len({option.description for option in log.menus[0].options}) == 2
