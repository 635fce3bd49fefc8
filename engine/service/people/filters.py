"""What a member types to narrow a library."""

import re
from collections.abc import Callable
from dataclasses import replace

from engine.errors import RingoError
from engine.scale import Scale
from engine.service.people.library import Order, Query

LONGEST_SEARCH = 100

_SCORES = re.compile(r"([\d.,]+) *(?:(\+)|(?:[-–]|to) *([\d.,]+))?")
_QUESTION = re.compile(
    r"(?:my )?(?P<end>best|top|favou?rite|worst) (?:\d\d? )?(?:(?P<era>\d{4}s?|\d0s) )?"
    r"(?:(?P<style>.+?) )??(?P<kind>\w+)(?: (?:of|from|in) (?:the )?(?P<years>.*\d.*))?",
    re.IGNORECASE,
)


def score_range(typed: str, scale: Scale) -> tuple[int, int]:
    """In tenths: "6", "6.5", "6+" or "2-4". A whole score takes in its decimals."""
    advice = RingoError(f"Give a score from {scale}, a range such as 2-4, or a floor such as 5+.")
    if not (found := _SCORES.fullmatch(typed.strip())):
        raise advice
    first, last = scale.parse(found[1]), scale.parse(found[3] or found[1])
    if not (first and last):
        raise advice
    low, high = sorted((round(first * 10), round(last * 10)))
    top = round(scale.high * 10)
    return low, top if found[2] else min(high + 9 * (high % 10 == 0), top)


def searching(
    query: Query, typed: str, style_called: Callable[[str], str | None]
) -> tuple[Query, str]:
    """The query with a search, or what "my best albums of 2025" asks for; and any years named."""
    typed = " ".join(typed.split())
    if len(typed) > LONGEST_SEARCH:
        raise RingoError(f"A search holds up to {LONGEST_SEARCH} characters.")
    domain, asked = query.domain, _QUESTION.fullmatch(typed)
    kinds = {domain.plural: False, "albums": True} if domain.albums else {domain.plural: None}
    style = style_called(asked["style"]) if asked and asked["style"] else ""
    if not asked or style is None or (kind := asked["kind"].lower()) not in kinds:
        return replace(query, search=typed), ""
    order = Order.LOWEST if asked["end"].lower() == "worst" else Order.HIGHEST
    years = asked["years"] or asked["era"] or ""
    return replace(query, order=order, albums=kinds[kind], style=style), years
