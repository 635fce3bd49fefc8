"""Sanctions, and the log from which they are undone."""

from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.routes import in_place, route
from cogs.ui.text import dotted, lines, moment, plain, title
from engine.catalogue.item import Item
from engine.service.moderation.sanctions import Action

PAGE = 15
# By the kind that is stored. {0} is the entry or the member, and {1} the action's detail.
_WORDINGS = {
    "hide item": "hid {0}",
    "hide review": "hid a review of {0}",
    "block": "blocked {0}",
    "remove": "removed {0}",
    "merge": "merged {1} into {0}",
    "rename": "renamed {1} to {0}",
    "confirm": "let every server see {0}",
    "tag": "gave styles to {0}",
    "approve note": "approved a note about {0}",
    "reject note": "rejected a note about {0}",
    "close report": "closed a report about {0}",
    "pass on report": "passed on a report about {0}",
    "set domain": "set a channel to {1}",
    "set news": "wrote a note for the digest",
    "clear news": "cleared the digest's note",
    "post starter set": "posted starter cards",
    "start club": "started a club",
    "change club": "changed a club",
    "stop club": "stopped a club",
    "start feed": "started the feed",
    "move feed": "moved the feed",
    "stop feed": "stopped the feed",
}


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
            dotted(_entry(one), one.detail * one.anonymous),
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


def _entry(one: Action) -> str:
    """A removed entry has left the catalogue, so its removal keeps its title."""
    return one.item.title if one.item else one.detail * (one.kind == "remove")


def _line(one: Action) -> str:
    subject = plain(_entry(one), 60) or "an entry since removed"
    if one.target:
        subject = pieces.named(one.target)
    elif one.kind == "block" and not one.anonymous:
        subject = "someone since erased"
    elif one.kind == "block":
        subject = "the author of a review" + f" of {subject}" * bool(one.item)
    wording = _WORDINGS.get(one.kind, one.kind)
    if not one.item:
        wording = wording.removesuffix(" about {0}")
    detail = plain(one.detail, 60)
    deed = wording.format(subject, detail)
    if "{1}" not in wording and detail not in ("", subject):
        deed += f" ({detail})"
    who = pieces.named(one.moderator) if one.moderator else "Someone"
    return dotted(f"`#{one.id}` {who} {deed}", moment(one.when), "undone" * one.undone)
