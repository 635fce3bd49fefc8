"""/privacy and /forget."""

import discord
from discord import ButtonStyle
from discord.ext import commands

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui.card import RED, Button, Card
from cogs.ui.openness import IF_OPEN, IF_PRIVATE
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted

NOTICE = {
    "What is stored": (
        "Your Discord id, the servers where you use Ringo, and your ratings, marks, reviews, "
        "additions, recommendations, nominations, votes, reports and settings. Chat is never "
        "stored; no model learns from your words."
    ),
    "Who sees it": (
        "Your ratings inform everyone's picks and predictions. Someone who studies their own "
        "picks closely may guess whether you liked a thing, and several people who compare notes "
        "may work out a score. Reviews and names that you add reach only people who use Ringo in "
        "a server with you. Reviews carry no name unless you sign them. Whoever runs this bot can "
        "read its database."
    ),
    "What is sent elsewhere": (
        "Artists' names and music links may be looked up, with nothing about you. If you `/link` "
        "ListenBrainz or Last.fm, Ringo keeps that name and your play counts, and sends the name "
        "there daily and for `/np`, until you `/unlink`."
    ),
    "Taking it back": (
        "`/export` gives you all of it. `/forget` erases it at once; backups expire within "
        "a month, and restoring one does not bring you back."
    ),
}


class Privacy(RingoCog):
    @command("What Ringo stores, who sees it, and whether you are open here")
    async def privacy(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, privacy_card)

    @command("Erase everything that Ringo holds about you")
    async def forget(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, confirm_forget)

    @commands.Cog.listener()
    async def on_member_erased(self, account: int) -> None:
        self.dispatcher.roll_calls.forget(account)


@action("privacy")
async def privacy_card(request: Request) -> Card:
    open_in, here = request.ringo.members.open_in(request.viewer), request.viewer.server
    if here in open_in:
        standing = _standing(is_open=True)
        buttons = [Button("Become private", in_place("open", False))]
    elif here:
        heading, meaning = _standing(is_open=False)
        standing = (heading, f"{meaning}\nIf you become open, {IF_OPEN}")
        buttons = [Button("Be open here", in_place("open", True))]
    else:
        where = f"open in {counted(len(open_in), 'server')}" if open_in else "private everywhere"
        standing = (f"You are {where}", "Use `/privacy` in a server to choose for that server.")
        buttons = [Button("Become private everywhere", in_place("open", False))] if open_in else []
    buttons.append(Button("Recommendations", route("recommended")))
    buttons.append(Button("Erase everything", route("forget"), ButtonStyle.danger))
    return Card("Your privacy", fields=[standing, *NOTICE.items()], rows=[buttons])


@action("open")
async def set_open(request: Request, is_open: bool) -> Card:
    await request.ringo.members.set_open(request.viewer, is_open)
    return await privacy_card(request)


@action("answer open")
async def answer_question(request: Request, is_open: bool) -> Card:
    """A short card, so that the picks above it stay in sight."""
    await request.ringo.members.set_open(request.viewer, is_open)
    return Card(*_standing(is_open), rows=[[Button("My privacy", in_place("privacy"))]])


def _standing(is_open: bool) -> tuple[str, str]:
    state, meaning = ("open", IF_OPEN) if is_open else ("private", IF_PRIVATE)
    return f"You are {state} here", f"This means that {meaning}"


@action("visible")
async def set_visible(request: Request, visible: bool) -> Card:
    """On an old card, which did not say that scores would be shown, and so cannot open them."""
    return await privacy_card(request) if visible else await set_open(request, False)


@action("forget")
async def confirm_forget(request: Request) -> Card:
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
async def erase(request: Request) -> Card:
    finished = await request.ringo.erasure.forget(request.viewer)
    request.pending.forget(request.account)
    request.outbox.client.dispatch("member_erased", request.account)
    if not finished:
        return Card(
            body="Your data is no longer linked to your account. Ringo's disk is in trouble, "
            "so it will finish deleting as soon as it can; you need do nothing more."
        )
    return Card(body="Erased. Ringo holds nothing about you, until you next use it.")


@action("keep")
async def keep(request: Request) -> Card:
    return Card(body="Nothing was erased.")
