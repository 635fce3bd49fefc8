import pytest

ABUSE = "Something abusive."


async def add(member, name):
    card = await member.run("add", name=name)
    if "No, add it as typed" in card.buttons:
        return await member.press(card, "No, add it as typed")
    return card


async def test_a_flood_of_junk_is_throttled_blocked_and_undone(server, me, mod):
    vandal = server.member("vandal")
    replies = [await add(vandal, f"Junk {number}") for number in range(30)]
    assert ["more than 25 new names" in reply for reply in replies] == [False] * 25 + [True] * 5
    await vandal.run("rate", name="Queen", review=ABUSE)
    assert await me.complete("rate", "name", "Junk 1")

    blocked = await mod.run("mod block", member=vandal.actor)
    assert not any(
        "Junk" in choice["name"] for choice in await me.complete("rate", "name", "Junk 1")
    )
    assert ABUSE not in await me.run("dossier", name="Queen")
    for command, options in (("post", {}), ("rate", {"review": ABUSE})):
        assert "blocked you" in await vandal.run(command, name="U2", **options)

    await mod.press(blocked, "Undo")
    assert ABUSE in await me.run("dossier", name="Queen")


async def test_a_reported_review_is_hidden_without_naming_its_author(stage, server, me, mod):
    author = server.member("author")
    await author.run("rate", name="Queen", review=ABUSE)
    page = await me.press(await me.run("rate", name="Queen"), "All reviews")
    assert "Hide here" not in page.buttons
    await me.fill(await me.press(page, "Report"), text="This is abuse.")

    report = await mod.run("mod queue")
    assert ABUSE in report
    await mod.press(report, "Hide review")
    await mod.press(report, "Block its author")
    assert "Nothing is waiting" in await mod.press(report, "Close")
    log = await mod.run("mod log")
    assert "mod blocked the author of a review of Queen" in log
    assert str(author.id) not in log
    await mod.choose(log, "#2 block")
    await stage.restart()
    await author.run("rate", name="Queen", review=f"{ABUSE} Again.")
    assert ABUSE not in await me.run("rate", name="Queen")
    await mod.choose(await mod.run("mod log"), "#1 hide review")
    assert ABUSE in await me.run("rate", name="Queen")


async def test_moderators_act_on_their_own_server_alone(stage, server, me, mod):
    elsewhere = stage.server("Elsewhere")
    far, far_mod = elsewhere.member("far"), elsewhere.member("far-mod", moderator=True)
    pick = (await me.run("suggest")).options[0]
    await mod.run("mod hide", name=pick)
    await me.run("feedback", text="Only for our moderators.")
    assert pick not in (await me.run("suggest")).options
    assert not any(o.startswith(pick) for o in (await me.run("suggest", kind="albums")).options)
    assert "hidden that entry" in await add(me, pick)
    assert (await far.run("suggest")).options[0] == pick
    assert "Nothing is waiting" in await far_mod.run("mod queue")
    assert "Nothing has been done" in await far_mod.run("mod log")
    assert "only its operator" in await mod.run("mod remove", name="Queen")
    assert "in a server" in await mod.in_dm.run("mod queue")


async def test_permission_is_checked_when_the_button_is_pressed(server, me, mod):
    hidden = await mod.run("mod hide", name="Queen")
    server.guild.remove_member(mod.actor)
    mod = server.member(mod)
    assert "needs Manage Server" in await mod.press(hidden, "Undo")
    assert "hidden that entry" in await me.run("rate", name="Queen")


async def test_a_note_appears_once_approved_and_only_in_that_server(stage, me, mod):
    for text in ("Start with the early albums.", "Spam."):
        form = await me.press(await me.run("dossier", name="Queen"), "Suggest a note")
        await me.fill(form, text=text)
    assert "early albums" not in await me.run("dossier", name="Queen")
    await mod.press(await mod.press(await mod.run("mod queue"), "Approve"), "Reject")
    dossier = await me.run("dossier", name="Queen")
    assert ("early albums" in dossier, "Spam" in dossier) == (True, False)
    assert "early albums" not in await stage.server("Far").member("far").run(
        "dossier", name="Queen"
    )


async def test_a_report_can_be_passed_to_the_operator(me, mod, operator):
    await me.run("feedback", text="The year is wrong.", name="Queen")
    assert "Nothing is waiting" in await operator.run("mod queue")
    await mod.press(await mod.run("mod queue"), "Pass to the operator")
    await me.in_dm.run("feedback", text="A bug.")
    report = await operator.run("mod queue")
    assert "The year is wrong." in report
    assert "A bug." in await operator.press(report, "Close")


async def test_a_merge_keeps_the_newer_rating_and_can_be_undone(stage, server, me, operator):
    reader = server.member("reader")
    await add(me, "Radio Head")
    await me.run("add", name="Radio Head", album="OK Computer")
    await me.run("add", name="Radio Head", album="Lost Tapes")
    await me.has_rated({"Radiohead": 6, ("Radio Head", "OK Computer"): 5})
    old_card = await me.run("rate", name="Radio Head", score="3", review="Filed twice.")
    readers_card = await reader.run("rate", name="Radio Head")

    merged = await operator.run("mod merge", name="Radio Head", into="Radiohead")
    assert "more recent one stands" in merged
    assert await me.score("Radiohead") == 3
    assert await me.score(("Radiohead", "OK Computer")) == 5
    assert (await me.item("Radio Head")).name == "Radiohead"
    assert "Lost Tapes" in await me.run("albums", name="Radiohead")
    assert "2 ratings" in await me.run("profile")
    assert "Filed twice." in await reader.run("dossier", name="Radiohead")
    await stage.restart()
    assert (await reader.press(readers_card, "7")).title == "Radiohead"

    await operator.press(merged, "Undo")
    assert (await me.score("Radiohead"), await me.score("Radio Head")) == (6, 3)
    assert await me.score(("Radio Head", "OK Computer")) == 5
    assert await reader.score("Radiohead") == 7
    assert (await me.press(old_card, "4")).title == "Radio Head"


async def test_undoing_a_merge_keeps_what_members_did_since(me, operator):
    await me.has_rated({"Blur": 2})
    await me.run("rate", name="Oasis", score="6", review="To be deleted.")
    merged = await operator.run("mod merge", name="Oasis", into="Blur")
    await me.run("rate", name="Blur", score="4")
    await me.fill(await me.run("review", name="Blur"), text="")
    await operator.press(merged, "Undo")
    assert (await me.score("Blur"), await me.score("Oasis")) == (4, 6)
    assert not await me.stage.ringo.reviews.own(await me.viewer())


@pytest.mark.parametrize(("order", "between"), [((0, 1), [1, 3, 3]), ((1, 0), [2, 2, 3])])
async def test_merges_are_undone_in_any_order(me, operator, order, between):
    await me.has_rated({"Oasis": 1, "Blur": 2, "Pulp": 3})
    merges = [
        await operator.run("mod merge", name="Oasis", into="Blur"),
        await operator.run("mod merge", name="Blur", into="Pulp"),
    ]
    assert (await me.item("Oasis")).name == "Pulp"
    await operator.press(merges[order[0]], "Undo")
    assert [await me.score(name) for name in ("Oasis", "Blur", "Pulp")] == between
    await operator.press(merges[order[1]], "Undo")
    assert [await me.score(name) for name in ("Oasis", "Blur", "Pulp")] == [1, 2, 3]


async def test_the_operator_renames_confirms_and_removes(stage, me, operator):
    far = stage.server("Elsewhere").member("far")
    card = await add(me, "Zzyzx Qartet")
    await me.press(card, "6")
    assert (await operator.complete("mod rename", "name", "zzyzx"))[0]["name"] == "Zzyzx Qartet"
    assert not await operator.complete("rate", "name", "zzyzx")
    await operator.run("mod rename", name="Zzyzx Qartet", to="Zzyzx Quartet")
    assert (await me.item("Zzyzx Qartet")).name == "Zzyzx Quartet"
    assert "does not know" in await far.run("rate", name="Zzyzx Quartet")
    await operator.run("mod confirm", name="Zzyzx Quartet")
    assert (await far.run("rate", name="Zzyzx Quartet")).title == "Zzyzx Quartet"

    removed = await operator.run("mod remove", name="Zzyzx Quartet")
    assert "has been removed" in await me.press(card, "5")
    assert "0 ratings" in await me.run("profile")
    assert "removed that entry" in await add(me, "zzyzx quartet")
    await operator.press(removed, "Undo")
    assert "1 rating" in await me.run("profile")

    await me.run("rate", name="example.org", score="3", domain="links")
    assert "never confirmed" in await operator.run(
        "mod confirm", name="example.org", domain="links"
    )


async def test_a_year_can_be_corrected_and_the_correction_undone(me, operator):
    renamed = await operator.run("mod rename", name="Beatles", album="Help!", to="Help! (1966)")
    assert "Help! (1966)" in await me.run("albums", name="Beatles")
    await operator.press(renamed, "Undo")
    assert "Help! (1965)" in await me.run("albums", name="Beatles")


async def test_hiding_a_duplicate_does_not_hide_what_it_is_merged_into(me, mod, operator):
    await add(me, "Teh Beetles")
    await mod.run("mod hide", name="Teh Beetles")
    await operator.run("mod merge", name="Teh Beetles", into="The Beatles")
    assert (await me.run("rate", name="The Beatles")).title == "The Beatles"


async def test_a_merge_never_hides_a_confirmed_album(stage, me, operator):
    await me.run("add", name="Blur", album="Definitely Maybe")
    await operator.run("mod merge", name="Oasis", into="Blur")
    assert "Definitely Maybe" in await stage.server("Far").member("far").run("albums", name="Blur")


async def test_a_rating_that_waited_behind_a_merge_lands_on_the_survivor(stage, me, operator):
    oasis = await me.item("Oasis")
    await operator.run("mod merge", name="Oasis", into="Blur")
    await stage.ringo.ratings.rate(await me.viewer(), oasis, 6)
    assert await me.score("Blur") == 6


async def test_deleting_a_reported_review_does_not_save_its_author(server, me, mod):
    author = server.member("author")
    await author.run("rate", name="Queen", review=ABUSE)
    page = await me.press(await me.run("rate", name="Queen"), "All reviews")
    await me.fill(await me.press(page, "Report"), text="This is abuse.")
    await author.fill(await author.run("review", name="Queen"), text="")
    assert "waiting in `/mod queue`" not in await me.run("profile")
    assert "waiting in `/mod queue`" in await mod.run("profile")
    report = await mod.run("mod queue")
    assert "It has been deleted" in report
    await mod.press(report, "Block its author")
    assert "blocked you" in await author.run("post", name="U2")


async def test_a_blocked_member_cannot_make_the_bot_speak_in_the_channel(stage, server, me, mod):
    await mod.run("mod block", member=me.actor)
    for request in ('dossier "an insult"', "dossier Queen"):
        await me.actor.send(server.channel, f"{stage.bot.user.mention} {request}")
    assert not server.posts
    await me.press(await me.run("forget"), "Erase everything")
    assert "someone since erased" in await mod.run("mod log")


async def test_the_log_says_what_was_done_in_sentences(stage, me, mod):
    stage.operators.add(mod.id)
    await me.run("feedback", text="It is slow.")
    await mod.press(await mod.run("mod queue"), "Close")
    await mod.run("mod merge", name="Oasis", into="Blur")
    await mod.run("mod rename", name="Blur", to="Blurred")
    await mod.press(await mod.run("mod hide", name="Queen"), "Undo")
    log = (await mod.run("mod log")).embed.description
    assert [line.split("` ")[1].split(" · ")[::2] for line in log.splitlines()] == [
        ["mod hid Queen", "undone"],
        ["mod renamed Blur to Blurred"],
        ["mod merged Oasis into Blurred"],
        ["mod closed a report"],
    ]


async def test_the_log_names_a_removed_entry(operator):
    await operator.run("mod remove", name="Queen")
    log = await operator.run("mod log")
    assert " removed Queen · " in log
    assert [option.description for option in log.menus[0].options] == ["Queen"]
