"""Sends every press, menu choice and submitted form along its route."""

from dataclasses import replace
from typing import Any

import discord
from discord.ext import commands

from cogs.base import RingoCog
from cogs.routes import IN_PLACE, action, action_of, screen_at
from cogs.ui.card import Card, Menu
from cogs.ui.render import GO
from cogs.visit import Visit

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
        await self.desk.serve(
            interaction,
            screen_at(path),
            in_place=path.startswith(IN_PLACE),
            public=bool(found and found.public),
        )


@action("held")
async def resume(visit: Visit, token: str) -> Card:
    return await visit.desk.held.get(visit.account, token)(visit)


@action("share", public=True)
async def share(visit: Visit, path: str) -> Card:
    """Build the card afresh for the channel, which may not be shown all that its owner was."""
    visit.ringo.posts.allow(visit.viewer)
    card = await screen_at(path)(visit.in_public())
    return for_everyone(card, f"Shared by {visit.name}")


def for_everyone(card: Card, credit: str = "") -> Card:
    """The card as a channel sees it: a list can still be opened, but has nobody's own buttons."""
    return replace(
        card,
        public=True,
        rows=[row for row in card.rows if isinstance(row, Menu) and not row.route],
        label=credit,
    )
