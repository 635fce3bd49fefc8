"""What a button does is written in its custom id, so it works on any message, at any age.

A route is `action|argument|…`. Routes live on in old messages: an action's name and the order
of its arguments are part of the stored format.
"""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from cogs.ui.card import Card
from cogs.visit import Screen, Visit
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.advice import Wish

IN_PLACE = "="

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Card]])
Argument = Item | Domain | Wish | int | str


@dataclass(frozen=True, slots=True)
class Action:
    handler: Callable[..., Awaitable[Card]]
    kinds: list[type]
    # Its answer is for the whole channel.
    public: bool


ACTIONS: dict[str, Action] = {}


def action(name: str, *, public: bool = False) -> Callable[[Handler], Handler]:
    """Register `async def handler(visit, …)`; its annotations say how to read the arguments."""

    def register(handler: Handler) -> Handler:
        _, *parameters = inspect.signature(handler).parameters.values()
        kinds = [p.annotation for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
        ACTIONS[name] = Action(handler, kinds, public)
        return handler

    return register


def route(name: str, *arguments: Argument) -> str:
    """A route whose answer arrives as a new message."""
    return "|".join([name, *map(_write, arguments)])


def in_place(name: str, *arguments: Argument) -> str:
    """A route whose answer replaces the message that it was pressed on."""
    return IN_PLACE + route(name, *arguments)


def action_of(path: str) -> Action | None:
    return ACTIONS.get(path.removeprefix(IN_PLACE).partition("|")[0])


def screen_at(path: str) -> Screen:
    async def screen(visit: Visit) -> Card:
        if (found := action_of(path)) is None:
            raise RingoError("This button no longer does anything; /help lists what Ringo can do.")
        # The last argument takes the rest, so that it can itself be a route.
        written = zip(found.kinds, path.split("|", len(found.kinds))[1:], strict=False)
        return await found.handler(visit, *[await _read(visit, *pair) for pair in written])

    return screen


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


async def _read(visit: Visit, kind: type, text: str) -> Any:
    if kind is Item:
        return await visit.ringo.names.get(visit.viewer, int(text))
    if kind is Domain:
        return visit.ringo.domains[text]
    if kind is Wish:
        domain, flags, like, genre = text.split(",", 3)
        albums, adventurous, avoid = (flag == "1" for flag in flags)
        liked = await _read(visit, Item, like) if like else None
        return Wish(visit.ringo.domains[domain], albums, genre, liked, adventurous, avoid)
    return text == "1" if kind is bool else kind(text)
