"""/together: picks for a group, with nobody left miserable."""

from contextlib import suppress

import discord
from discord import ButtonStyle

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.item import give_mark, item_card
from cogs.suggest import Kind, wish_of
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.picks import subject
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, dotted, lines, title
from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.ratings import Mark
from engine.service.recommend.groups import LARGEST_GROUP, Gathering


class Together(RingoCog):
    @command("Picks for everyone who joins: a listening party, or a film night")
    async def together(
        self,
        interaction: discord.Interaction,
        kind: Kind = "artists",
        genre: str = "",
        domain: str = "",
    ) -> None:
        async def screen(request: Request) -> Card:
            if request.in_dm:
                raise RingoError("Nobody else can join here; use /together in a server or a group.")
            wish = wish_of(request, kind, genre)
            self.ringo.posts.allow(request.viewer)
            return await _card(request, await self.ringo.groups.open(request.viewer, wish))

        await self.dispatcher.serve(interaction, screen, domain, public=True)


@action("attend", public=True)
async def attend(request: Request, gathering: int, coming: bool) -> Card:
    return await _card(
        request, await request.ringo.groups.attend(request.viewer, gathering, coming=coming)
    )


@action("group pick")
async def open_pick(request: Request, item: Item, gathering: int) -> Card:
    refusal = in_place("veto", item, gathering, request.message)
    return await item_card(request, item, refusal=refusal)


@action("veto")
async def veto(request: Request, item: Item, gathering: int, message: int) -> Card:
    """Takes the pick off the group's card too, without saying who refused it."""
    own = await give_mark(request, item, Mark.NEVER)
    await request.defer()
    # The mark stands even if the gathering has ended, or its card is out of the bot's reach.
    with suppress(RingoError, discord.HTTPException):
        group = await request.ringo.groups.current(request.viewer, gathering)
        await request.outbox.edit(request.channel, message, await _card(request, group))
    return own


async def _card(request: Request, gathering: Gathering) -> Card:
    wish, guests = gathering.wish, gathering.guests
    links = await request.ringo.advice.links(gathering.picks)
    picks = lines(
        *(
            dotted(f"`{n}` {title(item)}", pieces.listen(links.get(item.id, "")))
            for n, item in enumerate(gathering.picks, start=1)
        )
    )
    if len(guests) < 2:
        picks = "Picks appear once two people are in."
    elif not picks:
        picks = "Ringo sees nothing that all of you would enjoy. More ratings will help."
    strangers = ""
    if gathering.strangers:
        strangers = (
            f"{counted(gathering.strangers, 'of you has', 'of you have')} rated no "
            f"{wish.domain.plural} yet. Rate a few, then press **I'm in** again."
        )
    buttons = [
        Button("I'm in", in_place("attend", gathering.id, True), ButtonStyle.success),
        Button("I'm out", in_place("attend", gathering.id, False)),
        Button(f"Rate some {wish.domain.plural}", route("interview", wish.domain)),
    ]
    opener = pieces.opener(
        gathering.picks,
        "Open one to rate it or rule it out",
        lambda item: route("group pick", item, gathering.id),
    )
    return Card(
        f"Picking {subject(wish)} together",
        picks,
        fields=[
            (f"In: {len(guests)} of up to {LARGEST_GROUP}", ", ".join(map(pieces.named, guests))),
            ("Have your say", strangers),
        ],
        rows=[opener, buttons],
        footer="Joining shows your name here, but not your scores.",
        public=True,
    )
