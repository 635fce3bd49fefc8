"""/privacy and /forget."""

import discord
from discord import ButtonStyle

from cogs.base import RingoCog, command
from cogs.routes import action, in_place, route
from cogs.ui.card import RED, Button, Card
from cogs.visit import Visit

NOTICE = {
    "What is stored": (
        "Your Discord id, the servers where you use Ringo, and your ratings, marks, reviews, "
        "additions, reports and settings. Chat is never stored; no model learns from your words."
    ),
    "Who sees it": (
        "Your ratings inform everyone's predictions, but no card shows your score to anyone else, "
        "and an average needs three other raters. In a tiny server, people may still guess. "
        "Reviews and names that you add reach only people who use Ringo in a server with you. "
        "Reviews carry no name unless you sign them. Whoever runs this bot can read its database."
    ),
    "Taking it back": (
        "`/export` gives you all of it. `/forget` erases it at once; backups expire within "
        "a month, and restoring one does not bring you back."
    ),
}
IF_VISIBLE = (
    "people who share a server with you can see your name among their neighbours, how closely "
    "you agree, and which favourites you share. They never see your scores."
)


class Privacy(RingoCog):
    @command("What Ringo stores, who sees it, and whether you are visible")
    async def privacy(self, interaction: discord.Interaction) -> None:
        await self.desk.serve(interaction, privacy_card)

    @command("Erase everything that Ringo holds about you")
    async def forget(self, interaction: discord.Interaction) -> None:
        await self.desk.serve(interaction, confirm_forget)


@action("privacy")
async def privacy_card(visit: Visit) -> Card:
    visible = visit.ringo.members.is_visible(visit.viewer)
    if visible:
        standing = ("You are visible", f"This means that {IF_VISIBLE}")
    else:
        standing = (
            "You are private",
            f"Nobody sees your name. If you become visible, {IF_VISIBLE}",
        )
    buttons = [
        Button("Become private" if visible else "Become visible", in_place("visible", not visible)),
        Button("Erase everything", route("forget"), ButtonStyle.danger),
    ]
    return Card("Your privacy", fields=[*NOTICE.items(), standing], rows=[buttons])


@action("visible")
async def set_visible(visit: Visit, visible: bool) -> Card:
    await visit.ringo.members.set_visible(visit.viewer, visible)
    return await privacy_card(visit)


@action("forget")
async def confirm_forget(visit: Visit) -> Card:
    buttons = [
        Button("Erase everything", in_place("erase"), ButtonStyle.danger),
        Button("Keep my data", in_place("keep")),
    ]
    return Card(
        "Erase everything?",
        "Your ratings, reviews, marks and settings go, in every server and domain. "
        "This cannot be undone, so `/export` first if you would like a copy.",
        rows=[buttons],
        colour=RED,
    )


@action("erase")
async def erase(visit: Visit) -> Card:
    await visit.ringo.erasure.forget(visit.viewer)
    visit.desk.held.forget(visit.account)
    return Card(body="Erased. Ringo holds nothing about you, until you next use it.")


@action("keep")
async def keep(visit: Visit) -> Card:
    return Card(body="Nothing was erased.")
