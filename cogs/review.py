"""/review: write, edit, sign or delete your own; and reading other people's in full."""

import discord
from discord import ButtonStyle

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request, showing
from cogs.history import KEPT, undo_button
from cogs.prompts import prompt_card
from cogs.ui import pieces
from cogs.ui.card import RED, Blank, Button, Card, Form, Tick, main_button
from cogs.ui.routes import in_place, route
from cogs.ui.text import pages, plain, quoted, title
from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.reviews import LONGEST_REVIEW

SIGNING = "People who share a server with you will see your name on it."
UNSIGNED_WAITS = (
    "Others can see your score, so an unsigned review is shown only once enough people have "
    "rated this that it does not point to you."
)
# As much as a list of picks quotes.
ONE_LINE = 160


class Reviews(RingoCog):
    @command("Write, edit, sign or delete your review; with no name, Ringo asks about a favourite")
    async def review(
        self, interaction: discord.Interaction, name: str = "", album: str = "", domain: str = ""
    ) -> None:
        async def screen(request: Request) -> Card:
            if name:
                return await about(name, album, review_form, contributing=True)(request)
            if album:
                raise RingoError("Say whose album that is, in the name option.")
            return await prompt_card(request, request.domain)

        await self.dispatcher.serve(interaction, screen, domain)


@action("review")
async def review_form(request: Request, item: Item) -> Card:
    own = next(iter(await request.ringo.reviews.own(request.viewer, item)), None)
    return _form(item.id, f"Review {item.name}", own.text if own else "", bool(own and own.signed))


@action("one line")
async def one_line_form(request: Request, item: Item) -> Card:
    """On an old card, it must not overwrite a review that has been written since."""
    if await request.ringo.reviews.own(request.viewer, item):
        return await review_form(request, item)
    hint = "People who share a server with you may see it, for example beside a pick."
    fields = (
        Blank("text", "Why, in one line?", ONE_LINE, hint=hint),
        Tick("signed", "Sign it", SIGNING),
    )
    return Card(f"Review {item.name}", form=Form(route("save review", item), fields))


def _form(item: int, heading: str, text: str, signed: bool) -> Card:
    hint = "Shown to people who share a server with you." + " Empty it to delete it." * bool(text)
    fields = (
        Blank("text", "Your review", LONGEST_REVIEW, text, hint, required=False),
        Tick("signed", "Sign it", SIGNING, signed),
    )
    return Card(heading, form=Form(route("save review", item), fields))


def _draft_button(request: Request, label: str, item: int, text: str, signed: bool) -> Button:
    """Opens the form on words that are not saved."""
    form = _form(item, "Your review", text, signed)
    return main_button(label, request.later(showing(form), in_place=False))


@action("save review")
async def save_review(request: Request, item_id: int) -> Card:
    text, signed = request.answers.get("text") or "", bool(request.answers.get("signed"))
    try:
        item = await request.ringo.names.get(request.viewer, item_id)
        if not text.strip():
            return await delete_review(request, item)
        earlier = await request.ringo.reviews.own(request.viewer, item)
        version = await request.ringo.reviews.write(request.viewer, item, text, signed)
    except RingoError as error:
        # Discord has closed the form, and the member's words would go with it.
        again = _draft_button(request, "Reopen my draft", item_id, text, signed)
        return Card(body=plain(str(error), 500), colour=RED, rows=[[again]])
    buttons = [
        Button("Edit", route("review", item)),
        Button("Delete", in_place("delete review", item), ButtonStyle.danger),
        Button("Open its card", route("item", item)),
    ]
    if earlier:
        buttons.append(undo_button(version, "Get the old one back"))
    elif request.viewer.server:
        buttons.append(Button("Review a favourite", route("prompt", request.domain_of(item))))
    waits = not signed and await request.ringo.reviews.is_held_back(request.viewer, item)
    if waits:
        buttons[0] = main_button("Sign or edit", route("review", item))
    return Card(
        f"Your review of {title(item, 200)}",
        quoted(text, 4000),
        fields=[("Not shown yet", UNSIGNED_WAITS * waits)],
        thumbnail=pieces.cover(item),
        rows=[buttons],
        footer="Saved, with your name." if signed else "Saved, without your name.",
    )


@action("delete review")
async def delete_review(request: Request, item: Item) -> Card:
    had = await request.ringo.reviews.own(request.viewer, item)
    buttons = [Button("Write one", route("review", item))]
    if not had:
        return Card(body=f"You have no review of {title(item)}.", rows=[buttons])
    version = await request.ringo.reviews.delete(request.viewer, item)
    words = quoted(had[0].text, 300)
    gone = f"You now have no review of {title(item)}. This one was deleted:\n{words}"
    return Card(body=gone, rows=[[undo_button(version), *buttons]], footer=KEPT)


@action("reviews")
async def read_reviews(request: Request, item: Item, page: int = 0) -> Card:
    """One review to a page, in full; a very long one runs on to the next."""
    reviews = await request.ringo.reviews.of(request.viewer, item, page + 2)
    sheets = [(review, part) for review in reviews for part in pages(review.text, 3_850)]
    heading = f"Reviews of {title(item, 200)}"
    if not sheets:
        first = main_button("Write one", route("review", item))
        return Card(heading, "Ringo has no one else's review to show you.", rows=[[first]])
    page = min(page, len(sheets) - 1)
    review, part = sheets[page]
    buttons = pieces.turners(page, page + 1 < len(sheets), lambda p: in_place("reviews", item, p))
    buttons.append(Button("Open its card", route("item", item)))
    buttons.append(Button("Report", route("report review", review.id)))
    if request.viewer.moderator and request.viewer.server:
        buttons.append(Button("Hide here", route("hide review", review.id), ButtonStyle.danger))
    return Card(
        heading,
        f"**{pieces.byline(review, item)}**\n{part}",
        rows=[buttons],
        thumbnail=pieces.cover(review.item),
    )
