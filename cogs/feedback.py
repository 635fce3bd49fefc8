"""/feedback: report a wrong entry, a review or a bug."""

import discord

from cogs.base import RingoCog, command
from cogs.choose import about
from cogs.routes import action, route
from cogs.ui.card import Blank, Card, Form
from cogs.visit import Visit
from engine.catalogue.item import Item
from engine.service.reports import LONGEST_REPORT


class Feedback(RingoCog):
    @command(
        "Report a wrong entry or a bug; a review has its own Report button",
        text="What is wrong",
        name="The entry that it is about, if any",
    )
    async def feedback(
        self,
        interaction: discord.Interaction,
        text: str,
        name: str = "",
        album: str = "",
        domain: str = "",
    ) -> None:
        async def file(visit: Visit, item: Item | None = None) -> Card:
            return _thanks(await self.ringo.reports.submit(visit.viewer, text, item))

        await self.desk.serve(
            interaction, about(name, album, file, addable=False) if name else file, domain
        )


@action("report")
async def item_form(visit: Visit, item: Item) -> Card:
    return _form(f"Report {item.name}", route("send report", item))


@action("report review")
async def review_form(visit: Visit, review: int) -> Card:
    return _form("Report a review", route("send review report", review))


@action("send report")
async def report_item(visit: Visit, item: Item) -> Card:
    return _thanks(await visit.ringo.reports.submit(visit.viewer, visit.answers["text"], item))


@action("send review report")
async def report_review(visit: Visit, review: int) -> Card:
    text = visit.answers["text"]
    return _thanks(await visit.ringo.reports.submit(visit.viewer, text, review=review))


def _form(heading: str, to: str) -> Card:
    blank = Blank("text", "What is wrong?", LONGEST_REPORT, hint="It is sent without your name.")
    return Card(heading, form=Form(to, [blank]))


def _thanks(to_moderators: bool) -> Card:
    readers = "the server's moderators, who may pass it on to " * to_moderators
    return Card(
        body=f"Thank you. That has gone, without your name, to {readers}whoever runs this bot."
    )
