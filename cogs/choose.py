"""From a typed name to an item, asking the member whenever there is any doubt."""

from collections.abc import Awaitable, Callable, Sequence

from cogs.ui.card import GREY, Button, Card, Menu, Option
from cogs.ui.text import lines, plain, title
from cogs.visit import Screen, Visit
from engine.catalogue.item import Item
from engine.service.names import Unclear

# What to do once the item is known.
Then = Callable[[Visit, Item], Awaitable[Card]]


def about(name: str, album: str, then: Then, *, contributing: bool = False) -> Screen:
    """Run `then` on the named item. A member `contributing` a new link need not add it first."""

    async def with_artist(visit: Visit, item: Item) -> Card:
        if not album:
            return await then(visit, item)
        try:
            found = await visit.ringo.names.find_album(visit.viewer, item, album)
        except Unclear as unclear:
            return _doubt(visit, unclear, item, then)
        return await then(visit, found)

    async def screen(visit: Visit) -> Card:
        try:
            item = await visit.ringo.names.find(visit.viewer, visit.domain, name)
        except Unclear as unclear:
            if not (contributing and visit.domain.addresses):
                return _doubt(visit, unclear, None, with_artist)
            item = await visit.ringo.names.add(visit.viewer, visit.domain, name)
        return await with_artist(visit, item)

    return screen


def adding(name: str, artist: Item | None, then: Then) -> Screen:
    """Add a name that the member has confirmed is new, and carry on with it."""

    async def screen(visit: Visit) -> Card:
        return await then(
            visit, await visit.ringo.names.add(visit.viewer, visit.domain, name, artist)
        )

    return screen


def picker(
    visit: Visit, heading: str, offers: Sequence[Item], then: Then, way_out: Button | None
) -> Card:
    def taking(offer: Item) -> Screen:
        async def screen(later: Visit) -> Card:
            # By id, since it may have been merged or hidden in the meantime.
            return await then(later, await later.ringo.names.get(later.viewer, offer.id))

        return screen

    options = [
        Option(item.label, visit.later(taking(item)), ", ".join(item.styles)) for item in offers
    ]
    return Card(
        body=lines(heading, *(f"- {title(item)}" for item in offers)),
        rows=[Menu("Choose one", options), [way_out] if way_out else []],
        colour=GREY,
        footer="Nothing has been saved yet.",
    )


def _doubt(visit: Visit, unclear: Unclear, artist: Item | None, then: Then) -> Card:
    question = " Which did you mean?" if unclear.namesakes else " Did you mean one of these?"
    heading = plain(str(unclear), 700) + (question if unclear.offers else "")
    add = None
    if not unclear.namesakes:
        noun = "album" if artist else visit.domain.noun
        add = Button(f"Add it as a new {noun}", visit.later(adding(unclear.typed, artist, then)))
    return picker(visit, heading, unclear.offers, then, add)
