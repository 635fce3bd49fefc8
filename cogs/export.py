"""/export and /full: a member's data, and the catalogue, as files."""

import discord

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui.card import Attachment, Card
from engine.domains import Domain

LARGEST_FILE = 10 * 2**20  # what Discord takes from a bot


class Export(RingoCog):
    @command("Download everything that Ringo holds about you")
    async def export(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, export_card)

    @command("The whole catalogue with your ratings, as a sheet to fill in")
    async def full(self, interaction: discord.Interaction, domain: str = "") -> None:
        await self.dispatcher.serve(
            interaction, lambda request: full_card(request, request.domain), domain
        )


async def export_card(request: Request) -> Card:
    files = await request.ringo.exports.everything(request.viewer, LARGEST_FILE)
    return Card(
        "Your data",
        "The CSV holds your ratings, reviews and marks. It opens in a spreadsheet, and `/import` "
        "takes it back, here or on any other Ringo.\n"
        "The JSON holds everything that Ringo has stored about you.",
        attachments=[Attachment(*file) for file in files],
    )


@action("full")
async def full_card(request: Request, domain: Domain) -> Card:
    file = await request.ringo.exports.full(request.viewer, domain, LARGEST_FILE)
    return Card(
        f"Every {domain.noun} that Ringo knows",
        f"Open it in a spreadsheet, fill in the score column from {domain.scale} wherever you "
        "have a view, and send it back with `/import`. Rows without a score are skipped, and you "
        "can add your own.",
        attachments=[Attachment(*file)],
    )
