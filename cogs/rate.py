"""/rate: give a score at once, open an item's card, or be interviewed."""

from dataclasses import replace

import discord

from cogs.choose import about
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request, Screen
from cogs.history import undo_button
from cogs.interview import interview
from cogs.item import item_card
from cogs.ui.card import Card, with_button
from cogs.ui.text import title
from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.files.typed import entered_score
from engine.service.reviews import checked_text


class Rate(RingoCog):
    @command(
        "Rate something, or leave the name out and Ringo will ask you about things",
        score="For music 1 to 7, with one decimal if you like, or 8/10 or ★★★½; 0 clears it",
        review="A few words on why, unsigned unless it replaces a signed review",
    )
    async def rate(
        self,
        interaction: discord.Interaction,
        name: str = "",
        score: str = "",
        album: str = "",
        review: str = "",
        domain: str = "",
    ) -> None:
        await self.dispatcher.serve(interaction, rating(name, album, score, review), domain)


def rating(name: str, album: str, score: str, review: str, brief: bool = False) -> Screen:
    """Save a score, a review or both, and show the item's card or, if `brief`, only a receipt."""

    async def save(request: Request, item: Item) -> Card:
        value = entered_score(score, request.domain_of(item).scale) if score else None
        reviews, viewer, saved = request.ringo.reviews, request.viewer, []
        # The review may be refused, and then nothing must have changed.
        if words := review.strip():
            earlier = await reviews.own(viewer, item)
            signed = any(old.signed and old.shared for old in earlier)
            version = await reviews.write(viewer, item, words, signed)
            saved.append("review replaced" if earlier else "reviewed")
        if score:
            await request.ringo.ratings.rate(viewer, item, value)
            saved.insert(0, f"**{value:g}**" if value else "score cleared")
        receipt = f"{title(item)}: {', '.join(saved)}"
        card = (
            Card(body=receipt) if brief else await item_card(request, item, just_rated=bool(score))
        )
        if words and not brief:
            lead = "This replaces your earlier review, and" if earlier else "Your review"
            card.lead = f"{lead} is saved, {'still with' if signed else 'without'} your name."
            if earlier:
                card = with_button(card, undo_button(version, "Get the old one back"))
        return replace(card, receipt=receipt)

    async def screen(request: Request) -> Card:
        if not name:
            if album or score or review:
                raise RingoError(
                    f"Say which {request.domain.noun} that is for, in the name option."
                )
            return await interview(request, request.domain)
        # Mistakes are pointed out before the member is asked to choose between names.
        checked_text(review)
        if score:
            entered_score(score, request.domain.scale)
        return await about(name, album, save, contributing=bool(score or review))(request)

    return screen
