"""Right-click a message with a music link, or another bot's now-playing card, to rate it."""

from collections.abc import Iterable, Iterator

import discord
from discord import app_commands

from cogs.choose import linked
from cogs.framework.cog import RingoCog, context_menu
from cogs.item import item_card
from cogs.ui.text import lines
from engine.catalogue.previews import Preview
from engine.domains import DEFAULT_DOMAIN


class RateThis(RingoCog):
    async def rate_this(self, interaction: discord.Interaction, message: discord.Message) -> None:
        parts: list[discord.Message | discord.MessageSnapshot] = [
            message,
            *message.message_snapshots,
        ]
        previews = [_preview(embed) for part in parts for embed in part.embeds]
        text = lines(*(part.content for part in parts))
        if message.author.bot:
            previews.append(Preview(description=lines(text, *_texts(message.components))))
        screen = linked(text, item_card, previews)
        await self.dispatcher.serve(interaction, screen, DEFAULT_DOMAIN)

    def menus(self) -> list[app_commands.ContextMenu]:
        return [context_menu("Rate this", self.rate_this)]


def _preview(embed: discord.Embed) -> Preview:
    text = lines(embed.description, *(f"{field.name}: {field.value}" for field in embed.fields))
    return Preview(embed.url or "", embed.title or "", text, embed.author.name or "")


def _texts(components: Iterable[object]) -> Iterator[str]:
    """A card that is laid out in components has its words in them, and no embed."""
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        yield from _texts(getattr(component, "children", ()))
