from datetime import UTC, datetime

from cogs.post import KEYCAPS


async def test_a_week_of_the_club(stage, server, mod, camps):
    await mod.run("mod club")
    await stage.pass_time()
    [card] = server.posts
    assert "The album of the week" in card
    for fan, score in zip(camps["rock"], (7, 6, 6, 5), strict=False):
        await fan.actor.react(card.message, KEYCAPS[score - 1])
    await camps["rap"][0].fill(await camps["rap"][0].press(card, "Write a review"), text="Not bad!")
    await stage.restart()
    await stage.pass_time(days=6)
    assert len(server.posts) == 1

    await stage.pass_time(days=1)
    _, verdict, following = server.posts
    assert verdict.title == f"The verdict on {card.title}"
    assert "Average **6.0** from 4 ratings" in verdict
    assert "Not bad!" in verdict
    assert "2 gave 6" in verdict.message.attachments[0].description
    assert following.title != card.title


async def test_a_verdict_from_three_would_give_their_scores_away(stage, server, mod, camps):
    await mod.run("mod club", domain="films")
    await stage.pass_time()
    assert "The film of the week" in server.posts[0]
    for fan in camps["rock"][:3]:
        await fan.press(server.posts[0], "9")
    await stage.pass_time(days=7)
    assert "Too few of you" in server.posts[1]
    assert not server.posts[1].message.attachments


async def test_downtime_costs_the_club_its_missed_weeks_and_no_more(stage, server, mod):
    await mod.run("mod club")
    await stage.pass_time()
    await stage.pass_time(days=30)
    await stage.pass_time()
    assert len(server.posts) == 3
    await mod.run("mod club", stop=True)
    await stage.pass_time(days=30)
    assert len(server.posts) == 3


async def test_the_club_can_meet_on_a_chosen_day(stage, mod):
    await mod.run("mod club", day="Friday", hour=19)
    due = datetime.fromtimestamp(stage.db.value("SELECT due_at FROM clubs"), UTC)
    assert f"{due:%A %H:%M}" == "Friday 19:00"


async def test_a_failed_post_is_tried_again_without_repeating_the_verdict(stage, server, mod):
    await mod.run("mod club")
    stage.env.inject_error(
        "POST", f"/channels/{server.channel.id}/messages", status=403, code=50013
    )
    await stage.pass_time()
    assert not server.posts
    await stage.pass_time(seconds=3600)
    assert len(server.posts) == 1


async def test_a_starter_set_gets_everyone_rating_the_same_things(server, me, mod):
    assert "Posted 5 cards" in await mod.run("mod starter", count=5)
    await mod.run("mod starter", count=2)
    assert len({post.title for post in server.posts}) == 7
    await me.actor.react(server.posts[0].message, KEYCAPS[5])
    assert "1 rating" in await me.run("profile")
