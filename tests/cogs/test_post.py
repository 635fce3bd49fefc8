import pytest

from cogs.post import KEYCAPS


def cap(score):
    return KEYCAPS[score - 1]


@pytest.fixture
async def card(server, me):
    await me.run("post", name="Queen")
    return server.posts[-1]


async def test_the_card_is_public_and_seeded_with_seven_reactions(card):
    assert [str(reaction.emoji) for reaction in card.message.reactions] == KEYCAPS[:7]
    assert "Reactions are public and buttons private" in card
    assert not card.message.content


async def test_buttons_outlive_a_restart_and_count_for_whoever_pressed(stage, server, me, card):
    other = server.member("other")
    await stage.restart()
    for _ in range(2):
        assert (await me.press(card, "6")).ephemeral
    await other.press(card, "2")
    assert (await me.score("Queen"), await other.score("Queen")) == (6, 2)
    assert stage.db.value("SELECT count(*) FROM ratings") == 2
    assert server.posts[-1].text == card.text


async def test_a_mark_on_a_public_card_is_answered_in_private(server, me, card):
    assert (await me.press(card, "Must hear")).ephemeral
    assert server.posts[-1].text == card.text


async def test_the_newest_reaction_wins_and_removing_it_restores_the_one_before(stage, me, card):
    await me.has_rated({"Queen": 3.5})
    await me.actor.react(card.message, cap(5))
    await stage.restart()
    await me.actor.react(card.message, cap(7))
    assert await me.score("Queen") == 7
    await me.actor.unreact(card.message, cap(7))
    assert await me.score("Queen") == 5
    await me.actor.unreact(card.message, cap(5))
    assert await me.score("Queen") == 3.5


async def test_reactions_unwind_in_any_order(me, card):
    for score in (2, 4, 6):
        await me.actor.react(card.message, cap(score))
    for removed, left in ((4, 6), (2, 6), (6, None)):
        await me.actor.unreact(card.message, cap(removed))
        assert await me.score("Queen") == left


async def test_removing_a_reaction_leaves_a_later_button_press_alone(stage, me, card):
    await me.actor.react(card.message, cap(2))
    await me.press(card, "6")
    await stage.restart()
    assert await me.score("Queen") == 6
    await me.actor.unreact(card.message, cap(2))
    assert await me.score("Queen") == 6


async def test_other_reactions_and_other_messages_store_nothing(stage, server, card):
    passer_by = server.member("passer-by")
    chat = await passer_by.actor.send(server.channel, "hello")
    await passer_by.actor.react(chat, cap(7))
    for emoji in ("👍", cap(9)):
        await passer_by.actor.react(card.message, emoji)
    assert stage.ringo.members.known(passer_by.id) is None


async def test_reactions_made_while_the_bot_was_down_are_picked_up(stage, server, me, card):
    newcomer = server.member("newcomer")
    await me.actor.react(card.message, cap(2))
    await stage.stop()
    await newcomer.actor.react(card.message, cap(6))
    await me.actor.unreact(card.message, cap(2))
    await stage.restart()
    assert (await newcomer.score("Queen"), await me.score("Queen")) == (6, None)


async def test_a_reaction_left_showing_does_not_bring_back_someone_erased(stage, me, card):
    await me.actor.react(card.message, cap(6))
    await me.press(await me.run("forget"), "Erase everything")
    await stage.restart()
    assert stage.ringo.members.known(me.id) is None


async def test_reactions_work_in_a_dm(me):
    await me.in_dm.run("post", name="Queen")
    [card] = [shown for shown in me.dms if shown.title == "Queen"]
    await me.user.set_reaction(card.message, cap(6), reacted=True)
    assert await me.score("Queen") == 6
    await me.user.set_reaction(card.message, cap(6), reacted=False)
    assert await me.score("Queen") is None


async def test_a_doubtful_name_is_settled_in_private_before_anything_is_posted(server, me):
    picker = await me.run("post", name="Radiohed")
    assert picker.ephemeral
    assert not server.posts
    await me.choose(picker, "Radiohead")
    assert [post.title for post in server.posts] == ["Radiohead"]
    await me.actor.react(server.posts[0].message, cap(4))
    assert await me.score("Radiohead") == 4


async def test_buttons_still_work_where_the_bot_may_not_react(stage, server, me):
    stage.env.inject_error("PUT", "/channels/*/reactions/*", status=403, code=50013)
    await me.run("post", name="Queen")
    assert not server.posts[-1].message.reactions
    await me.press(server.posts[-1], "3")
    assert await me.score("Queen") == 3


@pytest.mark.parametrize("while_down", [False, True])
async def test_clearing_a_cards_reactions_withdraws_no_rating(stage, server, me, card, while_down):
    await me.actor.react(card.message, cap(6))
    if while_down:
        await stage.stop()
    # SimCord's members cannot clear reactions, so the bot's account stands in for a moderator.
    await stage.bot.http.clear_reactions(server.channel.id, card.message.id)
    await server.member("other").actor.react(card.message, cap(2))
    await stage.restart()
    assert await me.score("Queen") == 6
