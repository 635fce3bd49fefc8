"""From a typed name or a link to an item, asking the member whenever there is any doubt."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from cogs.framework.request import Request, Screen, showing
from cogs.ui.card import GREY, Blank, Button, Card, Form, Menu, Option, main_button
from cogs.ui.text import clip, dotted, lines, paragraphs, plain
from engine.catalogue.item import Item
from engine.catalogue.music_links import Mention, is_link
from engine.catalogue.previews import Preview
from engine.domains import DEFAULT_DOMAIN
from engine.lookups.musicbrainz import Artist
from engine.lookups.web import Busy
from engine.service.catalogue.links import Leads
from engine.service.catalogue.names import Unclear

# What to do once the item is known.
Then = Callable[[Request, Item], Awaitable[Card]]

_UNKNOWN_LINK = (
    "Ringo never opens a link, and cannot tell what this one leads to. Press **Type its name**. "
    "Or, if a message shows Discord's preview of the link, right-click it and choose **Apps**, "
    "then **Rate this**."
)


def about(
    name: str, album: str, then: Then, *, contributing: bool = False, addable: bool = True
) -> Screen:
    """Run `then` on the named item. A member `contributing` a new link need not add it first."""

    async def with_artist(request: Request, item: Item) -> Card:
        if not album:
            return await then(request, item)
        artist = item.artist or item
        try:
            found = await request.ringo.names.find_album(request.viewer, artist, album)
        except Unclear as unclear:
            return _doubt(request, unclear, artist, then, addable)
        return await then(request, found)

    async def screen(request: Request) -> Card:
        if request.domain.name == DEFAULT_DOMAIN and (is_link(name) or is_link(album)):
            link, step = (album, then) if is_link(album) else (name, with_artist)
            return await linked(link, step, addable=addable)(request)
        try:
            item = await request.ringo.names.find(request.viewer, request.domain, name)
        except Unclear as unclear:
            if not (contributing and request.domain.addresses):
                return _doubt(request, unclear, None, with_artist, addable)
            item = await request.ringo.names.add(request.viewer, request.domain, name)
        return await with_artist(request, item)

    return screen


def linked(text: str, then: Then, previews: Sequence[Preview] = (), addable: bool = True) -> Screen:
    """Run `then` on what a music link leads to."""

    async def screen(request: Request) -> Card:
        leads = await request.ringo.links.follow(request.viewer, text, previews)
        return await confirming(request, leads, then, addable)

    return screen


async def confirming(request: Request, leads: Leads, then: Then, addable: bool = True) -> Card:
    """Go ahead if there is no doubt. A guess is only ever offered."""
    if leads.certain:
        return await then(request, leads.entries[0])
    offers, missing = entries(request, leads.entries, then), leads.missing
    buttons = [main_button(f"Yes, {clip(one.label, 70)}", one.value) for one in offers[:1]]
    told = f"Ringo does not know “{plain(_called(missing))}” yet." if missing else ""
    if offers:
        told += " Is it this?" if len(offers) == 1 else " Is it one of these?"
    elif not missing:
        told = _UNKNOWN_LINK
    if missing and addable:
        buttons.append(add_missing(request, missing, then))

    async def typed(later: Request) -> Card:
        name, album = later.answers["name"], later.answers.get("album") or ""
        return await about(name, album.strip(), then, addable=addable)(later)

    blanks = [Blank("name", "Artist", 100), Blank("album", "Album", 100, required=False)]
    form = Card("What is it?", form=Form(request.later(typed), blanks))
    buttons.append(Button("Type its name", request.later(showing(form))))
    card = picker(paragraphs(plain(leads.trouble, 400), told.strip()), offers, None)
    return replace(card, rows=[*card.rows[: len(offers) > 1], buttons])


def add_missing(request: Request, missing: Mention, then: Then) -> Button:
    """Adds whichever of the artist and the album Ringo lacks."""

    async def ensure(later: Request, name: str, artist: Item | None, step: Then) -> Card:
        scope = artist or later.domain.name
        same, alike = await later.ringo.names.duplicates(later.viewer, scope, name)
        # An entry of that name was offered if it could be them, so a new one is a namesake.
        if len(same) == 1 and (artist or missing.album or not missing.artist_mbid):
            return await step(later, same[0])
        return await adding(name, artist, step, same or alike)(later)

    async def with_artist(later: Request, artist: Item) -> Card:
        if not missing.album:
            return await then(later, artist)
        return await ensure(later, missing.album, artist.artist or artist, then)

    add = request.later(lambda later: ensure(later, missing.artist, None, with_artist))
    return Button(f"Add {clip(_called(missing), 70)}", add)


def _called(mention: Mention) -> str:
    return " – ".join(filter(None, (mention.artist, mention.album)))


def adding(name: str, artist: Item | None, then: Then, alike: Sequence[Item] = ()) -> Screen:
    """Add a name and carry on, first offering `alike` entries and any real artists so called."""

    async def screen(request: Request) -> Card:
        request.ringo.names.check_addable(request.domain, name)
        real, trouble = await real_artists(request, name, then) if not artist else ([], "")

        async def as_typed(later: Request) -> Card:
            item = await later.ringo.names.add(later.viewer, later.domain, name, artist)
            if real:
                await later.ringo.lookups.decline(item)
            return await then(later, item)

        if not (offers := [*entries(request, alike, then), *real]) and not trouble:
            return await as_typed(request)
        asked = f"Before adding “{plain(name)}”: is it one of these?" if offers else ""
        anyway = Button(
            "No, add it as typed" if offers else "Add it as typed", request.later(as_typed)
        )
        return picker(paragraphs(trouble, asked), offers, anyway)

    return screen


def entries(request: Request, items: Sequence[Item], then: Then) -> list[Option]:
    def taking(offer: Item) -> Screen:
        async def screen(later: Request) -> Card:
            # By id, since it may have been merged or hidden in the meantime.
            return await then(later, await later.ringo.names.get(later.viewer, offer.id))

        return screen

    return [
        Option(item.title, request.later(taking(item)), ", ".join(item.styles)) for item in items
    ]


async def real_artists(request: Request, name: str, then: Then) -> tuple[list[Option], str]:
    """MusicBrainz's artists of that name, or why it could not be asked."""
    if not request.ringo.lookups.covers(request.domain):
        return [], ""
    await request.defer()
    try:
        found = await request.ringo.lookups.real_artists(request.viewer, name)
    except Busy as busy:
        return [], plain(str(busy))

    def offer(artist: Artist) -> Option:
        async def adopt(later: Request) -> Card:
            await later.defer()
            return await then(later, await later.ringo.lookups.adopt(later.viewer, artist, found))

        label = f"{artist.name} ({artist.disambiguation})" if artist.disambiguation else artist.name
        details = dotted("From MusicBrainz", artist.type, artist.country)
        return Option(label, request.later(adopt), details)

    return [offer(artist) for artist in found], ""


def picker(heading: str, offers: Sequence[Option], way_out: Button | None) -> Card:
    listing = (f"- {plain(offer.label, 100)}" for offer in offers[:25])
    card = question(lines(heading, *listing), [way_out] if way_out else [])
    return replace(card, rows=[Menu("Choose one", offers), *card.rows])


def question(heading: str, answers: Sequence[Button]) -> Card:
    return Card(body=heading, rows=[answers], colour=GREY, footer="Nothing has been saved yet.")


def _doubt(
    request: Request, unclear: Unclear, artist: Item | None, then: Then, addable: bool
) -> Card:
    asked = " Which did you mean?" if unclear.namesakes else " Did you mean one of these?"
    heading = plain(str(unclear), 700) + (asked if unclear.offers else "")
    add = None
    if addable and not unclear.namesakes:
        noun = "album" if artist else request.domain.noun
        add = Button(f"Add it as a new {noun}", request.later(adding(unclear.typed, artist, then)))
    return picker(heading, entries(request, unclear.offers, then), add)
