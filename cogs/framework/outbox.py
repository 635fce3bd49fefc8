"""Sends cards to channels and DMs, outside any interaction."""

from dataclasses import replace
from typing import Any

import discord

from cogs.ui import render
from cogs.ui.card import Button, Card, with_button
from cogs.ui.routes import route
from cogs.ui.text import dotted, lines
from engine.errors import RingoError
from engine.service.ringo import Ringo

# Cannot message this user; no server in common; no access to the channel.
_CLOSED_DM = {50007, 50278, 50001}
_UNKNOWN_CHANNEL = 10003
_OPENING_TOO_FAST = 40003


class NoDM(RingoError):
    """A DM cannot be sent just now."""


class ClosedDM(NoDM):
    def __init__(self) -> None:
        super().__init__("Ringo cannot DM you: your privacy settings do not allow it.")


class Outbox:
    def __init__(self, client: discord.Client, ringo: Ringo, label: str = "") -> None:
        """`label` heads every card, as when the community is simulated."""
        self.client, self.ringo, self._label = client, ringo, label

    def finish(self, card: Card, notice: str = "", *, shareable: bool = False) -> Card:
        if card.share and shareable and not card.public:
            card = with_button(card, Button("Share here", route("share", card.share)))
        return replace(
            card,
            label=dotted(card.label, self._label),
            lead=lines(card.lead, notice),
        )

    def channel(self, channel: int | None) -> discord.PartialMessageable:
        return self.client.get_partial_messageable(channel or 0)

    async def post(self, channel: int, card: Card, **options: Any) -> None:
        """Send a card to a channel, outside any interaction."""
        sent = await self.channel(channel).send(**render.message(self.finish(card)), **options)
        if card.when_sent:
            await card.when_sent(sent)

    async def edit(self, channel: int, message: int, card: Card) -> None:
        """Replace one of the bot's cards in a channel, outside any interaction."""
        sent = self.channel(channel).get_partial_message(message)
        await sent.edit(**render.edit(self.finish(card)))

    async def dm(self, member: int, account: int, card: Card, **options: Any) -> None:
        """DM a member who asked for it. Their channel is stored, as opening many is limited."""
        try:
            channel = await self.ringo.members.dm_channel(member)
            if channel is None:
                channel = (await self.client.create_dm(discord.Object(account))).id
                await self.ringo.members.keep_dm_channel(member, channel)
            await self.post(channel, card, **options)
        except discord.HTTPException as error:
            if error.code == _UNKNOWN_CHANNEL:
                await self.ringo.members.keep_dm_channel(member, None)
            if error.code in _CLOSED_DM:
                raise ClosedDM from error
            if error.code == _OPENING_TOO_FAST:
                raise NoDM("Ringo cannot DM you just now: Discord has asked it to wait.") from error
            raise
