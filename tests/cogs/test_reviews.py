async def test_a_review_is_written_edited_signed_and_deleted(server, me):
    reader = server.member("reader")
    await me.fill(await me.run("review", name="Queen"), text="First thoughts.", signed=False)
    assert "Review by a member\n> First thoughts." in await reader.run("rate", name="Queen")
    assert await me.score("Queen") is None

    form = await me.run("review", name="Queen")
    text, signing = form.modal["components"]
    assert text["component"]["value"] == "First thoughts."
    assert "will see your name" in signing["description"]
    saved = await me.fill(form, text="Second thoughts.", signed=True)
    assert "me\n> Second thoughts." in await reader.run("rate", name="Queen")

    await me.press(saved, "Delete")
    assert "thoughts" not in await reader.run("rate", name="Queen")


async def test_a_form_opened_before_a_restart_is_still_saved(stage, me):
    form = await me.run("review", name="Queen")
    await stage.restart()
    assert "Saved" in await me.fill(form, text="Patient.", signed=False)


async def test_a_refused_review_is_not_lost(stage, me):
    viewer, queen = await me.viewer(), await me.item("Queen")
    for _ in range(30):
        await stage.ringo.reviews.write(viewer, queen, "Again.")
    refusal = await me.fill(await me.run("review", name="U2"), text="My long essay.", signed=False)
    assert "more than 30 reviews in 10 minutes" in refusal
    stage.skipped += 601
    form = await me.press(refusal, "Reopen my draft")
    assert form.modal["components"][0]["component"]["value"] == "My long essay."


async def test_the_longest_review_can_be_read_in_full(server, me):
    await server.member("author").run("rate", name="Queen", review="*" * 3999 + "!")
    page = await me.press(await me.run("rate", name="Queen"), "All reviews")
    read = page.text
    while "More" in page.buttons:
        page = await me.press(page, "More")
        read += page.text
    assert read.count(r"\*") == 3999
    assert read.endswith("!")


async def test_a_review_replaced_in_passing_can_be_brought_back(me):
    await me.run("rate", name="Queen", review="A long essay.")
    card = await me.run("rate", name="Queen", score="6", review="ok")
    assert "replaces your earlier review" in card
    await me.press(card, "Get the old one back")
    form = await me.run("review", name="Queen")
    assert form.modal["components"][0]["component"]["value"] == "A long essay."


async def test_a_draft_outlives_its_item(server, me):
    form = await me.run("review", name="Queen")
    await server.member("mod", moderator=True).run("mod hide", name="Queen")
    assert "Reopen my draft" in (await me.fill(form, text="My essay.")).buttons
