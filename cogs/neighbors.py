"""/neighbors: the people who agree with you."""

import discord

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.routes import route
from cogs.ui.text import counted, dotted, lines, plain, title
from engine.domains import Domain
from engine.service.profiles import Likeness

MEANING = (
    "Correlation runs from -1 (opposites) to 1 (the same loves and hates). "
    "The order also counts how much you have in common."
)
UNLISTED = "Private members shape your picks too, but are never listed or counted."


class Neighbors(RingoCog):
    @command("Whose taste is most like yours")
    async def neighbors(self, interaction: discord.Interaction, domain: str = "") -> None:
        await self.dispatcher.serve(
            interaction, lambda request: neighbors_card(request, request.domain), domain
        )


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
    people = [Option(one.name, route("member", domain, one.member)) for one in closest if one.name]
    return Card(
        f"{request.whose} neighbours in {domain.name}",
        UNLISTED,
        fields=[
            (f"{place}. {_who(likeness)}", _agreement(likeness))
            for place, likeness in enumerate(closest, start=1)
        ],
        rows=[Menu("See someone's taste", people), buttons],
        footer=MEANING,
        share=route("neighbors", domain),
    )


def _who(likeness: Likeness) -> str:
    return plain(likeness.name, 60) if likeness.name else "Someone outside Discord"


def _agreement(likeness: Likeness) -> str:
    common = f"{counted(likeness.common, 'rating')} in common"
    if likeness.similarity is None:
        return f"With {common}, it is too early to say how alike you are."
    shared = dotted(*(title(item, 80) for item in likeness.favourites[:3]))
    return lines(
        f"Correlation **{likeness.similarity:.2f}** over {common}",
        shared and f"You both love {shared}",
    )
