"""From a typed name to an item, asking the member whenever there is any doubt."""

from collections.abc import Awaitable, Callable, Sequence

from cogs.ui.card import GREY, Button, Card, Menu, Option
from cogs.ui.text import lines, paragraphs, plain
from cogs.visit import Screen, Visit
from engine.catalogue.item import Item
from engine.lookups.musicbrainz import Artist
from engine.lookups.web import Busy
from engine.service.names import Unclear

# What to do once the item is known.
Then = Callable[[Visit, Item], Awaitable[Card]]


def about(
    name: str, album: str, then: Then, *, contributing: bool = False, addable: bool = True
) -> Screen:
    """Run `then` on the named item. A member `contributing` a new link need not add it first."""

    async def with_artist(visit: Visit, item: Item) -> Card:
        if not album:
            return await then(visit, item)
        artist = item.artist or item
        try:
            found = await visit.ringo.names.find_album(visit.viewer, artist, album)
        except Unclear as unclear:
            return _doubt(visit, unclear, artist, then, addable)
        return await then(visit, found)

    async def screen(visit: Visit) -> Card:
        try:
            item = await visit.ringo.names.find(visit.viewer, visit.domain, name)
        except Unclear as unclear:
            if not (contributing and visit.domain.addresses):
                return _doubt(visit, unclear, None, with_artist, addable)
            item = await visit.ringo.names.add(visit.viewer, visit.domain, name)
        return await with_artist(visit, item)

    return screen


def adding(name: str, artist: Item | None, then: Then, alike: Sequence[Item] = ()) -> Screen:
    """Add a name and carry on, first offering `alike` entries and any real artists so called."""

    async def screen(visit: Visit) -> Card:
        real, trouble = await real_artists(visit, name, then) if not artist else ([], "")

        async def as_typed(later: Visit) -> Card:
            item = await later.ringo.names.add(later.viewer, later.domain, name, artist)
            if real:
                await later.ringo.lookups.decline(item)
            return await then(later, item)

        if not (offers := [*entries(visit, alike, then), *real]) and not trouble:
            return await as_typed(visit)
        question = f"Before adding “{plain(name)}”: is it one of these?" if offers else ""
        anyway = Button(
            "No, add it as typed" if offers else "Add it as typed", visit.later(as_typed)
        )
        return picker(paragraphs(trouble, question), offers, anyway)

    return screen


def entries(visit: Visit, items: Sequence[Item], then: Then) -> list[Option]:
    def taking(offer: Item) -> Screen:
        async def screen(later: Visit) -> Card:
            # By id, since it may have been merged or hidden in the meantime.
            return await then(later, await later.ringo.names.get(later.viewer, offer.id))

        return screen

    return [Option(item.title, visit.later(taking(item)), ", ".join(item.styles)) for item in items]


async def real_artists(visit: Visit, name: str, then: Then) -> tuple[list[Option], str]:
    """MusicBrainz's artists of that name, or why it could not be asked."""
    if not visit.ringo.lookups.covers(visit.domain):
        return [], ""
    await visit.defer()
    try:
        found = await visit.ringo.lookups.real_artists(visit.viewer, name)
    except Busy as busy:
        return [], plain(str(busy))

    def offer(artist: Artist) -> Option:
        async def adopt(later: Visit) -> Card:
            await later.defer()
            return await then(later, await later.ringo.lookups.adopt(later.viewer, artist, found))

        label = f"{artist.name} ({artist.disambiguation})" if artist.disambiguation else artist.name
        details = filter(None, ("From MusicBrainz", artist.type, artist.country))
        return Option(label, visit.later(adopt), " · ".join(details))

    return [offer(artist) for artist in found], ""


def picker(heading: str, offers: Sequence[Option], way_out: Button | None) -> Card:
    return Card(
        body=lines(heading, *(f"- {plain(offer.label, 100)}" for offer in offers[:25])),
        rows=[Menu("Choose one", offers), [way_out] if way_out else []],
        colour=GREY,
        footer="Nothing has been saved yet.",
    )


def _doubt(visit: Visit, unclear: Unclear, artist: Item | None, then: Then, addable: bool) -> Card:
    question = " Which did you mean?" if unclear.namesakes else " Did you mean one of these?"
    heading = plain(str(unclear), 700) + (question if unclear.offers else "")
    add = None
    if addable and not unclear.namesakes:
        noun = "album" if artist else visit.domain.noun
        add = Button(f"Add it as a new {noun}", visit.later(adding(unclear.typed, artist, then)))
    return picker(heading, entries(visit, unclear.offers, then), add)
