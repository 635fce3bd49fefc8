"""Answering one interaction by Discord's rules: acknowledged once, and within three seconds."""

import asyncio
from contextlib import suppress

import discord

from cogs.ui import render
from cogs.ui.card import Card

# Most answers are ready in milliseconds and go in one request; a slower one is deferred.
DEFER_AFTER = 1.0


class Reply:
    def __init__(self, interaction: discord.Interaction, *, in_place: bool, public: bool) -> None:
        self._interaction = interaction
        self._public = public
        # Only a member's own message is replaced, unless the answer is for everyone.
        source = interaction.message
        own = source is not None and (source.flags.ephemeral or self.in_dm)
        self._in_place = in_place and source is not None and (own or public)
        self._turn = asyncio.Lock()
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._overdue)

    @property
    def in_dm(self) -> bool:
        """In the member's DM with Ringo itself, where nothing needs to be ephemeral."""
        return self._interaction.context.dm_channel

    @property
    def can_show_form(self) -> bool:
        """A form must be the first response, and cannot answer another form."""
        untouched = not (self._deferring or self._interaction.response.is_done())
        return untouched and self._interaction.type is not discord.InteractionType.modal_submit

    async def defer(self) -> None:
        """If this fails, the work goes on and the answer has its own try."""
        response, hidden = self._interaction.response, self._hides(self._public)
        async with self._turn:
            if not response.is_done():
                with suppress(discord.HTTPException):
                    await response.defer(thinking=not self._in_place, ephemeral=hidden)

    async def progress(self, card: Card) -> None:
        """Show how far a long job has got. The job matters more than the showing."""
        with suppress(discord.HTTPException):
            await self.defer()
            await self._interaction.edit_original_response(**render.edit(card))

    async def send(self, card: Card) -> int | None:
        """Deliver the answer; returns the id of the new message that holds it, if any."""
        self._timer.cancel()
        interaction, response = self._interaction, self._interaction.response
        as_expected = card.public == self._public
        replaces = self._in_place and as_expected and not card.apart
        async with self._turn:
            if card.form:
                await response.send_modal(render.modal(card.title, card.form))
                return None
            if not response.is_done():
                if replaces:
                    await response.edit_message(**render.edit(card))
                    return None
                hidden = self._hides(card.public)
                return (
                    await response.send_message(**render.message(card), ephemeral=hidden)
                ).message_id
            if replaces or (as_expected and not self._in_place):
                return (await interaction.edit_original_response(**render.edit(card))).id
            if self._in_place:
                return await self.follow_up(card)
            # Who can see a deferred reply is already fixed, so it gives way to a new message.
            await interaction.edit_original_response(content="…")
            sent = await self.follow_up(card)
            await interaction.delete_original_response()
            return sent

    async def follow_up(self, card: Card) -> int:
        hidden = self._hides(card.public)
        sent: discord.WebhookMessage = await self._interaction.followup.send(
            **render.message(card), ephemeral=hidden, wait=True
        )
        return sent.id

    def _hides(self, public: bool) -> bool:
        return not (public or self.in_dm)

    def _overdue(self) -> None:
        self._deferring = asyncio.create_task(self.defer())
