"""/neighbors and "Compare taste": the people who agree with you."""

import discord
from discord import app_commands

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command, context_menu
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.routes import route
from cogs.ui.text import counted, lines, plain, title
from engine.domains import Domain
from engine.service.profiles import Likeness

MEANING = "Correlation runs from -1 (opposites) to 1 (the same loves and hates)."
UNLISTED = "Private members shape your picks too, but are never listed or counted."


class Neighbors(RingoCog):
    @command("Whose taste is most like yours")
    async def neighbors(self, interaction: discord.Interaction, domain: str = "") -> None:
        await self.dispatcher.serve(
            interaction, lambda request: neighbors_card(request, request.domain), domain
        )

    async def compare(self, interaction: discord.Interaction, user: discord.User) -> None:
        await self.dispatcher.serve(interaction, lambda request: comparison(request, user.id))

    def menus(self) -> list[app_commands.ContextMenu]:
        return [context_menu("Compare taste", self.compare)]


@action("neighbors")
async def neighbors_card(request: Request, domain: Domain) -> Card:
    closest = await request.ringo.profiles.neighbors(request.viewer, domain)
    buttons = [pieces.rate_more(domain), Button("My privacy", route("privacy"))]
    if not closest:
        return Card(
            "No neighbours to show yet",
            "A neighbour has rated at least three of the same things as you, and agrees about "
            f"them. {UNLISTED} Rate more, or `/post` a few favourites for friends to rate.",
            rows=[buttons],
        )
    return Card(
        f"{request.whose} neighbours in {domain.name}",
        UNLISTED,
        fields=[
            (f"{place}. {_who(likeness)}", _agreement(likeness, 3))
            for place, likeness in enumerate(closest, start=1)
        ],
        rows=[buttons],
        footer=MEANING,
        share=route("neighbors", domain),
    )


async def comparison(request: Request, account: int) -> Card:
    likeness = await request.ringo.profiles.compare(request.viewer, request.domain, account)
    return Card(
        f"You and {_who(likeness)}",
        _agreement(likeness, 15),
        rows=[[pieces.rate_more(request.domain)]],
        footer=MEANING,
    )


def _who(likeness: Likeness) -> str:
    return plain(likeness.name, 60) if likeness.name else "Someone outside Discord"


def _agreement(likeness: Likeness, favourites: int) -> str:
    common = f"{counted(likeness.common, 'rating')} in common"
    if likeness.similarity is None:
        return f"With {common}, it is too early to say how alike you are."
    shared = " · ".join(title(item, 80) for item in likeness.favourites[:favourites])
    return lines(
        f"Correlation **{likeness.similarity:.2f}** over {common}",
        shared and f"You both love {shared}",
    )
