"""Servers that the bot is not in, has left, or may do only some things in."""

import pytest
from simcord import interactions

from tests.cogs.test_import import OWN, bring


@pytest.fixture
def installed_by(monkeypatch):
    """Who authorised the app, which SimCord leaves out of its interactions."""
    owners, build = {}, interactions.base_payload

    def with_owners(*arguments, **options):
        record, payload = build(*arguments, **options)
        return record, payload | {"authorizing_integration_owners": owners}

    monkeypatch.setattr(interactions, "base_payload", with_owners)
    return owners


async def test_a_server_with_only_the_commands_is_told_so(server, me, operator, installed_by):
    await server.remove_bot()
    installed_by["0"] = str(server.guild.id)
    thanks = await me.run("feedback", text="A bug.")
    assert "not its bot" in thanks
    assert "scope=bot" in thanks
    assert "moderators" not in thanks.embed.description
    assert "Reactions" not in await me.run("post", name="Queen")
    installed_by.clear()
    assert "A bug." in await operator.run("mod queue")


async def test_pressing_anothers_card_does_not_make_it_a_ringo_server(server, me, installed_by):
    await server.remove_bot()
    installed_by["1"] = str(me.id)
    await me.run("post", name="Queen")
    other = server.member("other")
    dossier = await other.press(server.posts[-1], "Dossier")
    thanks = await other.fill(await other.press(dossier, "Report a mistake"), text="Wrong.")
    assert "moderators" not in thanks
    assert "not its bot" not in thanks, "the server has installed nothing"


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_server_is_cleared_a_week_after_the_bot_leaves(stage, server, me, mod, while_down):
    await me.run("rate", name="Queen", score="6")
    await mod.run("mod channel", domain="films")
    await mod.run("mod club")
    await mod.run("mod feed")
    await stage.pass_time()
    await server.remove_bot(while_down=while_down)
    await stage.pass_time()
    posted = len(server.posts)
    await stage.pass_time(days=6)
    assert stage.db.value("SELECT count(*) FROM clubs") == 1
    await stage.pass_time(days=2)
    assert len(server.posts) == posted
    for table in ("clubs", "club_weeks", "feeds", "channels", "memberships", "actions"):
        assert not stage.db.value(f"SELECT count(*) FROM {table}")
    assert (await me.run("rate", name="Queen")).title == "Queen", "the channel is about music again"
    assert await me.in_dm.score("Queen") == 6


async def test_a_server_that_invites_the_bot_back_finds_all_as_it_was(stage, server, me, mod):
    await mod.run("mod hide", name="Queen")
    await server.remove_bot()
    await stage.pass_time()
    await stage.pass_time(days=3)
    await stage.restart()
    await stage.pass_time()
    await stage.pass_time(days=8)
    assert "hidden that entry" in await me.run("rate", name="Queen")


@pytest.mark.slow
async def test_many_names_from_a_server_that_is_gone_break_nothing(stage, server, me):
    links = "".join(f"links,https://example.org/{n},,5\n" for n in range(1200))
    await bring(server.member("collector"), OWN + links)
    await me.run("help")
    await server.remove_bot(while_down=True)
    for _ in range(2):
        for command in ("suggest", "rate"):
            card = await me.in_dm.run(command, domain="links")
            assert card.buttons
            assert "example.org" not in repr(card)
        await stage.pass_time()


@pytest.mark.parametrize(
    ("permission", "name", "seen"),
    [
        ("add_reactions", "Add Reactions", True),
        ("read_message_history", "Read Message History", True),
        ("view_channel", "View Channel", False),
    ],
)
async def test_a_post_names_the_permission_that_reactions_need(server, me, permission, name, seen):
    await server.deny(permission)
    card = await me.run("post", name="Queen")
    assert ("Reactions are public" in card) == seen
    assert any(name in aside for aside in card.asides)
    assert len(server.posts) == 1


async def test_a_club_is_refused_by_the_name_of_the_missing_permission(server, mod):
    await server.deny("attach_files")
    assert "without Attach Files;" in await mod.run("mod club")
    await server.deny("add_reactions")
    assert "without Add Reactions" in await mod.run("mod club")


async def test_a_club_that_cannot_post_tells_a_moderator_why(stage, server, me, mod):
    await mod.run("mod club")
    await server.deny("send_messages")
    await stage.pass_time()
    assert "has stopped" not in await me.run("help")
    assert "has stopped until Ringo has Send Messages" in await mod.run("help")
    await stage.pass_time(seconds=3600)
    await server.deny()
    await stage.pass_time(seconds=3600)
    assert len(server.posts) == 1
    assert "has stopped" not in await mod.run("help")
