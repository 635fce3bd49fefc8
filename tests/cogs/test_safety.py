"""Whatever members type, it stays text and fits in a message."""

import re

from discord import app_commands
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cogs.ui import render
from cogs.ui.card import Button, Card
from cogs.ui.text import clip, escape, plain, size
from engine.service.catalogue.names import reference

MARKUP = st.text("\\*_~`|[]<>#:/@-+.1 \n()!aé😀", max_size=40)
HOSTILE = "# big\n[x](https://example.org) [y](https://example.org) @everyone <@&1>\n> quote\n1. a"


async def test_no_message_can_ping_anyone(stage, server, me):
    await server.member("author").run("rate", name="Queen", review=HOSTILE)
    await me.run("predict", name="@everyone")
    await me.run("rate", name="Queen", score="@here")
    await me.press(await me.run("dossier", name="Queen"), "Share here")
    await me.actor.send(server.channel, f"{stage.bot.user.mention} dossier @everyone")
    await me.write("? @everyone")
    sent = [
        request.json.get("data", request.json)
        for request in stage.env.http_requests
        if isinstance(request.json, dict)
    ]
    messages = [body for body in sent if body.get("embeds") or body.get("content")]
    assert len(messages) >= 7
    assert all(body["allowed_mentions"] == {"parse": []} for body in messages)
    assert "@everyone" not in str(messages).replace("'label': '@everyone", "")


async def test_markdown_is_shown_literally(server, me):
    await server.member("author").run("rate", name="*NSYNC", review=HOSTILE)
    card = await me.run("dossier", name="*NSYNC")
    assert card.title == r"\*NSYNC"
    assert r"> \# big" in card
    assert r"\[x\](https\://example.org) \[y\](https\://example.org)" in card
    await me.run("add", name="a_b_c")
    picker = await me.run("rate", name="a_b_d")
    # A menu shows no markdown, so there a backslash would be seen.
    assert (r"a\_b\_c" in picker, "a_b_c" in picker.options) == (True, True)


@given(MARKUP)
def test_escaped_text_renders_as_itself(text):
    tokens = MarkdownIt().enable("strikethrough").parse(plain(text, 999))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert all(child.type == "text" for child in inline)
    assert "".join(child.content for child in inline) == " ".join(text.split())


@given(MARKUP, st.integers(2, 30))
def test_clipping_fits_and_leaves_no_half_escape(text, limit):
    clipped = clip(escape(text), limit)
    assert size(clipped) <= limit
    assert not re.sub(r"\\.", "", clipped.removesuffix("…")).endswith("\\")


async def test_any_card_fits_discords_limits():
    huge = "😀" * 5000
    [embed] = render.message(Card(huge, huge, [(huge, huge)] * 30, footer=huge))["embeds"]
    fields = [text for field in embed.fields for text in (field.name, field.value)]
    assert sum(map(size, [embed.title, embed.description, embed.footer.text, *fields])) <= 6000


async def test_the_longest_names_and_reviews_fit_every_card(stage, server, me):
    """SimCord rejects an oversized message, which the dispatcher logs as an error."""
    ringo, music = stage.ringo, stage.ringo.domains["music"]
    crowd = [await server.member("_" * 31 + str(n)).viewer() for n in range(5)]
    for number in range(24):
        artist = await ringo.names.add(
            crowd[0], music, f"{number}" + "😀" * 48 + "*_" * 125, note="[" * 60
        )
        album = await ringo.names.add(crowd[0], music, "|" * 300, artist)
        for viewer in [*crowd, await me.viewer()] if number < 6 else crowd:
            await ringo.ratings.rate(viewer, album, 1 if number % 2 else 7)
            await ringo.reviews.write(viewer, album, "`\n" * 2000, signed=True)
    await stage.refit()
    for command in ("rate", "predict", "dossier", "albums", "post", "add"):
        assert (await me.run(command, name=reference(artist))).embed
    for command in ("suggest", "avoid"):
        assert len((await me.run(command, kind="albums")).embed.fields) == 8
    assert len((await me.run("charts", kind="albums")).options) == 12
    profile = await me.run("profile")
    for label in ("My ratings", "My reviews", "Neighbours"):
        assert (await me.press(profile, label)).title


def walk(stage):
    return [c for c in stage.bot.tree.walk_commands() if isinstance(c, app_commands.Command)]


async def test_every_command_is_described(stage):
    for command in walk(stage):
        for described in (command, *command.parameters):
            assert 3 <= len(described.description) <= 100, (command.name, described.name)


async def test_help_names_every_command(stage, me):
    card = await me.run("help")
    names = {c.name for c in stage.bot.tree.get_commands()}
    assert {name for name in names if f"`/{name}`" not in card and f"*{name}*" not in card} == {
        "help"
    }


async def test_personal_commands_can_be_installed_by_a_member(stage):
    for command in stage.bot.tree.get_commands():
        definition = command.to_dict(stage.bot.tree)
        anywhere = (definition["integration_types"], definition["contexts"]) == ([0, 1], [0, 1, 2])
        assert anywhere == (command.name != "mod")


async def test_no_privileged_intent_is_asked_for(stage):
    assert stage.bot.intents.value == 13825


async def test_no_custom_id_is_sent_twice_in_a_message():
    again, other = Button("Again", "a"), Button("Other", "b")
    view = render.message(Card(rows=[[again, again], [again], [other, again]]))["view"]
    rows = [[part["custom_id"] for part in row["components"]] for row in view.to_components()]
    assert rows == [["a"], ["b"]]
