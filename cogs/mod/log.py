"""Sanctions, and the log from which they are undone."""

from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.routes import in_place, route
from cogs.ui.text import lines, moment, plain, title
from engine.catalogue.item import Item
from engine.service.moderation.sanctions import Action

PAGE = 15


def done(what: str, number: int) -> Card:
    return Card(body=what, rows=[[Button("Undo", in_place("undo action", number))]])


@action("hide")
async def hide_item(request: Request, item: Item) -> Card:
    number = await request.ringo.moderation.hide_item(request.viewer, item)
    return done(f"{title(item)} is now hidden in this server.", number)


@action("hide review")
async def hide_review(request: Request, review: int) -> Card:
    number = await request.ringo.moderation.hide_review(request.viewer, review)
    return done("That review is now hidden in this server.", number)


@action("block author")
async def block_author(request: Request, report: int) -> Card:
    number = await request.ringo.moderation.block_author(request.viewer, report)
    return done("What that review's author adds or writes no longer shows here.", number)


@action("undo action")
async def undo(request: Request, number: int) -> Card:
    await request.ringo.moderation.undo(request.viewer, number)
    return Card(body="Undone.", rows=[[Button("Open the log", in_place("log"))]])


@action("log")
async def log_card(request: Request, page: int = 0) -> Card:
    found = await request.ringo.moderation.log(request.viewer, page * PAGE, PAGE + 1)
    shown = found[:PAGE]
    undoable = [
        Option(
            f"#{one.id} {one.kind}",
            in_place("undo action", one.id),
            " · ".join(
                filter(None, (one.item.title if one.item else "", one.detail * one.anonymous))
            ),
        )
        for one in shown
        if one.undoable
    ]
    turners = pieces.turners(page, len(found) > PAGE, lambda p: in_place("log", p))
    return Card(
        "Moderators' log",
        lines(*map(_line, shown)) or "Nothing has been done yet.",
        rows=[Menu("Undo one", undoable), [*turners, Button("Open the queue", route("reports"))]],
    )


def _line(one: Action) -> str:
    subject = (
        title(one.item, 60)
        if one.item
        else "an entry since erased" * one.kind.startswith(("hide", "remove"))
    )
    if one.kind == "block" and not one.target:
        subject = (
            f"the author of a review {subject and f'of {subject}'}"
            if one.anonymous
            else "someone since erased"
        )
    words = [
        f"`#{one.id}`",
        moment(one.when),
        pieces.named(one.moderator) if one.moderator else "",
        f"**{one.kind}**",
        pieces.named(one.target) if one.target else subject,
        f"({plain(one.detail, 50)})" if one.detail and subject != plain(one.detail, 60) else "",
        "· undone" * one.undone,
    ]
    return " ".join(filter(None, words))
