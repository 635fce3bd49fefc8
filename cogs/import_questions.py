"""What an import asks when a file does not say how it is to be read."""

from collections.abc import Callable
from dataclasses import replace

from cogs.framework.request import Request
from cogs.ui.card import Button, Card, Menu, Option, Row
from cogs.ui.routes import in_place
from cogs.ui.text import plain
from engine.files.entries import Layout, LayoutUnclear, Order, Unclear
from engine.service.transfer.batches import Batch, DomainUnclear, ScaleUnclear, Terms

# Gives the route of a preview on these terms.
Again = Callable[[Terms], str]

_MENU_HOLDS = 25
_LAYOUT = {
    "column": ("Which column is yours?", "Only yours is imported.", "Your column"),
    "person": ("Which rows are yours?", "Only yours are imported.", "Your name in the sheet"),
    "order": ("Which comes first?", "", "What each cell holds"),
}
_ORDERS: dict[str, str] = {
    Order.ARTIST_FIRST: "Artist - Album",
    Order.ALBUM_FIRST: "Album - Artist",
    Order.WHOLE: "One name, with a dash in it",
}


def question(unclear: Unclear, terms: Terms, again: Again) -> Card:
    if isinstance(unclear, LayoutUnclear):
        heading, advice, prompt = _LAYOUT[unclear.part]
        labels = _ORDERS if unclear.part == "order" else {}
        answers = [
            (labels.get(one, one), replace(terms, layout=terms.layout.having(unclear.part, one)))
            for one in unclear.choices
        ]
    elif isinstance(unclear, DomainUnclear):
        heading, advice, prompt = "What does this file rate?", "", "What the names are"
        answers = [(one.name.capitalize(), replace(terms, domain=one)) for one in unclear.choices]
    else:
        assert isinstance(unclear, ScaleUnclear)
        heading = "Which scale did you use?"
        advice = (
            "If yours is not offered, head the column like `Score (1-30)` and send the file again."
        )
        prompt = "The scale that you used"
        answers = [(str(scale), replace(terms, scale=scale)) for scale in unclear.likely]
    options = [Option(label, again(answer)) for label, answer in answers]
    rows: list[Row] = [
        Menu(f"{prompt}, continued" if start else prompt, options[start : start + _MENU_HOLDS])
        for start in range(0, len(options), _MENU_HOLDS)
    ]
    rows.append([Button("Cancel", in_place("cancel import"))])
    return Card(heading, f"{plain(str(unclear), 500)} {advice}".strip(), rows=rows)


def corrections(request: Request, batch: Batch, again: Again) -> list[Row]:
    """Under a preview, the means to say that the file was misunderstood."""
    if not batch.by_hand:
        return []
    terms = batch.terms
    options = [
        Option(name.capitalize(), again(replace(terms, domain=domain)))
        for name, domain in request.ringo.domains.items()
    ]
    rows: list[Row] = [Menu("The sheet is about something else", options)]
    if terms.layout != Layout() or terms.scale:
        afresh = replace(terms, layout=Layout(), scale=None)
        rows.append([Button("Change my answers", again(afresh))])
    return rows
