"""/add: put something new in the catalogue, and fill in what is there."""

import re
from dataclasses import replace

import discord

from cogs.choose import about, adding, entries, picker, question, real_artists
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, chore, command
from cogs.framework.request import Request, Screen, showing
from cogs.item import item_card
from cogs.ui.card import Blank, Button, Card, Form, main_button
from cogs.ui.routes import route
from cogs.ui.text import paragraphs, plain, title
from engine.catalogue.item import Item
from engine.catalogue.music_links import is_link
from engine.domains import DEFAULT_DOMAIN

_SENTENCE = re.compile(r"^(?:me|us|my|this|that|it|him|them|some|more)\b|\b(?:please|pls|thanks)\b")


class Add(RingoCog):
    @command(
        "Add an artist, album or title that Ringo does not know",
        name="The name to add; for a film or book, “Title (year)”",
        album="An album to add for that artist",
    )
    async def add(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        await self.dispatcher.serve(interaction, addition(name, album), domain)

    # A few requests each time, which leaves most of the services' allowance to members.
    @chore(seconds=15)
    async def fill_in(self) -> None:
        await self.ringo.lookups.fill_in_next()


def addition(name: str, album: str) -> Screen:
    async def with_album(request: Request, artist: Item) -> Card:
        return await _add(request, album, artist.artist or artist)

    async def screen(request: Request) -> Card:
        request.domain.check_albums(bool(album))
        if request.domain.name == DEFAULT_DOMAIN and (is_link(name) or is_link(album)):
            return await about(name, album, _added)(request)
        for typed in (name, album):
            request.ringo.names.check_addable(request.domain, typed)
        if not album:
            return await _add(request, name, None)
        same, alike = await request.ringo.names.duplicates(
            request.viewer, request.domain.name, name
        )
        step = about(name, "", with_album) if same else adding(name, None, with_album, alike)
        return await step(request)

    return screen


def addition_in_chat(name: str, album: str) -> Screen:
    """A message that begins with "add" may be only a sentence."""
    add = addition(name, album)

    async def screen(request: Request) -> Card:
        noun = request.domain.noun
        yes = main_button("Yes, add it", request.later(add))
        no = Button("Text commands", route("language", request.domain))
        return question(f"Add a new {noun} called “{plain(name)}”?", [yes, no])

    return screen if not album and _SENTENCE.search(name) else add


@action("new album")
async def album_form(request: Request, artist: Item) -> Card:
    blank = Blank("title", "Album", 100, hint="With its year if you know it: Abbey Road (1969)")
    return Card(f"Add an album by {artist.name}", form=Form(route("add album", artist), [blank]))


@action("add album")
async def add_album(request: Request, artist: Item) -> Card:
    return await _add(
        replace(request, domain=request.domain_of(artist)), request.answers["title"], artist
    )


async def _add(request: Request, name: str, artist: Item | None) -> Card:
    names = request.ringo.names
    same, alike = await names.duplicates(request.viewer, artist or request.domain.name, name)
    if not same:
        both = not artist and await names.artist_and_album(request.viewer, request.domain, name)
        if both:
            return _artist_or_album(request, name, *both)
        return await adding(name, artist, _added, alike)(request)
    name = same[0].name

    async def namesake(later: Request) -> Card:
        note = later.answers["note"]
        return await _added(later, await names.add(later.viewer, later.domain, name, artist, note))

    real, trouble = await real_artists(request, name, _added) if not artist else ([], "")
    blank = Blank(
        "note", "What tells it apart?", 60, hint="A style, a country, a year or an author"
    )
    form = Card("Same name, different thing", form=Form(request.later(namesake), [blank]))
    another = Button("Add another with this name", request.later(showing(form)))
    return picker(
        paragraphs(trouble, "That is already in the catalogue. Open it, or add a namesake."),
        [*entries(request, same, item_card), *real],
        None if request.domain.addresses else another,
    )


def _artist_or_album(request: Request, typed: str, artist: Item, album: str) -> Card:
    buttons = [
        main_button("Yes, add the album", request.later(lambda later: _add(later, album, artist))),
        Button(
            f"No, it is a new {request.domain.noun}", request.later(adding(typed, None, _added))
        ),
    ]
    return question(f"Is “{plain(album)}” an album by {title(artist)}?", buttons)


async def _added(request: Request, item: Item) -> Card:
    reach = "Everyone" if item.confirmed else "Anyone who shares a server with you"
    card = await item_card(request, item)
    lead = f"It is in the catalogue. {reach} can find it."
    return replace(card, lead=lead, receipt=f"{title(item)}: added")
