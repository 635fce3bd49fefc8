MESSAGE = """7 “Beatles, The” "Help!" [A review,
over two lines.]
5.5 bjork
7+ "Queen"
"Tritt, Travis" [A review without a score.]
what is this
? "Depeche Mode"
* "U2"
DOSSIER "Prince"
add
"Gabriel, Peter" "Ovo"
end"""


async def test_many_lines_take_effect_and_bad_ones_are_reported_by_number(stage, me):
    summary, prediction, albums, dossier = await me.write(MESSAGE)
    assert summary.title == "Saved 4 lines, and skipped 2"
    assert "Line 4: “7+” is not a score" in summary
    assert "Line 6: That is not a command" in summary
    assert "`/forget` erases" in summary
    assert (prediction.title, albums.title, dossier.title) == (
        "Depeche Mode",
        "Albums by U2",
        "Prince",
    )
    assert await me.score(("The Beatles", "Help!")) == 7
    assert (await me.score("Björk"), await me.score("Queen")) == (5.5, None)
    assert (await me.item(("Peter Gabriel", "Ovo"))).name == "Ovo"
    reviews = await stage.ringo.reviews.own(await me.viewer())
    assert {r.text for r in reviews} == {"A review,\nover two lines.", "A review without a score."}


async def test_every_word_of_the_language_is_answered(me):
    words = "join help rate suggest avoid charts profile full subscribe unsubscribe"
    cards = await me.write("\n".join(words.split()))
    assert len(cards) == 10
    assert not any("Line " in card for card in cards)


async def test_the_survey_comes_back_filled_in(me):
    [survey] = await me.write("domain films\nrate")
    sheet = survey.embed.description.split("```")[1]
    assert len(sheet) < 2000
    [summary] = await me.write(sheet.replace("_ ", "9 ", 3))
    assert summary.title == "Saved 3 lines"
    assert "Line" not in summary
    assert "3 ratings" in await me.run("profile", domain="films")


async def test_a_doubtful_name_gets_a_picker_in_the_dm(me):
    [picker] = await me.write("6 Radiohed")
    await me.in_dm.choose(picker, "Radiohead")
    assert await me.score("Radiohead") == 6


async def test_a_flood_of_requests_is_cut_short_but_its_ratings_count(me):
    summary, *cards = await me.write("? U2\n" * 12 + "6 Queen")
    assert len(cards) == 10
    assert "Line 11" in summary
    assert await me.score("Queen") == 6


async def test_a_personal_answer_to_a_mention_goes_by_dm(stage, server, me):
    await me.actor.send(server.channel, f'{stage.bot.user.mention} ? "Björk"')
    assert [card.title for card in me.dms] == ["Björk"]
    assert not server.posts


async def test_with_dms_closed_the_channel_sees_only_a_button(stage, server, me):
    me.close_dms()
    await me.actor.send(server.channel, f"{stage.bot.user.mention} ? U2\n? Queen")
    [post] = server.posts
    assert (post.text, post.buttons) == ("", ["Show me"])
    assert "someone else's" in await server.member("nosy").press(post, "Show me")
    result = await me.actor.click(post.message, label="Show me")
    shown = [result.response, *result.followups]
    assert [message.embeds[0].title for message in shown] == ["U2", "Queen"]
    assert all(message.ephemeral for message in shown)


async def test_an_impersonal_answer_to_a_mention_stays_in_the_channel(stage, server, me):
    await me.actor.send(server.channel, stage.bot.user.mention)
    assert server.posts[-1].title == "How Ringo works"
    assert not me.dms


async def test_chat_is_ignored(stage, server, me):
    await me.actor.send(server.channel, "7 Queen")
    await me.actor.send(server.channel, f"thanks {stage.bot.user.mention}")
    assert not server.posts
    assert stage.ringo.members.known(me.id) is None


async def test_a_review_left_open_does_not_take_in_the_scores_after_it(me):
    [summary] = await me.write('7 "Queen" [Grand\n6 "U2"\n5 Blur\n4 "Oasis" [Fun]\nthanks :]')
    assert "Line 1: The review has a" in summary
    assert [await me.score(name) for name in ("Queen", "U2", "Blur", "Oasis")] == [None, 6, 5, 4]
