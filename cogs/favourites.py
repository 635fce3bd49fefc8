"""Favourites: what Ringo made of those that were typed, and the list of them."""

from dataclasses import replace

from cogs.choose import adding, entries, question
from cogs.framework.actions import action
from cogs.framework.request import Request
from cogs.suggest import picks_card
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option, main_button
from cogs.ui.routes import in_place, route
from cogs.ui.text import clip, dotted, lines, listed, paragraphs, plain, title
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.recommend.advice import Wish
from engine.service.recommend.favourites import Doubt, Understood

MENU = 25
MOST_OFFERS = 3


async def first_picks(request: Request, domain: Domain, found: Understood, *, played: bool) -> Card:
    """Picks, under what was understood. `played` says that their listening has been read."""
    if found.named or found.styles or played:
        # With the menu of doubts, there is no row left for asking about a review.
        card = await picks_card(request, Wish(domain), prompting=False)
        card.rows.append(
            [Button("My favourites", route("favourites", domain)), pieces.digest_offer(domain)]
        )
    else:
        buttons = [pieces.name_favourites(domain, "Try again"), pieces.skip_favourites(domain)]
        card = replace(question("", buttons), title="Which did you mean?")
    taken = [*map(_named, found.named), *map(plain, dict.fromkeys(found.styles))]
    told = lines(
        clip(f"**Understood:** {listed(taken)}.", 700) if taken else "",
        clip(lines(*map(_doubted, found.doubts)), 700),
    )
    each = max(MENU // max(len(found.doubts), 1), 1)
    offers = [
        option
        for doubt in found.doubts
        for option in _offers(request, domain, found, doubt, played)[:each]
    ]
    rows = [Menu("Did you mean one of these?", offers), *card.rows]
    return replace(card, body=paragraphs(told, card.body), rows=rows)


def _named(item: Item) -> str:
    if item.artist:
        return f"{plain(item.credit, 60)} (for *{plain(item.name, 60)}*)"
    return title(item, 80)


def _doubted(doubt: Doubt) -> str:
    typed = f"“{plain(doubt.typed, 50)}”"
    if doubt.taken:
        return f"If {typed} meant {title(doubt.offers[0], 60)}, choose that from the menu."
    if not doubt.offers:
        return f"**Left out:** {typed}, which Ringo does not know. The menu can add it."
    return f"**Left out:** {typed}. Is it {title(doubt.offers[0], 60)}? Choose from the menu."


def _offers(
    request: Request, domain: Domain, found: Understood, doubt: Doubt, played: bool
) -> list[Option]:
    async def settle(later: Request, item: Item) -> Card:
        await later.ringo.favourites.keep(later.viewer, [item], instead_of=doubt.taken)
        named = [one for one in found.named if one is not doubt.taken and one.id != item.id]
        doubts = [other for other in found.doubts if other is not doubt]
        settled = replace(found, named=[*named, item], doubts=doubts)
        return await first_picks(later, domain, settled, played=played)

    options = entries(request, doubt.offers[:MOST_OFFERS], settle)
    if not doubt.taken:
        add = request.later(adding(doubt.typed, None, settle))
        options.append(Option(f"Add “{clip(doubt.typed, 60)}” as a new {domain.noun}", add))
    return [replace(option, description=f"For “{doubt.typed}”") for option in options]


@action("favourites")
async def favourites_card(request: Request, domain: Domain, page: int = 0) -> Card:
    favourites = await request.ringo.interview.favourites(request.viewer, domain)
    shown = pieces.paged(favourites, page, MENU, lambda p: in_place("favourites", domain, p))
    options = [Option(item.title, str(item.id)) for item in shown.entries]
    return Card(
        "Your favourites",
        paragraphs(
            dotted(*map(title, shown.entries)) or "None yet.",
            "Favourites steer your picks. They are not scores: rate one, and its score counts.",
        ),
        rows=[
            Menu("Take some off the list", options, in_place("drop favourites", domain)),
            [
                main_button("See my picks", route("picks", Wish(domain))),
                pieces.name_favourites(domain, "Add more"),
                *shown.buttons,
            ],
        ],
        footer=shown.footer,
    )


@action("drop favourites")
async def drop_favourites(request: Request, domain: Domain) -> Card:
    interview, viewer = request.ringo.interview, request.viewer
    favourites = await interview.favourites(viewer, domain)
    dropped = [item for item in favourites if str(item.id) in request.chosen]
    await interview.drop_favourites(viewer, dropped)
    told = f"Taken off: {listed(title(item, 60) for item in dropped)}." if dropped else ""
    return replace(await favourites_card(request, domain), lead=told)
