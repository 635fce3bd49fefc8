"""Sanctions, and the log from which they are undone."""

from cogs.routes import action, in_place, route
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.text import lines, moment, plain, title
from cogs.visit import Visit
from engine.catalogue.item import Item
from engine.service.moderation import Action

PAGE = 15


def done(what: str, number: int) -> Card:
    return Card(body=what, rows=[[Button("Undo", in_place("undo action", number))]])


@action("hide")
async def hide_item(visit: Visit, item: Item) -> Card:
    number = await visit.ringo.moderation.hide_item(visit.viewer, item)
    return done(f"{title(item)} is now hidden in this server.", number)


@action("hide review")
async def hide_review(visit: Visit, review: int) -> Card:
    number = await visit.ringo.moderation.hide_review(visit.viewer, review)
    return done("That review is now hidden in this server.", number)


@action("block author")
async def block_author(visit: Visit, report: int) -> Card:
    number = await visit.ringo.moderation.block_author(visit.viewer, report)
    return done("What that review's author adds or writes no longer shows here.", number)


@action("undo action")
async def undo(visit: Visit, number: int) -> Card:
    await visit.ringo.moderation.undo(visit.viewer, number)
    return Card(body="Undone.", rows=[[Button("Open the log", in_place("log"))]])


@action("log")
async def log_card(visit: Visit, page: int = 0) -> Card:
    found = await visit.ringo.moderation.log(visit.viewer, page * PAGE, PAGE + 1)
    shown = found[:PAGE]
    undoable = [
        Option(
            f"#{one.id} {one.kind}",
            in_place("undo action", one.id),
            one.item.title if one.item else "",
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
    subject = title(one.item, 60) if one.item else ""
    if one.kind == "block" and not one.target:
        subject = f"the author of a review of {subject}" if subject else "someone since erased"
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
