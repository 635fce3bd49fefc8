"""Right-click a message for predicted stars beside each of its links."""

import discord
from discord import app_commands

from cogs.choose import about
from cogs.framework.cog import RingoCog, context_menu
from cogs.framework.request import Request
from cogs.item import item_card
from cogs.ui import pieces
from cogs.ui.card import Card, Menu, Option
from cogs.ui.text import plain
from engine.service.recommend.pages import LINKS, Page


class Links(RingoCog):
    async def stars(self, interaction: discord.Interaction, message: discord.Message) -> None:
        text = " ".join([message.content, *(embed.url or "" for embed in message.embeds)])
        await self.dispatcher.serve(interaction, lambda request: stars_card(request, text), LINKS)

    def menus(self) -> list[app_commands.ContextMenu]:
        return [context_menu("Predict links", self.stars)]


async def stars_card(request: Request, text: str) -> Card:
    pages = await request.ringo.pages.predict(request.viewer, text)
    options = [
        Option(
            page.address,
            request.later(about(page.address, "", item_card, contributing=True), in_place=False),
        )
        for page in pages
    ]
    return Card(
        "How you would rate these links",
        fields=[(plain(page.address, 200), _stars(page)) for page in pages],
        rows=[Menu("Rate one; your servers can then find it too", options)],
        footer="Predicted from people's ratings alone: Ringo never opens a link.",
    )


def _stars(page: Page) -> str:
    filled = round(page.forecast.score or 0)
    unrated = "" if page.item else " · nobody here has rated it"
    return f"{'★' * filled}{'☆' * (5 - filled)} {pieces.outlook(page.forecast)}{unrated}"
