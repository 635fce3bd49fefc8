"""Working through reports and submitted notes, one at a time."""

from discord import ButtonStyle

from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.routes import in_place, route
from cogs.ui.text import paragraphs, quoted, title
from engine.service.catalogue.names import reference
from engine.service.moderation.reports import Note, Report


@action("reports")
async def queue_card(request: Request, page: int = 0) -> Card:
    waiting = await request.ringo.reports.queue(request.viewer)
    if not waiting:
        log = Button("Open the log", in_place("log"))
        return Card("Nothing is waiting", "Reports and dossier notes arrive here.", rows=[[log]])
    shown = pieces.paged(waiting, page, 1, lambda p: in_place("reports", p))
    [matter] = shown.entries
    card = _note_card(matter) if isinstance(matter, Note) else _report_card(matter)
    card.rows.append(shown.buttons)
    card.footer = f"{shown.start + 1} of {len(waiting)} waiting"
    return card


def _note_card(note: Note) -> Card:
    buttons = [
        Button("Approve", in_place("judge note", note.id, True), ButtonStyle.success),
        Button("Reject", in_place("judge note", note.id, False), ButtonStyle.danger),
    ]
    return Card(f"A note for {title(note.item, 200)}", quoted(note.text, 2000), rows=[buttons])


def _report_card(report: Report) -> Card:
    what = "a review of " * report.about_review
    about = f" about {what}{title(report.item, 200)}" if report.item else ""
    card = Card(f"A report{about}", quoted(report.text, 2500))
    buttons = [Button("Close", in_place("close report", report.id), ButtonStyle.success)]
    if report.for_operator:
        if report.item:
            card.fields.append(("Its name for /mod commands", f"`{reference(report.item)}`"))
    elif report.about_review:
        heading = (
            "The review as reported; it has been edited since" if report.edited else "The review"
        )
        words = quoted(report.words, 1000) if report.words else ""
        card.fields.append(
            (heading, paragraphs(words, "" if report.review else "It has been deleted."))
        )
        if report.review:
            buttons.append(
                Button("Hide review", route("hide review", report.review), ButtonStyle.danger)
            )
        block = route("block author", report.id)
        buttons.append(Button("Block its author", block, ButtonStyle.danger))
    else:
        if report.item:
            buttons.append(Button("Hide entry", route("hide", report.item), ButtonStyle.danger))
        buttons.append(Button("Pass to the operator", in_place("pass on", report.id)))
    card.rows.append(buttons)
    return card


@action("close report")
async def close(request: Request, report: int) -> Card:
    await request.ringo.reports.close(request.viewer, report)
    return await queue_card(request)


@action("pass on")
async def pass_on(request: Request, report: int) -> Card:
    await request.ringo.reports.pass_on(request.viewer, report)
    return await queue_card(request)


@action("judge note")
async def judge(request: Request, note: int, approve: bool) -> Card:
    await request.ringo.reports.judge_note(request.viewer, note, approve=approve)
    return await queue_card(request)
