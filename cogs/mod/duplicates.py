"""The operator's queue of entries that may be one record twice."""

from collections.abc import Iterable

from cogs.framework.request import Request
from cogs.ui.card import Button, Card, Menu, Option
from cogs.ui.routes import in_place
from cogs.ui.text import counted, lines, paragraphs, title
from engine.service.catalogue.duplicates import Pair

PAGE = 10


async def duplicates_card(request: Request) -> Card:
    await request.defer()
    found = await request.ringo.duplicates.likely(request.viewer, PAGE + 1)
    log = Button("Open the log", in_place("log"))
    if not (pairs := found[:PAGE]):
        return Card("No likely duplicates", "`/mod merge` joins any two entries.", rows=[[log]])

    async def settle(later: Request, same: Iterable[Pair]) -> Card:
        merged = await later.ringo.duplicates.settle(later.viewer, pairs, list(same))
        card = await duplicates_card(later)
        card.lead = (
            f"Merged {counted(merged, 'pair')}; the log can undo each." if merged else "Kept apart."
        )
        return card

    async def ticked(later: Request) -> Card:
        return await settle(later, (p for n, p in enumerate(pairs) if str(n) in later.chosen))

    options = [
        Option(f"{place + 1}. {duplicate.title}", str(place), f"into {survivor.title}")
        for place, (duplicate, survivor) in enumerate(pairs)
    ]
    listed = (
        f"{place}\\. {title(duplicate, 120)} → **{title(survivor, 120)}**"
        for place, (duplicate, survivor) in enumerate(pairs, 1)
    )
    apart = Button("Keep them all apart", request.later(lambda later: settle(later, ())))
    return Card(
        "Likely duplicates",
        paragraphs(
            "Ticking a pair moves its scores and reviews to the entry in bold, in every server, "
            "and the log can undo that. Those that you leave unticked are not offered again.",
            lines(*listed),
        ),
        rows=[Menu("Tick those to merge", options, request.later(ticked)), [apart, log]],
        footer="There are more after these." if len(found) > PAGE else "",
    )
