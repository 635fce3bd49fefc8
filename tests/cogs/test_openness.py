"""The choice between private and open."""


async def test_joining_asks_once_in_each_server_and_never_in_a_dm(stage, me):
    assert not (await me.in_dm.join()).question
    question = (await me.join()).question
    assert question.ephemeral
    assert "past and imported scores" in question
    await stage.restart()
    assert not (await me.join()).question
    assert "You are private here" in await me.run("privacy")
    assert (await stage.server("Elsewhere").member(me).join()).question


async def test_being_open_in_one_server_shows_nothing_in_another(stage, server, me):
    elsewhere = stage.server("Elsewhere")
    there, near, far = elsewhere.member(me), server.member("near"), elsewhere.member("far")
    await me.has_rated({"Queen": 6.3})
    opened = await me.press((await me.join()).question, "Be open here")
    kept = await there.press((await there.join()).question, "Stay private")
    assert (opened.title, kept.title) == ("You are open here", "You are private here")
    assert "**6.3** from 1 rating" in await near.run("dossier", name="Queen")
    assert "**6.3** from 1 rating" in await near.in_dm.run("dossier", name="Queen")
    assert "6.3" not in await far.run("dossier", name="Queen")
    assert "not chosen to be open" in await far.right_click("Compare taste", there.actor)

    await me.in_dm.press(await me.in_dm.run("privacy"), "Become private everywhere")
    assert "6.3" not in await near.run("dossier", name="Queen")


async def test_a_card_shared_elsewhere_leaves_out_those_who_are_open_here(stage, server, me):
    friend, elsewhere = server.member("friend"), stage.server("Elsewhere")
    await friend.has_rated({"Queen": 6.3})
    await friend.opens()
    await me.run("help")
    there = elsewhere.member(me)
    await there.press(await there.run("dossier", name="Queen"), "Share here")
    assert "6.3" not in elsewhere.posts[-1]
