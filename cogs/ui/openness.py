"""The choice between private and open, in the same words wherever it is offered."""

from cogs.ui.card import Button, Card
from cogs.ui.routes import in_place

IF_OPEN = (
    "this server sees your name beside your scores, even where you are the only one to have "
    "rated. That includes your past and imported scores. New scores and signed reviews may be "
    "posted in its feed."
)
IF_PRIVATE = (
    "nobody is shown your scores or how closely they agree with you. Your scores still shape "
    "others' picks, and enter averages only in groups of four."
)


def openness_question(*, was_visible: bool = False) -> Card:
    changed = "“Visible” has become “open”, which shows more, so you are private until you say. "
    return Card(
        "Show your scores in this server?",
        f"{changed * was_visible}`/privacy` changes your answer at any time.",
        fields=[
            ("Open", f"If you are open, {IF_OPEN}"),
            ("Private", f"If you stay private, {IF_PRIVATE}"),
        ],
        rows=[
            [
                Button("Be open here", in_place("answer open", True)),
                Button("Stay private", in_place("answer open", False)),
            ]
        ],
    )
