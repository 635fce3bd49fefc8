"""/rate: give a score at once, open an item's card, or be interviewed."""

from dataclasses import replace

import discord

from cogs.base import RingoCog, command
from cogs.choose import about
from cogs.interview import interview
from cogs.item import item_card
from cogs.review import draft_button
from cogs.ui.card import Card, with_button
from cogs.ui.text import title
from cogs.visit import Screen, Visit
from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.reviews import checked_text


class Rate(RingoCog):
    @command(
        "Rate something, or leave the name out and Ringo will ask you about things",
        score="For music 1 to 7, with one decimal if you like; 0 clears it",
        review="A few words on why, shown without your name",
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
        await self.desk.serve(interaction, rating(name, album, score, review), domain)


def rating(name: str, album: str, score: str, review: str, brief: bool = False) -> Screen:
    """Save a score, a review or both, and show the item's card or, if `brief`, only a receipt."""

    async def save(visit: Visit, item: Item) -> Card:
        value = visit.domain_of(item).scale.parse(score) if score else None
        # The review may be refused, and then nothing must have changed.
        earlier = await visit.ringo.reviews.own(visit.viewer, item) if review.strip() else []
        if review.strip():
            await visit.ringo.reviews.write(visit.viewer, item, review)
        if score:
            await visit.ringo.ratings.rate(visit.viewer, item, value)
        saved = [
            (f"**{value:g}**" if value else "score cleared") if score else "",
            ("review replaced" if earlier else "reviewed") if review.strip() else "",
        ]
        receipt = f"{title(item)}: {', '.join(filter(None, saved))}"
        card = Card(body=receipt) if brief else await item_card(visit, item, just_rated=bool(score))
        if review.strip() and not brief:
            card.lead = "Your review is saved, without your name."
        for old in earlier:
            card.lead = "This replaces your earlier review, and is saved without your name."
            back = draft_button(visit, "Get the old one back", item.id, old.text, old.signed)
            card = with_button(card, back)
        return replace(card, receipt=receipt)

    async def screen(visit: Visit) -> Card:
        if not name:
            if album or score or review:
                raise RingoError(f"Say which {visit.domain.noun} that is for, in the name option.")
            return await interview(visit, visit.domain)
        # Mistakes are pointed out before the member is asked to choose between names.
        checked_text(review)
        if score:
            visit.domain.scale.parse(score)
        return await about(name, album, save, contributing=bool(score or review))(visit)

    return screen
