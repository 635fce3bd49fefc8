"""From a typed name to an item, asking the member whenever there is any doubt."""

from collections.abc import Awaitable, Callable, Sequence

from cogs.framework.request import Request, Screen
from cogs.ui.card import GREY, Button, Card, Menu, Option
from cogs.ui.text import lines, paragraphs, plain
from engine.catalogue.item import Item
from engine.lookups.musicbrainz import Artist
from engine.lookups.web import Busy
from engine.service.catalogue.names import Unclear

# What to do once the item is known.
Then = Callable[[Request, Item], Awaitable[Card]]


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
        try:
            item = await request.ringo.names.find(request.viewer, request.domain, name)
        except Unclear as unclear:
            if not (contributing and request.domain.addresses):
                return _doubt(request, unclear, None, with_artist, addable)
            item = await request.ringo.names.add(request.viewer, request.domain, name)
        return await with_artist(request, item)

    return screen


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
        details = filter(None, ("From MusicBrainz", artist.type, artist.country))
        return Option(label, request.later(adopt), " · ".join(details))

    return [offer(artist) for artist in found], ""


def picker(heading: str, offers: Sequence[Option], way_out: Button | None) -> Card:
    return Card(
        body=lines(heading, *(f"- {plain(offer.label, 100)}" for offer in offers[:25])),
        rows=[Menu("Choose one", offers), [way_out] if way_out else []],
        colour=GREY,
        footer="Nothing has been saved yet.",
    )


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
