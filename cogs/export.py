"""/export and /full: a member's data, and the catalogue, as files."""

import discord

from cogs.base import RingoCog, command
from cogs.routes import action
from cogs.ui.card import Attachment, Card
from cogs.visit import Visit
from engine.domains import Domain

LARGEST_FILE = 10 * 2**20  # what Discord takes from a bot


class Export(RingoCog):
    @command("Download everything that Ringo holds about you")
    async def export(self, interaction: discord.Interaction) -> None:
        await self.desk.serve(interaction, export_card)

    @command("The whole catalogue with your ratings, as a sheet to fill in")
    async def full(self, interaction: discord.Interaction, domain: str = "") -> None:
        await self.desk.serve(interaction, lambda visit: full_card(visit, visit.domain), domain)


async def export_card(visit: Visit) -> Card:
    files = await visit.ringo.exports.everything(visit.viewer, LARGEST_FILE)
    return Card(
        "Your data",
        "The CSV holds your ratings, reviews and marks. It opens in a spreadsheet, and `/import` "
        "takes it back, here or on any other Ringo.\n"
        "The JSON holds everything that Ringo has stored about you.",
        attachments=[Attachment(*file) for file in files],
    )


@action("full")
async def full_card(visit: Visit, domain: Domain) -> Card:
    file = await visit.ringo.exports.full(visit.viewer, domain, LARGEST_FILE)
    return Card(
        f"Every {domain.noun} that Ringo knows",
        f"Open it in a spreadsheet, fill in the score column from {domain.scale} wherever you "
        "have a view, and send it back with `/import`. Rows without a score are skipped, and you "
        "can add your own.",
        attachments=[Attachment(*file)],
    )
