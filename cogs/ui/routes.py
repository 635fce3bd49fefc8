"""What a button does is written in its custom id, so it works on any message, at any age.

A route is `action|argument|…`. Routes live on in old messages: an action's name and the order
of its arguments are part of the stored format.
"""

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.recommend.advice import Wish
from engine.service.recommend.wishes import codes_of
from engine.taste import Depth

IN_PLACE = "="
# A route holds a position in this.
DEPTHS = (None, Depth.WELL_KNOWN, Depth.DEEPER, Depth.OBSCURE)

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
        case Wish():
            return _write_wish(argument)
        case int():
            return f"{argument:d}"
        case _:
            return argument


def _write_wish(wish: Wish) -> str:
    """`domain,flags,like,genre`. A narrower one has `.depth.years.codes` after its flags."""
    flags, genre = f"{wish.albums:d}{wish.adventurous:d}{wish.avoid:d}", wish.genre
    if wish.depth or wish.years or wish.styles or wish.places or wish.scenes:
        years = "-".join(map(str, wish.years or ()))
        flags, genre = f"{flags}.{DEPTHS.index(wish.depth)}.{years}.{codes_of(wish)}", ""
    return f"{wish.domain.name},{flags},{wish.like.id if wish.like else ''},{genre}"
