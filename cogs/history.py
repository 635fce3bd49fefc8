"""A member's earlier scores and reviews, each of which can be taken back or brought back."""

from dataclasses import replace

from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.routes import in_place, route
from cogs.ui.text import clip, dotted, lines, moment, plain, title, unspoilt
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.history import Kind, Version

KEPT = "A review that you rewrite or delete can be brought back for 30 days."


def undo_button(version: int, label: str = "Undo") -> Button:
    return Button(label, in_place("undo", version))


@action("history")
async def history_card(request: Request, item: Item) -> Card:
    versions = await request.ringo.history.of(request.viewer, item)
    options = [
        Option(
            f"{place}. {'Bring back' if one.undone else 'Undo'}: {clip(_said(one), 80)}",
            in_place("redo" if one.undone else "undo", one.id),
        )
        for place, one in enumerate(versions, 1)
    ]
    return Card(
        f"Your history of {title(item, 200)}",
        lines(*(f"`{n}` {_line(one)}" for n, one in enumerate(versions, 1))) or "Nothing yet.",
        rows=[
            Menu("Undo one, or bring one back", options),
            [Button("Open its card", route("item", item))],
        ],
        thumbnail=pieces.cover(item),
        footer=KEPT,
    )


@action("changes")
async def changes_card(request: Request, domain: Domain) -> Card:
    items = await request.ringo.history.recently_replaced(request.viewer)
    some = "You replaced or deleted a score or a review of these. Choose one to take that back."
    none = "You have replaced or deleted no score or review in the past 30 days."
    return Card(
        "Your recent changes",
        lines(some, *(f"- {title(item)}" for item in items)) if items else none,
        rows=[
            Menu("See what it was before", [Option(i.title, route("history", i)) for i in items]),
            [pieces.rate_more(domain), Button("Past imports", route("imports"))],
        ],
        footer=KEPT,
    )


@action("undo")
async def undo(request: Request, version: int) -> Card:
    return await _after(
        request, await request.ringo.history.undo(request.viewer, version), "Undone."
    )


@action("redo")
async def redo(request: Request, number: int) -> Card:
    version = await request.ringo.history.redo(request.viewer, number)
    later = "" if version.standing or version.value is None else " A later one still stands."
    return await _after(request, version, f"Brought back.{later}")


async def _after(request: Request, version: Version, done: str) -> Card:
    item = await request.ringo.names.get(request.viewer, version.item)
    return replace(await history_card(request, item), lead=done)


def _said(version: Version) -> str:
    if version.value is None:
        return "score cleared" if version.kind is Kind.SCORE else "review deleted"
    if isinstance(version.value, int):
        return f"score {version.value / 10:g}"
    return f"review “{clip(' '.join(unspoilt(version.value).split()), 60)}”"


def _line(version: Version) -> str:
    said = plain(_said(version))
    notes = [
        f"~~{said}~~" if version.undone else f"**{said}**" if version.standing else said,
        "signed" * version.signed,
        "imported" * version.imported,
        "by reaction" * version.reacted,
        moment(version.given_at, "D"),
        "undone" if version.undone else "stands now" * version.standing,
    ]
    return dotted(*notes)
