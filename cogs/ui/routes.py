"""What a button does is written in its custom id, so it works on any message, at any age.

A route is `action|argument|…`. Routes live on in old messages: an action's name and the order
of its arguments are part of the stored format.
"""

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.recommend.advice import Wish

IN_PLACE = "="

Argument = Item | Domain | Wish | int | str


def route(name: str, *arguments: Argument) -> str:
    """A route whose answer arrives as a new message."""
    return "|".join([name, *map(_write, arguments)])


def in_place(name: str, *arguments: Argument) -> str:
    """A route whose answer replaces the message that it was pressed on."""
    return IN_PLACE + route(name, *arguments)


def _write(argument: Argument) -> str:
    match argument:
        case Item():
            return str(argument.id)
        case Domain():
            return argument.name
        case Wish(domain, albums, genre, like, adventurous, avoid):
            flags = f"{albums:d}{adventurous:d}{avoid:d}"
            return f"{domain.name},{flags},{like.id if like else ''},{genre}"
        case int():
            return f"{argument:d}"
        case _:
            return argument
