"""/add: put something new in the catalogue."""

from dataclasses import replace

import discord

from cogs.base import RingoCog, command
from cogs.choose import about, adding, picker
from cogs.item import item_card
from cogs.routes import action, route
from cogs.ui.card import Blank, Button, Card, Form
from cogs.ui.text import plain, title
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


def addition(name: str, album: str) -> Screen:
    async def with_album(visit: Visit, artist: Item) -> Card:
        return await _unless_duplicate(visit, album, artist)

    return (
        about(name, "", with_album) if album else lambda visit: _unless_duplicate(visit, name, None)
    )


async def _unless_duplicate(visit: Visit, name: str, artist: Item | None) -> Card:
    names = visit.ringo.names
    alike = await names.likely_duplicates(visit.viewer, artist or visit.domain.name, name)
    if not alike:
        return await adding(name, artist, _added)(visit)
    if not names.is_called(alike[0], name):
        anyway = Button("None of these: add it", visit.later(adding(name, artist, _added)))
        heading = f"Before adding “{plain(name)}”: is it one of these?"
        return picker(visit, heading, alike, item_card, anyway)

    async def namesake(later: Visit) -> Card:
        note = later.answers["note"]
        added = await names.add(later.viewer, later.domain, alike[0].name, artist, note)
        return await _added(later, added)

    blank = Blank(
        "note", "What tells it apart?", 60, hint="A style, a country, a year or an author"
    )
    form = Card("Same name, different thing", form=Form(visit.later(namesake), [blank]))
    another = Button("Add another with this name", visit.later(showing(form)))
    heading = "That is already in the catalogue. Open it, or add a namesake."
    return picker(visit, heading, alike, item_card, None if visit.domain.addresses else another)


async def _added(visit: Visit, item: Item) -> Card:
    reach = "Everyone" if item.confirmed else "People who share a server with you"
    card = await item_card(visit, item)
    return replace(card, lead=f"Added. {reach} can now find it.", receipt=f"{title(item)}: added")


@action("new album")
async def album_form(visit: Visit, artist: Item) -> Card:
    blank = Blank("title", "Album", 100, hint="With its year if you know it: Abbey Road (1969)")
    return Card(f"Add an album by {artist.name}", form=Form(route("add album", artist), [blank]))


@action("add album")
async def add_album(visit: Visit, artist: Item) -> Card:
    visit = replace(visit, domain=visit.domain_of(artist))
    return await _unless_duplicate(visit, visit.answers["title"], artist)
