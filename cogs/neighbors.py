"""/neighbors and "Compare taste": the people who agree with you."""

import discord
from discord import app_commands

from cogs.base import RingoCog, command, context_menu
from cogs.routes import action, route
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.text import counted, lines, plain, title
from cogs.visit import Visit
from engine.domains import Domain
from engine.service.profiles import Kindred

MEANING = "Correlation runs from -1 (opposites) to 1 (the same loves and hates)."


class Neighbors(RingoCog):
    @command("Whose taste is most like yours")
    async def neighbors(self, interaction: discord.Interaction, domain: str = "") -> None:
        await self.desk.serve(
            interaction, lambda visit: neighbors_card(visit, visit.domain), domain
        )

    async def compare(self, interaction: discord.Interaction, user: discord.User) -> None:
        await self.desk.serve(interaction, lambda visit: comparison(visit, user.id))

    def menus(self) -> list[app_commands.ContextMenu]:
        return [context_menu("Compare taste", self.compare)]


@action("neighbors")
async def neighbors_card(visit: Visit, domain: Domain) -> Card:
    around = await visit.ringo.profiles.neighbors(visit.viewer, domain)
    consulted = f"Ringo consulted {counted(around.consulted, 'person', 'people')}"
    if not around.closest:
        return Card(
            "No neighbours yet",
            f"{consulted}. A neighbour has rated at least three of the same things as you, and "
            "agrees about them. Rate more, or `/post` a few favourites for friends to rate.",
            rows=[[pieces.rate_more(domain)]],
        )
    return Card(
        f"{visit.whose} neighbours in {domain.name}",
        f"{consulted} and found {around.found:,} with similar taste. "
        "Only those who chose to be visible are named.",
        fields=[
            (f"{place}. {_who(kindred)}", _agreement(kindred, 3))
            for place, kindred in enumerate(around.closest, start=1)
        ],
        rows=[[pieces.rate_more(domain), Button("My visibility", route("privacy"))]],
        footer=MEANING,
        share=route("neighbors", domain),
    )


async def comparison(visit: Visit, account: int) -> Card:
    kindred = await visit.ringo.profiles.compare(visit.viewer, visit.domain, account)
    return Card(
        f"You and {_who(kindred)}",
        _agreement(kindred, 15),
        rows=[[pieces.rate_more(visit.domain)]],
        footer=MEANING,
    )


def _who(kindred: Kindred) -> str:
    if kindred.name:
        return plain(kindred.name, 60)
    return "Someone outside Discord" if kindred.outsider else "A private member"


def _agreement(kindred: Kindred, favourites: int) -> str:
    common = f"{counted(kindred.common, 'rating')} in common"
    if kindred.similarity is None:
        return f"With {common}, it is too early to say how alike you are."
    shared = " · ".join(title(item, 80) for item in kindred.favourites[:favourites])
    return lines(
        f"Correlation **{kindred.similarity:.2f}** over {common}",
        shared and f"You both love {shared}",
    )
