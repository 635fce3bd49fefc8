"""/add: put something new in the catalogue, and fill in what is there."""

from dataclasses import replace

import discord

from cogs.base import RingoCog, chore, command
from cogs.choose import about, adding, entries, picker, real_artists
from cogs.item import item_card
from cogs.routes import action, route
from cogs.ui.card import Blank, Button, Card, Form
from cogs.ui.text import paragraphs, title
from cogs.visit import Screen, Visit, showing
from engine.catalogue.item import Item


class Add(RingoCog):
    @command(
        "Add an artist, album or title that Ringo does not know",
        name="The name to add; for a film or book, “Title (year)”",
        album="An album to add for that artist",
    )
    async def add(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        await self.desk.serve(interaction, addition(name, album), domain)

    # A few requests each time, which leaves most of the services' allowance to members.
    @chore(seconds=15)
    async def fill_in(self) -> None:
        await self.ringo.lookups.fill_in_next()


def addition(name: str, album: str) -> Screen:
    async def with_album(visit: Visit, artist: Item) -> Card:
        return await _add(visit, album, artist.artist or artist)

    async def screen(visit: Visit) -> Card:
        if not album:
            return await _add(visit, name, None)
        same, alike = await visit.ringo.names.duplicates(visit.viewer, visit.domain.name, name)
        step = about(name, "", with_album) if same else adding(name, None, with_album, alike)
        return await step(visit)

    return screen


@action("new album")
async def album_form(visit: Visit, artist: Item) -> Card:
    blank = Blank("title", "Album", 100, hint="With its year if you know it: Abbey Road (1969)")
    return Card(f"Add an album by {artist.name}", form=Form(route("add album", artist), [blank]))


@action("add album")
async def add_album(visit: Visit, artist: Item) -> Card:
    return await _add(
        replace(visit, domain=visit.domain_of(artist)), visit.answers["title"], artist
    )


async def _add(visit: Visit, name: str, artist: Item | None) -> Card:
    names = visit.ringo.names
    same, alike = await names.duplicates(visit.viewer, artist or visit.domain.name, name)
    if not same:
        return await adding(name, artist, _added, alike)(visit)
    name = same[0].name

    async def namesake(later: Visit) -> Card:
        note = later.answers["note"]
        return await _added(later, await names.add(later.viewer, later.domain, name, artist, note))

    real, trouble = await real_artists(visit, name, _added) if not artist else ([], "")
    blank = Blank(
        "note", "What tells it apart?", 60, hint="A style, a country, a year or an author"
    )
    form = Card("Same name, different thing", form=Form(visit.later(namesake), [blank]))
    another = Button("Add another with this name", visit.later(showing(form)))
    return picker(
        paragraphs(trouble, "That is already in the catalogue. Open it, or add a namesake."),
        [*entries(visit, same, item_card), *real],
        None if visit.domain.addresses else another,
    )


async def _added(visit: Visit, item: Item) -> Card:
    reach = "Everyone" if item.confirmed else "Anyone who shares a server with you"
    card = await item_card(visit, item)
    lead = f"It is in the catalogue. {reach} can find it."
    return replace(card, lead=lead, receipt=f"{title(item)}: added")
