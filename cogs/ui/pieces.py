"""Parts that many cards have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import quote

from discord import ButtonStyle

from cogs.ui.card import Button, Menu, Option, link_button, main_button
from cogs.ui.routes import route
from cogs.ui.text import counted, excerpt, lines, plain, quoted, title
from engine.catalogue.item import Item
from engine.catalogue.listening import service_of
from engine.domains import Domain
from engine.lookups.musicbrainz import cover_url
from engine.service.access.viewer import Person
from engine.service.ratings import Mark
from engine.service.reviews import Review
from engine.tallies import Tally
from engine.taste import Forecast

Entry = TypeVar("Entry")

# After this many ratings in a domain, a member knows its scale.
SCALE_LEARNT = 15

SOURCES = "with Ringo's model-written atlas and whatever others have rated"


def legend(domain: Domain, rated: int = 0) -> tuple[str, str]:
    """A field that says what each score means, the highest first; in time, just the two ends."""
    points = [f"`{score}` {plain(meaning)}" for score, meaning in enumerate(domain.scores, 1)]
    if rated >= SCALE_LEARNT:
        return "The scale", f"{points[0]} … {points[-1]}"
    return "The scale", "\n".join(reversed(points))


def score_rows(
    domain: Domain, route_for: Callable[[int], str], current: float | None = None
) -> list[list[Button]]:
    """A button for each score; a row holds five, so a longer scale takes two."""
    buttons = [
        Button(
            str(score),
            route_for(score),
            ButtonStyle.success if score == current else ButtonStyle.primary,
        )
        for score in range(1, len(domain.scores) + 1)
    ]
    half = (len(buttons) + 1) // 2
    return [buttons] if len(buttons) <= 5 else [buttons[:half], buttons[half:]]


def mark_name(domain: Domain, mark: Mark) -> str:
    names = {
        Mark.UNKNOWN: "Don't know",
        Mark.KNOWN: "I know it",
        Mark.NEVER: "Not interested",
    }
    return names.get(mark, f"Must {domain.verb}")


def mark_in_words(domain: Domain, mark: Mark) -> str:
    return "known" if mark is Mark.KNOWN else mark_name(domain, mark).lower()


def mark_row(
    domain: Domain,
    route_for: Callable[[Mark], str],
    current: Mark | None = None,
    *,
    knowable: bool = False,
) -> list[Button]:
    return [
        Button(
            mark_name(domain, mark),
            route_for(mark),
            ButtonStyle.success if mark == current else ButtonStyle.secondary,
        )
        for mark in (*[Mark.KNOWN] * knowable, Mark.UNKNOWN, Mark.MUST, Mark.NEVER)
    ]


def scored(domain: Domain, score: float) -> str:
    return f"**{score:g}** · {plain(domain.describe(score))}"


def genres(item: Item) -> str:
    return f"*{plain(' · '.join(item.styles))}*" if item.styles else ""


def cover(item: Item) -> str | None:
    return cover_url(item.mbid) if item.artist and item.mbid else None


def first_cover(items: Iterable[Item]) -> str | None:
    return next(filter(None, map(cover, items)), None)


def score_list(rated: Iterable[tuple[Item, float]]) -> str:
    return "\n".join(f"**{score:g}** {plain(item.title, 90)}" for item, score in rated)


def average(tally: Tally | None) -> str:
    if tally is None:
        return "No average yet: too few people have rated it."
    return f"Average **{tally.mean:.1f}** from {counted(tally.ratings, 'rating')}"


def outlook(forecast: Forecast) -> str:
    """A forecast in a few words, never without its range."""
    if forecast.score is None:
        return "no prediction yet"
    likely = f"Predicted **{forecast.score:.1f}** (likely {forecast.low:.1f}–{forecast.high:.1f})"
    return likely if forecast.personal else f"{likely} · not personal yet"


def listen(url: str) -> str:
    """A bracket or a space in the address would end the link."""
    return f"[Listen]({quote(url, safe='%/:?=&#+@,;')})" if url else ""


def listening_row(links: Sequence[str]) -> list[Button]:
    return [link_button(service_of(url), url) for url in links[:5]]


def byline(review: Review, subject: Item, advice: int = 0, *, heading: bool = False) -> str:
    """Who is speaking, as far as the reader may know. `advice` is 1 for the item, -1 against.

    As a `heading` among a card's others, a bare name would not say what follows.
    """
    if review.signature:
        who = plain(review.signature, 60) + (", whose taste is like yours" * review.by_neighbor)
    else:
        who = "a member" if heading else "A member"
    if heading:
        who = f"Review by {who}"
    if review.item.id != subject.id:
        who += f", on {plain(review.item.name, 80)}"
    return f"A dissent · {who}" if review.side * advice < 0 else who


def named(person: Person) -> str:
    """A mention is the last resort: in an embed, Discord often shows it as a bare number."""
    return plain(person.name, 38) if person.name else f"<@{person.account}>"


def review_fields(
    reviews: Iterable[Review], subject: Item, limit: int, advice: int = 0
) -> list[tuple[str, str]]:
    return [
        (byline(review, subject, advice, heading=True), quoted(review.text, limit))
        for review in reviews
    ]


def excerpts(reviews: Iterable[Review], subject: Item, advice: int) -> str:
    """Reviews cut down for a list."""
    return "\n".join(f"> {excerpt(r.text, 160)}\n> *{byline(r, subject, advice)}*" for r in reviews)


def opener(
    items: Iterable[Item],
    placeholder: str = "Open one to rate it or read more",
    route_for: Callable[[Item], str] = lambda item: route("item", item),
) -> Menu:
    """A list cannot hold buttons for every item, so a menu opens each one's own card."""
    options = [
        Option(item.title, route_for(item), ", ".join(item.styles)) for item in dict.fromkeys(items)
    ]
    return Menu(placeholder, options)


def much_played(unrated: Iterable[tuple[Item, int]]) -> tuple[str, str]:
    rows = (f"{title(item)} · {counted(plays, 'play')}" for item, plays in unrated)
    return "You play these a lot, and have not rated them", lines(*rows)


def rate_more(domain: Domain) -> Button:
    return main_button(f"Rate some {domain.plural}", route("interview", domain))


def name_favourites(domain: Domain, label: str = "Name my favourites") -> Button:
    return main_button(label, route("join", domain))


def skip_favourites(domain: Domain) -> Button:
    return Button("Skip, and ask me", route("skip", domain))


def digest_offer(domain: Domain) -> Button:
    return Button("DM me picks weekly", route("subscribe", domain, "weekly"))


@dataclass(frozen=True, slots=True)
class Page(Generic[Entry]):
    entries: Sequence[Entry]
    # How many entries come before this page.
    start: int
    buttons: list[Button]
    footer: str


def paged(
    entries: Sequence[Entry], page: int, size: int, route_for: Callable[[int], str]
) -> Page[Entry]:
    last = max(len(entries) - 1, 0) // size
    page = min(page, last)
    return Page(
        entries[page * size : (page + 1) * size],
        page * size,
        turners(page, page < last, route_for),
        f"Page {page + 1} of {last + 1}" if last else "",
    )


def turners(page: int, more: bool, route_for: Callable[[int], str]) -> list[Button]:
    back = [Button("Back", route_for(page - 1))] if page else []
    return [*back, Button("More", route_for(page + 1))] if more else back
