import pytest

from cogs.ui.card import Button, Card
from tests.cogs.stage import Shown

SEVEN = list("1234567")


async def test_a_score_is_on_disk_when_it_is_acknowledged(me):
    card = await me.run("rate", name="Björk", score="5.5")
    assert card.ephemeral
    assert "Your score: **5.5**" in card
    assert await me.score("Björk") == 5.5


async def test_a_new_score_replaces_the_old_and_zero_clears_it(me):
    await me.run("rate", name="Beatles, The", album="help!", score="3")
    await me.run("rate", name="the beatles", album="Help!", score="6,5")
    assert await me.score(("The Beatles", "Help!")) == 6.5
    assert await me.score("The Beatles") is None
    await me.run("rate", name="The Beatles", album="Help!", score="0")
    assert await me.score(("The Beatles", "Help!")) is None


@pytest.mark.parametrize("typed", ["7+", "5 or 6", "8", "0.5", "5.55", "-1", "nan", "٥"])
async def test_a_bad_score_shows_the_accepted_form_and_changes_nothing(me, typed):
    await me.has_rated({"Björk": 4})
    card = await me.run("rate", name="Björk", score=typed, review="Should not be kept.")
    assert "one number from 1 to 7" in card
    assert await me.score("Björk") == 4
    assert not await me.stage.ringo.reviews.own(await me.viewer())


async def test_an_overlong_review_changes_nothing(me):
    card = await me.run("rate", name="Björk", score="7", review="x" * 4001)
    assert "holds up to 4,000 characters; this has 4,001" in card
    assert await me.score("Björk") is None


async def test_a_score_without_a_name_is_not_swallowed_by_the_interview(me):
    assert "Say which artist" in await me.run("rate", score="6")


async def test_only_the_first_reply_says_what_is_stored(stage, me):
    assert "`/forget` erases" in (await me.run("help")).message.content
    await stage.restart()
    assert not (await me.run("help")).message.content


async def test_others_scores_are_hidden_until_you_have_rated(me, camps):
    card = await me.run("rate", name="Queen")
    assert set(SEVEN) <= set(card.buttons)
    assert "Average" not in card
    assert "Prediction" not in card
    # Two batches of four private scores, and my own.
    assert "from 9 ratings" in await me.press(card, "6")


async def test_no_average_until_three_others_have_rated(server, me):
    for name in ("a", "b"):
        await server.member(name).has_rated({"Queen": 2})
    assert "No average yet" in await me.run("rate", name="Queen", score="6")
    await server.member("c").has_rated({"Queen": 2})
    assert "Average **3.0** from 4" in await me.run("rate", name="Queen")


@pytest.mark.parametrize(("score", "invited"), [("1", True), ("4", False), ("7", True)])
async def test_an_extreme_score_invites_a_review(me, score, invited):
    assert ("Strong feelings" in await me.run("rate", name="Queen", score=score)) == invited


async def test_an_items_card_works_after_a_restart(stage, me):
    card = await me.run("rate", name="Queen")
    await stage.restart()
    card = await me.press(card, "2")
    assert await me.score("Queen") == 2
    await me.press(card, "Clear score")
    assert await me.score("Queen") is None


async def test_the_interview_is_one_card_edited_in_place(me):
    card = first = await me.press(await me.join(), "Ask me one at a time")
    asked = []
    for _ in range(10):
        asked.append(card.title)
        assert "Average" not in card
        card = await me.press(card, "6")
        assert card.message.id == first.message.id
    assert len(set(asked)) == 10
    assert "10 of 20" in card
    picks = await me.press(card, "See my picks")
    assert len(picks.options) == 8


async def test_undo_takes_back_an_answer_or_a_mark_and_asks_again(me):
    question = await me.question()
    for answer in ("7", "Don't know"):
        following = await me.press(question, answer)
        assert following.title != question.title
        again = await me.press(following, "Undo")
        assert again.title == question.title
        assert "0 of 10" in again
    assert (await me.question()).title == question.title


async def test_dont_know_is_not_asked_again_for_three_months(stage, me):
    question = await me.question()
    await me.press(question, "Don't know")
    assert (await me.question()).title != question.title
    stage.skipped += 91 * 86_400
    assert (await me.question()).title == question.title


async def test_a_new_installation_starts_from_the_genres_you_pick(me):
    card = await me.choose(await me.question(), "jazz")
    jazz = 0
    for _ in range(6):
        jazz += "jazz" in card.embed.description.splitlines()[0]
        card = await me.press(card, "6")
    assert jazz >= 3


async def test_commands_work_in_a_dm(me):
    card = await me.in_dm.run("rate", name="Queen")
    assert not card.ephemeral
    await me.in_dm.press(card, "5")
    assert await me.score("Queen") == 5
    assert len(me.dms) == 1


async def test_albums_are_listed_ready_to_rate(me):
    albums = await me.run("albums", name="beatles")
    await me.press(await me.choose(albums, "The Beatles – Help!"), "6")
    assert "Help! (1965) · you gave **6**" in await me.run("albums", name="beatles")


async def test_a_button_from_no_known_action_is_still_answered(stage, server, me):
    card = Card("Old", rows=[[Button("Go", "retired|1")]])
    await stage.bot.dispatcher.outbox.post(server.channel.id, card)
    assert "no longer does anything" in await me.press(Shown(server.channel.last_message), "Go")


async def test_a_score_can_be_typed_as_an_import_would_read_it(me):
    assert "Your score: **5.7**" in await me.run("rate", name="Queen", score="8/10")
    await me.write('★★★½ "U2"\n50% Blur\n5 stars "Oasis"')
    assert [await me.score(name) for name in ("U2", "Blur", "Oasis")] == [5, 4, 7]


@pytest.mark.parametrize("rated", [10, 20])
async def test_joining_at_a_milestone_offers_the_digest_once(stage, me, rated):
    artists = [item for item in stage.ringo.names.catalogue.items("music") if not item.artist]
    await me.has_rated({f"id:{artist.id}": 5 for artist in artists[:rated]})
    assert (await me.join()).buttons.count("DM me picks weekly") == 1


async def test_clearing_a_score_says_so_and_how_to_get_it_back(me):
    assert "History" not in await me.run("rate", name="Queen", score="0")
    card = await me.press(await me.run("rate", name="Queen", score="6"), "Clear score")
    assert "You now have no score for it. **History** can bring one back." in card
    assert "History" in card.buttons
