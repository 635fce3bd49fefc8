"""What an import asks when a file does not say how it is to be read."""

from collections.abc import Callable
from dataclasses import replace

from cogs.framework.request import Request
from cogs.ui.card import Card, Menu, Option, Row
from engine.files.entries import Unclear
from engine.service.transfer.batches import Batch, ScaleUnclear, Terms

# Gives the route of a preview on these terms.
Again = Callable[[Terms], str]


def question(unclear: Unclear, terms: Terms, again: Again) -> Card:
    assert isinstance(unclear, ScaleUnclear)
    options = [Option(str(scale), again(replace(terms, scale=scale))) for scale in unclear.likely]
    other = "If it is not offered, head the column like `Score (1-30)` and send the file again."
    rows: list[Row] = [Menu("The lowest and highest score that you could have given", options)]
    return Card("Which scale did you use?", f"{unclear} {other}", rows=rows)


def corrections(request: Request, batch: Batch, again: Again) -> list[Row]:
    """Under a preview, the means to say that the file was misunderstood."""
    if not batch.by_hand:
        return []
    options = [
        Option(name.capitalize(), again(replace(batch.terms, domain=domain)))
        for name, domain in request.ringo.domains.items()
    ]
    return [Menu("The sheet is about something else", options)]
