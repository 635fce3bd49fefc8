"""/ratings: one's own library, or an open member's."""

from dataclasses import replace
from functools import partial
from typing import Literal

import discord

from cogs.choose import about
from cogs.framework.actions import action, screen_at
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.history import undo_button
from cogs.item import review_button
from cogs.ui import pieces
from cogs.ui.card import Blank, Button, Card, Form, Menu, Option, Row, main_button
from cogs.ui.picks import period
from cogs.ui.routes import IN_PLACE, in_place, route
from cogs.ui.text import counted, dotted, lines, moment, plain, size, title
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.people.filters import LONGEST_SEARCH, score_range, searching
from engine.service.people.library import Listing, Order, Query, Rated
from engine.service.recommend.advice import Wish

# A custom id holds 100 characters, and a list's route must fit inside that of a score button.
LONGEST_PATH = 76
_KINDS = {"": None, "artists": False, "albums": True}


class Library(RingoCog):
    @command(
        "Your ratings or an open member's, to search, sort and change",
        search="Part of a name, or a question such as: my best albums of 2025",
        member="An open member; yourself by default",
        artist="Only this artist and their albums",
        style="Only this style, and those within it",
        year="When it came out: 2025, 1990s or 1975-1982",
        score="Only these scores: 7, 6+ or 1-3",
        sort="By score, or by when it was rated",
    )
    async def ratings(
        self,
        interaction: discord.Interaction,
        search: str = "",
        member: discord.User | None = None,
        kind: Literal["artists", "albums"] | None = None,
        artist: str = "",
        style: str = "",
        year: str = "",
        score: str = "",
        sort: Literal["highest", "lowest", "newest", "oldest"] = "highest",
        domain: str = "",
    ) -> None:
        async def screen(request: Request, by: Item | None = None) -> Card:
            request.domain.check_albums(kind == "albums")
            owner = self.ringo.comparisons.member_of(member.id) if member else request.viewer.member
            query = Query(request.domain, owner, Order(sort), _KINDS[kind or ""], by)
            typed = {"search": search, "style": style, "year": year, "score": score}
            return await library_card(request, await _narrowed(request, query, typed))

        asked = about(artist, "", screen, addable=False) if artist else screen
        await self.dispatcher.serve(interaction, asked, domain)


async def _narrowed(request: Request, query: Query, typed: dict[str, str]) -> Query:
    ringo, domain = request.ringo, query.domain
    query, asked = searching(query, typed["search"], partial(ringo.styles.style, domain))
    years = None
    if year := typed["year"].strip() or asked:
        wish, ignored = await ringo.wishes.about(request.viewer, Wish(domain), year)
        if ignored or not (years := wish.years):
            raise RingoError(f"“{year[:30]}” is not a year: try 2025, 1990s or 1975-1982.")
    tenths = score_range(typed["score"], domain.scale) if typed["score"].strip() else None
    style = ringo.names.genre(domain, typed["style"].strip()) or query.style
    return replace(query, style=style, years=years, tenths=tenths)


@action("my ratings")
async def my_ratings(request: Request, domain: Domain, page: int = 0) -> Card:
    return await library_card(request, Query(domain, request.viewer.member), page)


@action("their ratings")
async def their_ratings(request: Request, domain: Domain, member: int) -> Card:
    return await library_card(request, Query(domain, member))


@action("lib")
async def resume(request: Request, domain: Domain, page: int, terms: str) -> Card:
    member, order, kind, artist, years, tenths, rest = terms.split(",", 6)
    style, _, search = rest.partition("|")
    query = Query(
        domain,
        int(member),
        list(Order)[int(order)],
        bool(int(kind)) if kind else None,
        await request.ringo.names.get(request.viewer, int(artist)) if artist else None,
        style,
        _read_span(years),
        _read_span(tenths),
        search,
    )
    return await library_card(request, query, page)


def _path(request: Request, query: Query, page: int = 0) -> str:
    """The route to a list. One with too long a search waits in memory instead."""
    terms = (
        query.member,
        list(Order).index(query.order),
        "" if query.albums is None else int(query.albums),
        query.artist.id if query.artist else "",
        *("-".join(map(str, span or ())) for span in (query.years, query.tenths)),
        f"{query.style}|{query.search}",
    )
    path = route("lib", query.domain, page, ",".join(map(str, terms)))
    if size(path) <= LONGEST_PATH and "|" not in query.style:
        return path
    return request.later(lambda later: library_card(later, query, page), in_place=False)


def _read_span(text: str) -> tuple[int, int] | None:
    first, _, last = text.partition("-")
    return (int(first), int(last)) if text else None


async def library_card(request: Request, query: Query, page: int = 0) -> Card:
    found = await request.ringo.library.listing(request.viewer, query, page)
    items, here = [one.item for one in found.ratings], _path(request, query, found.page)
    whose = f"{plain(found.owner, 60)}'s" if found.owner else "Your"
    dated = query.order in (Order.NEWEST, Order.OLDEST)
    changes = [
        Option(item.title, in_place("rescore", item, here), f"You gave it {score:g}")
        for item, score, _ in found.ratings
    ]
    rows: list[Row] = [
        pieces.opener(items) if found.owner else Menu("Change a score, or open one", changes)
    ]
    if found.found > 1 and not request.viewer.public:
        rows.append(_views(request, query))
    rows.append(_buttons(request, query, found))
    return Card(
        f"{whose} ratings in {query.domain.name}",
        lines(_summary(query, found), *(_line(one, dated) for one in found.ratings)),
        rows=rows,
        footer=f"Page {found.page + 1} of {found.pages:,}" * (found.pages > 1),
        thumbnail=pieces.first_cover(items),
        share=here if items and (found.owner or request.open_here) else "",
    )


def _views(request: Request, query: Query) -> Menu:
    views = {f"{order.capitalize()} first": replace(query, order=order) for order in Order}
    if query.domain.albums:
        kinds = {"Only albums": True, "Only artists": False, "Artists and albums": None}
        views |= {label: replace(query, albums=albums) for label, albums in kinds.items()}
    others = [Option(n, IN_PLACE + _path(request, v)) for n, v in views.items() if v != query]
    return Menu("Sort, or choose a kind" if query.domain.albums else "Sort", others)


def _buttons(request: Request, query: Query, found: Listing) -> list[Button]:
    if not found.total:
        return [pieces.rate_more(query.domain)]
    more = found.page + 1 < found.pages
    buttons = pieces.turners(found.page, more, lambda p: IN_PLACE + _path(request, query, p))
    if not found.found and (style := request.ringo.styles.style(query.domain, query.search)):
        styled = _path(request, replace(query, style=style, search=""))
        buttons.append(main_button(f"Show the style {style}", IN_PLACE + styled))
    whole = Query(query.domain, query.member, query.order)
    if found.pages > 1 or query != whole:
        kept = replace(whole, albums=query.albums, artist=query.artist)
        hints = _typed(query)

        async def form(later: Request) -> Card:
            async def submitted(filled: Request) -> Card:
                typed = {name: filled.answers.get(name) or "" for name in hints}
                return await library_card(filled, await _narrowed(filled, kept, typed))

            blanks = [
                Blank(name, name.capitalize(), LONGEST_SEARCH, text, hint, required=False)
                for name, (text, hint) in hints.items()
            ]
            return Card("Search these ratings", form=Form(later.later(submitted), blanks))

        buttons.append(Button("Search", request.later(form)))
    if query != whole:
        buttons.append(Button("Show all", IN_PLACE + _path(request, whole)))
    return buttons


def _typed(query: Query) -> dict[str, tuple[str, str]]:
    """For each box of the search form, what it holds now and its hint."""
    years = period(query.years) if query.years else ""
    if years.endswith(" onward"):
        years = f"since {years.removesuffix(' onward')}"
    return {
        "search": (query.search, "Part of a name"),
        "style": (query.style, "Such as jazz, or horror"),
        "year": (years.replace("–", "-").replace("up to", "until"), "2025, 1990s or 1975-1982"),
        "score": (_scores(query), "5, 4+ or 1-3"),
    }


def _scores(query: Query) -> str:
    return "-".join(dict.fromkeys(f"{tenths / 10:g}" for tenths in query.tenths or ()))


def _summary(query: Query, found: Listing) -> str:
    if not found.total:
        return "None yet." if found.owner else "None yet. Rate a few, or `/import` them."
    terms = dotted(
        {True: "albums", False: query.domain.plural, None: ""}[query.albums],
        title(query.artist) if query.artist else "",
        plain(query.style),
        period(query.years) if query.years else "",
        f"scored {_scores(query)}" if query.tenths else "",
        f"“{plain(query.search)}”" if query.search else "",
    )
    count = counted(found.total, "rating")
    if not found.found:
        undated = " Only entries whose year is known can match one." * bool(query.years)
        return f"Nothing among {count} matches: {terms}.{undated}"
    count = f"{found.found:,} of {count}" if terms else count
    return f"*{dotted(count, terms, f'average {found.mean:.1f}', f'{query.order} first')}*"


def _line(rated: Rated, dated: bool) -> str:
    when = moment(rated.rated_at, "d") if dated and rated.rated_at else ""
    return dotted(pieces.score_list([(rated.item, rated.score)]), when)


@action("rescore")
async def rescore(request: Request, item: Item, back: str) -> Card:
    domain = request.domain_of(item)
    mine = await request.ringo.ratings.opinion(request.viewer, item)
    buttons = [
        Button("Back to the list", IN_PLACE + back),
        Button("Open its card", route("item", item)),
    ]
    if mine.score:
        buttons.append(Button("Clear score", in_place("relist", item, 0, back)))
    return Card(
        title(item, 250),
        f"Your score: {pieces.scored(domain, mine.score)}" if mine.score else "You have no score.",
        rows=[
            *pieces.score_rows(domain, lambda s: in_place("relist", item, s, back), mine.score),
            buttons,
        ],
        thumbnail=pieces.cover(item),
    )


@action("relist")
async def save_and_relist(request: Request, item: Item, score: int, back: str) -> Card:
    ringo, viewer, domain = request.ringo, request.viewer, request.domain_of(item)
    version = await ringo.ratings.rate(viewer, item, score or None)
    try:
        card = await screen_at(back)(request)
    except RingoError:
        # The list may have expired, and the member must still hear that the score is saved.
        card = await my_ratings(request, domain)
    buttons = [undo_button(version)]
    if score:
        buttons.append(review_button(domain, item, await ringo.ratings.opinion(viewer, item)))
    card.rows.append(buttons)
    return replace(card, lead=f"{title(item)}: {f'**{score}**' if score else 'score cleared'}")
