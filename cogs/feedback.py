"""/feedback: report a wrong entry, a review or a bug."""

import discord

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui.card import Blank, Card, Form
from cogs.ui.routes import route
from engine.catalogue.item import Item
from engine.service.moderation.reports import LONGEST_REPORT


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
        async def file(request: Request, item: Item | None = None) -> Card:
            return _thanks(await self.ringo.reports.submit(request.viewer, text, item))

        await self.dispatcher.serve(
            interaction, about(name, album, file, addable=False) if name else file, domain
        )


@action("report")
async def item_form(request: Request, item: Item) -> Card:
    return _form(f"Report {item.name}", route("send report", item))


@action("report review")
async def review_form(request: Request, review: int) -> Card:
    return _form("Report a review", route("send review report", review))


@action("send report")
async def report_item(request: Request, item: Item) -> Card:
    return _thanks(
        await request.ringo.reports.submit(request.viewer, request.answers["text"], item)
    )


@action("send review report")
async def report_review(request: Request, review: int) -> Card:
    text = request.answers["text"]
    return _thanks(await request.ringo.reports.submit(request.viewer, text, review=review))


def _form(heading: str, to: str) -> Card:
    blank = Blank("text", "What is wrong?", LONGEST_REPORT, hint="It is sent without your name.")
    return Card(heading, form=Form(to, [blank]))


def _thanks(to_moderators: bool) -> Card:
    readers = "the server's moderators, who may pass it on to " * to_moderators
    return Card(
        body=f"Thank you. That has gone, without your name, to {readers}whoever runs this bot."
    )
