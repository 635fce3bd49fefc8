"""Asking for one line on a favourite, so that others hear why when it is suggested."""

from dataclasses import replace

from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.ui import pieces
from cogs.ui.card import Button, Card, main_button
from cogs.ui.routes import in_place, route
from cogs.ui.text import clip, title
from engine.domains import Domain
from engine.service.people.prompts import Prompt


def with_prompt(card: Card, prompt: Prompt | None) -> Card:
    """The card with the question at its foot, if there is one to ask."""
    if not prompt:
        return card
    return replace(
        card,
        fields=[*card.fields, ("Your turn", _question(prompt))],
        rows=[*card.rows, [_answer_button(prompt)]],
    )


@action("prompt")
async def prompt_card(request: Request, domain: Domain) -> Card:
    if not (prompt := await request.ringo.prompts.take(request.viewer, domain, wanted=True)):
        return Card(
            body="Ringo has no favourite to ask you about just now. `/review` takes any name.",
            rows=[[pieces.rate_more(domain)]],
        )
    return Card(
        title(prompt.item, 250),
        _question(prompt),
        rows=[[_answer_button(prompt), Button("Another", in_place("prompt", domain))]],
        thumbnail=pieces.cover(prompt.item),
    )


def _question(prompt: Prompt) -> str:
    name = f"**{title(prompt.item)}**"
    if prompt.in_demand:
        return f"Ringo expects others here to love {name}, as you do. Would you tell them why?"
    return f"You love {name}. Say why in one line, for others to read when Ringo suggests it."


def _answer_button(prompt: Prompt) -> Button:
    return main_button(f"One line on {clip(prompt.item.name, 40)}", route("one line", prompt.item))
