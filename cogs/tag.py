"""/tag: styles for an entry that the atlas lacks."""

import discord
from discord import app_commands

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import Choices, RingoCog, command
from cogs.framework.request import Request
from cogs.ui.card import Blank, Button, Card, Form
from cogs.ui.routes import route
from cogs.ui.text import listed, plain, title
from engine.catalogue.item import Item
from engine.service.catalogue.styles import MOST_STYLES

HINT = f"Up to {MOST_STYLES}, with commas between them"
# The most that a choice in autocomplete holds.
LONGEST = 100


class Tag(RingoCog):
    @command("Give styles to an entry that has none, so that it can be suggested", styles=HINT)
    async def tag(
        self, interaction: discord.Interaction, name: str, styles: str = "", domain: str = ""
    ) -> None:
        async def then(request: Request, item: Item) -> Card:
            return await (_tagged(request, item, styles) if styles else tag_form(request, item))

        await self.dispatcher.serve(interaction, about(name, "", then), domain)

    async def complete(self, interaction: discord.Interaction, option: str, typed: str) -> Choices:
        if option != "styles":
            return await super().complete(interaction, option, typed)
        *earlier, last = map(str.strip, typed.split(","))
        lists = [
            ", ".join([*earlier, genre.value])
            for genre in await super().complete(interaction, "genre", last)
        ]
        return [app_commands.Choice(name=one, value=one) for one in lists if len(one) <= LONGEST]


@action("tag")
async def tag_form(request: Request, item: Item) -> Card:
    item = item.artist or item
    request.ringo.styles.check_untagged(item)
    blank = Blank("styles", "Styles", LONGEST, hint=HINT)
    return Card(f"Styles of {item.name}", form=Form(route("save tag", item), [blank]))


@action("save tag")
async def save_tag(request: Request, item: Item) -> Card:
    return await _tagged(request, item, request.answers["styles"])


async def _tagged(request: Request, item: Item, styles: str) -> Card:
    names = [name for part in styles.split(",") if (name := part.strip())]
    await request.ringo.styles.tag(request.viewer, item, names)
    item = await request.ringo.names.get(request.viewer, (item.artist or item).id)
    return Card(
        body=f"{title(item)} is now filed under {plain(listed(item.styles))}.",
        rows=[[Button("Dossier", route("dossier", item))]],
        footer="Moderators can undo this in /mod log.",
    )
