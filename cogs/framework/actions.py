"""The handlers that routes lead to, and how a route's arguments are read."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from cogs.framework.request import Request, Screen
from cogs.ui.card import Card
from cogs.ui.routes import DEPTHS, IN_PLACE
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.recommend.advice import Wish

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Card]])


@dataclass(frozen=True, slots=True)
class Action:
    handler: Callable[..., Awaitable[Card]]
    kinds: list[type]
    # Its answer is for the whole channel.
    public: bool


ACTIONS: dict[str, Action] = {}


def action(name: str, *, public: bool = False) -> Callable[[Handler], Handler]:
    """Register `async def handler(request, …)`; its annotations say how to read the arguments."""

    def register(handler: Handler) -> Handler:
        _, *parameters = inspect.signature(handler).parameters.values()
        kinds = [p.annotation for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
        ACTIONS[name] = Action(handler, kinds, public)
        return handler

    return register


def action_of(path: str) -> Action | None:
    return ACTIONS.get(path.removeprefix(IN_PLACE).partition("|")[0])


def screen_at(path: str) -> Screen:
    async def screen(request: Request) -> Card:
        if (found := action_of(path)) is None:
            raise RingoError("This button no longer does anything; /help lists what Ringo can do.")
        # The last argument takes the rest, so that it can itself be a route.
        written = zip(found.kinds, path.split("|", len(found.kinds))[1:], strict=False)
        return await found.handler(request, *[await _read(request, *pair) for pair in written])

    return screen


async def _read(request: Request, kind: type, text: str) -> Any:
    if kind is Item:
        return await request.ringo.names.get(request.viewer, int(text))
    if kind is Domain:
        return request.ringo.domains[text]
    if kind is Wish:
        return await _read_wish(request, text)
    return text == "1" if kind is bool else kind(text)


async def _read_wish(request: Request, text: str) -> Wish:
    domain, options, like, genre = text.split(",", 3)
    flags, *narrower = options.split(".")
    albums, adventurous, avoid = (flag == "1" for flag in flags)
    liked = await _read(request, Item, like) if like else None
    wish = Wish(request.ringo.domains[domain], albums, genre, liked, adventurous, avoid)
    if not narrower:
        return wish
    depth, years, codes = narrower
    first, _, last = years.partition("-")
    wish = replace(wish, depth=DEPTHS[int(depth)], years=(int(first), int(last)) if years else None)
    return request.ringo.wishes.decoded(wish, codes)
