"""An import, before or after, as the body of a card."""

from collections.abc import Sequence

from cogs.ui.card import Card
from cogs.ui.text import lines, plain, title
from engine.catalogue.matching import Doubt
from engine.service.transfer.plans import Plan

LISTED = 5


def plan_card(heading: str, plan: Plan) -> Card:
    body = lines(*(f"**{name}:** {count}" for name, count in plan.counts.items()), *plan.notes())
    problems = [plain(str(problem), 180) for problem in plan.problems[:LISTED]]
    doubts = plan.placement.doubts
    apart = [doubt_line(doubt) for doubt in doubts[:LISTED]]
    guesses = [title(item) for item in plan.placement.guesses[:LISTED]]
    fields = [
        ("Columns", lines(*(plain(column, 300) for column in plan.batch.columns))),
        ("Encoding", plain(plan.batch.encoding, 500)),
        ("Skipped", plan.why_skipped),
        ("Rows with a problem", _some(problems, len(plan.problems))),
        ("Similar names, kept apart", _some(apart, len(doubts))),
        ("Taken to be the best known of that name", _some(guesses, len(plan.placement.guesses))),
    ]
    return Card(heading, body or "The file holds no scores, reviews or marks.", fields)


def doubt_line(doubt: Doubt, *, bold: bool = False) -> str:
    entry = title(doubt.entry, 90)
    return f"{plain(doubt.written, 90)} ≈ {f'**{entry}**' if bold else entry}"


def _some(shown: Sequence[str], count: int) -> str:
    return lines(*shown, f"and {count - len(shown):,} more" if count > len(shown) else "")
