"""/dossier and /albums: what is known about an item, and an artist's albums ready to rate."""

import discord

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.ui import pictures, pieces
from cogs.ui.card import Blank, Button, Card, Form, main_button
from cogs.ui.raters import raters_field
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, dotted, lines, paragraphs, plain, quoted, title
from engine.catalogue.item import Item
from engine.service.moderation.reports import LONGEST_NOTE
from engine.tallies import Tally

ALBUMS_SHOWN = 10


class Dossiers(RingoCog):
    @command("Albums, scores, reviews, related artists and where to listen")
    async def dossier(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        await self.dispatcher.serve(interaction, about(name, album, dossier_card), domain)

    @command("An artist's albums, ready to rate", name="An artist")
    async def albums(self, interaction: discord.Interaction, name: str, domain: str = "") -> None:
        await self.dispatcher.serve(interaction, about(name, "", albums_card), domain)


@action("dossier")
async def dossier_card(request: Request, item: Item) -> Card:
    dossier = await request.ringo.dossiers.dossier(request.viewer, item)
    raters = await request.ringo.raters.of(request.viewer, item)
    most_rated = sorted(dossier.albums, key=lambda pair: -(pair[1].ratings if pair[1] else 0))
    albums = [pair for pair in dossier.albums if pair in most_rated[:ALBUMS_SHOWN]]
    unlisted = len(dossier.albums) - len(albums)
    buttons = [
        main_button("Rate it", route("item", item)),
        Button("Predict", route("predict", item)),
    ]
    if dossier.albums:
        buttons.append(Button("Albums", route("albums", item)))
    if dossier.reviews:
        buttons.append(Button("All reviews", route("reviews", item)))
    if raters:
        buttons.append(Button("Who rated it", route("who", item)))
    upkeep = [Button("Report a mistake", route("report", item))]
    if request.viewer.server:
        upkeep.insert(0, Button("Suggest a note", route("note", item)))
    if not (item.styles or request.domain_of(item).addresses):
        upkeep.insert(0, Button("Add styles", route("tag", item)))
    # In a channel it is among the others, if it was shared.
    own = [] if request.viewer.public else await request.ringo.reviews.own(request.viewer, item)
    return Card(
        title(item, 250),
        paragraphs(pieces.genres(item), pieces.average(dossier.tally)),
        fields=[
            raters_field(raters),
            (
                "Albums",
                lines(*(_album(*a) for a in albums), f"and {unlisted} more" * bool(unlisted)),
            ),
            ("Notes", paragraphs(*(quoted(note, 1000) for note in dossier.notes))),
            *(("Your review", quoted(review.text, 500)) for review in own),
            *pieces.review_fields(dossier.reviews, item, 500),
            ("Related", dotted(*(title(other, 80) for other in dossier.related))),
        ],
        rows=[
            pieces.opener([*(album for album, _ in albums), *dossier.related]),
            pieces.listening_row(dossier.links),
            buttons,
            upkeep,
        ],
        attachments=await pictures.distribution(dossier.tally),
        thumbnail=pieces.first_cover([item, *(album for album, _ in most_rated)]),
        share=route("dossier", item),
    )


@action("albums")
async def albums_card(request: Request, item: Item, page: int = 0) -> Card:
    artist, domain = item.artist or item, request.domain_of(item)
    albums = await request.ringo.names.albums(request.viewer, artist)
    mine = (
        {} if request.viewer.public else await request.ringo.ratings.scores(request.viewer, domain)
    )
    shown = pieces.paged(albums, page, 20, lambda p: in_place("albums", artist, p))
    listing = (
        plain(album.label, 150)
        + (f" · you gave **{mine[album.id]:g}**" if album.id in mine else "")
        for album in shown.entries
    )
    return Card(
        f"Albums by {title(artist, 200)}",
        lines(*listing) or "Ringo knows none of their albums yet.",
        rows=[
            pieces.opener(shown.entries, "Open an album to rate it"),
            [*shown.buttons, Button("Add an album", route("new album", artist))],
        ],
        footer=shown.footer,
        thumbnail=pieces.first_cover(shown.entries),
        share=route("albums", artist, page) if albums else "",
    )


@action("note")
async def note_form(request: Request, item: Item) -> Card:
    hint = "A fact or a pointer for newcomers. Moderators approve it; it carries no name."
    blank = Blank("text", "Your note", LONGEST_NOTE, hint=hint)
    return Card(f"Note on {item.name}", form=Form(route("save note", item), [blank]))


@action("save note")
async def save_note(request: Request, item: Item) -> Card:
    await request.ringo.reports.submit_note(request.viewer, item, request.answers["text"])
    return Card(body="Thank you. Your note will join the dossier once a moderator approves it.")


def _album(album: Item, tally: Tally | None) -> str:
    figures = f" · **{tally.mean:.1f}** from {counted(tally.ratings, 'rating')}" if tally else ""
    return plain(album.label, 70) + figures
