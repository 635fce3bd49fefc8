"""Sends every press, menu choice and submitted form along its route."""

from dataclasses import replace
from typing import Any

import discord
from discord.ext import commands

from cogs.framework.actions import action, action_of, screen_at
from cogs.framework.cog import RingoCog
from cogs.framework.request import Request
from cogs.ui.card import Card, Menu
from cogs.ui.render import GO
from cogs.ui.routes import IN_PLACE

_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Buttons(RingoCog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type not in _PRESSES:
            return
        data: Any = interaction.data
        path = data["custom_id"]
        if path.startswith(f"{GO}|"):
            path = data["values"][0]
        found = action_of(path)
        await self.dispatcher.serve(
            interaction,
            screen_at(path),
            in_place=path.startswith(IN_PLACE),
            public=bool(found and found.public),
        )


@action("held")
async def resume(request: Request, token: str) -> Card:
    return await request.pending.get(request.account, token)(request)


@action("share", public=True)
async def share(request: Request, path: str) -> Card:
    """Build the card afresh for the channel, which may not be shown all that its owner was."""
    request.ringo.posts.allow(request.viewer)
    card = await screen_at(path)(request.in_public())
    return for_everyone(card, f"Shared by {request.name}")


def for_everyone(card: Card, credit: str = "") -> Card:
    """The card as a channel sees it: a list can still be opened, but has nobody's own buttons."""
    return replace(
        card,
        public=True,
        rows=[row for row in card.rows if isinstance(row, Menu) and not row.route],
        label=credit,
    )
