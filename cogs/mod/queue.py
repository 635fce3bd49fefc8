"""Working through reports and submitted notes, one at a time."""

from discord import ButtonStyle

from cogs.routes import action, in_place, route
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.text import quoted, title
from cogs.visit import Visit
from engine.service.names import reference
from engine.service.reports import Note, Report


@action("reports")
async def queue_card(visit: Visit, page: int = 0) -> Card:
    waiting = await visit.ringo.reports.queue(visit.viewer)
    if not waiting:
        rows = [[Button("Open the log", in_place("log"))]]
        return Card("Nothing is waiting", "Reports and dossier notes arrive here.", rows=[*rows])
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
    about = f" about {title(report.item, 200)}" if report.item else ""
    card = Card(f"A report{about}", quoted(report.text, 2500))
    buttons = [Button("Close", in_place("close report", report.id), ButtonStyle.success)]
    if report.for_operator:
        if report.item:
            card.fields.append(("Its name for /mod commands", f"`{reference(report.item)}`"))
    elif report.about_review:
        review, text = report.review or (0, "")
        card.fields.append(("The review", quoted(text, 1000) if review else "It has been deleted."))
        if review:
            buttons.append(Button("Hide review", route("hide review", review), ButtonStyle.danger))
        block = route("block author", report.id)
        buttons.append(Button("Block its author", block, ButtonStyle.danger))
    else:
        if report.item:
            buttons.append(Button("Hide entry", route("hide", report.item), ButtonStyle.danger))
        buttons.append(Button("Pass to the operator", in_place("pass on", report.id)))
    card.rows.append(buttons)
    return card


@action("close report")
async def close(visit: Visit, report: int) -> Card:
    await visit.ringo.reports.close(visit.viewer, report)
    return await queue_card(visit)


@action("pass on")
async def pass_on(visit: Visit, report: int) -> Card:
    await visit.ringo.reports.pass_on(visit.viewer, report)
    return await queue_card(visit)


@action("judge note")
async def judge(visit: Visit, note: int, approve: bool) -> Card:
    await visit.ringo.reports.judge_note(visit.viewer, note, approve=approve)
    return await queue_card(visit)
