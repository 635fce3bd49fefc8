"""/suggest and /avoid: eight picks, each with its reason."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import discord

from cogs import choose
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.outbox import NoDM
from cogs.framework.request import Request, Screen
from cogs.prompts import with_prompt
from cogs.ui import pieces
from cogs.ui.card import Button, Card, Menu, Option, main_button
from cogs.ui.picks import basis, pick_fields, subject, understood
from cogs.ui.routes import in_place, route
from cogs.ui.text import lines, listed, plain, title
from engine.catalogue.item import Item
from engine.service.ratings import Mark
from engine.service.recommend.advice import PICKS, Suggestions, Wish
from engine.service.recommend.interview import MILESTONES
from engine.taste import Depth

Kind = Literal["artists", "albums"]

LAST_PAGE = 9
ABOUT = "In plain words: styles, years, places or an artist, as in 90s Japanese shoegaze"


class Suggest(RingoCog):
    @command(
        "Eight things you should love",
        about=ABOUT,
        depth="How well known; by default, as deep as you already dig",
    )
    async def suggest(
        self,
        interaction: discord.Interaction,
        about: str = "",
        depth: Literal["well known", "deeper", "obscure"] | None = None,
        dm: bool = False,
        kind: Kind = "artists",
        genre: str = "",
        like: str = "",
        adventurous: bool = False,
        domain: str = "",
    ) -> None:
        def wish(request: Request) -> Wish:
            wanted = Depth(depth) if depth else None
            return replace(wish_of(request, kind, genre), adventurous=adventurous, depth=wanted)

        await self.dispatcher.serve(interaction, _asking(wish, like, about, dm), domain)

    @command("Eight things you should steer clear of")
    async def avoid(
        self,
        interaction: discord.Interaction,
        dm: bool = False,
        kind: Kind = "artists",
        genre: str = "",
        like: str = "",
        adventurous: bool = False,
        domain: str = "",
    ) -> None:
        def wish(request: Request) -> Wish:
            return replace(wish_of(request, kind, genre), adventurous=adventurous, avoid=True)

        await self.dispatcher.serve(interaction, _asking(wish, like, "", dm), domain)


def wish_of(request: Request, kind: Kind, genre: str) -> Wish:
    return Wish(request.domain, kind == "albums", request.ringo.names.genre(request.domain, genre))


def _asking(wish_in: Callable[[Request], Wish], like: str, about: str, dm: bool) -> Screen:
    async def answer(request: Request, liked: Item | None = None) -> Card:
        asked = replace(wish_in(request), like=liked)
        wish, ignored = await request.ringo.wishes.about(request.viewer, asked, about)
        card = await picks_card(
            request, wish, note=_ignoring(ignored, bool(about) and wish == asked)
        )
        return await _by_dm(request, card) if dm else card

    return choose.about(like, "", answer) if like else answer


def _ignoring(ignored: list[str], everything: bool) -> str:
    words = plain(listed(f"“{word}”" for word in ignored), 300) if ignored else ""
    hint = "Ringo understands styles, years, places and artists, so this is your usual list."
    return lines(f"**Ignored:** {words}" if words else "", hint * everything)


@action("picks")
async def picks_card(
    request: Request, wish: Wish, page: int = 0, *, note: str = "", prompting: bool = True
) -> Card:
    found = await request.ringo.advice.suggest(request.viewer, wish, page)
    heading = subject(wish) + (f" like {title(wish.like)}" if wish.like else "")
    items, terms = [pick.item for pick in found.picks], understood(wish)
    known = [] if wish.avoid else [Option(item.title, str(item.id)) for item in items]
    card = Card(
        f"{heading[0].upper()}{heading[1:]} for {request.whom}{' to avoid' * wish.avoid}",
        lines(f"**Looking for:** {terms}" if terms else "", note, basis(found, wish)),
        fields=pick_fields(found, wish, page * PICKS),
        rows=[
            pieces.opener(items),
            Menu("Know some already? Tick them to get others", known, in_place("know", wish, page)),
            _buttons(found, wish, page),
        ],
        thumbnail=pieces.first_cover(items),
        share=route("picks", wish, page) if found.picks else "",
    )
    if page or wish.avoid or not prompting:
        return card
    return with_prompt(card, await request.ringo.prompts.take(request.viewer, wish.domain))


def _buttons(found: Suggestions, wish: Wish, page: int) -> list[Button]:
    def asking(label: str, other: Wish) -> Button:
        return Button(label, in_place("picks", other, 0))

    domain = wish.domain
    buttons = pieces.turners(
        page, found.more and page < LAST_PAGE, lambda p: in_place("picks", wish, p)
    )
    if not (found.rated or found.favourites or domain.addresses):
        buttons.append(pieces.name_favourites(domain))
    elif found.rated < MILESTONES[0] or not found.personal:
        buttons.append(pieces.rate_more(domain))
    if domain.albums:
        other = replace(wish, albums=not wish.albums)
        buttons.append(asking("Albums" if other.albums else "Artists", other))
    if len(found.picks) < PICKS:
        wider = {
            "Any year": replace(wish, years=None),
            "Anywhere": replace(wish, places=(), scenes=()),
            "Any style": replace(wish, genre="", styles=()),
            "Any depth": replace(wish, depth=None),
        }
        buttons += [asking(label, other) for label, other in wider.items() if other != wish]
    elif not (wish.avoid or domain.addresses or wish.depth is Depth.OBSCURE):
        deeper = Depth.OBSCURE if wish.depth is Depth.DEEPER else Depth.DEEPER
        buttons.append(asking("Dig deeper", replace(wish, depth=deeper)))
    return buttons[:5]


@action("know")
async def know(request: Request, wish: Wish, page: int) -> Card:
    ringo, viewer = request.ringo, request.viewer
    items = [await ringo.names.get(viewer, int(number)) for number in request.chosen]
    await asyncio.gather(*(ringo.ratings.mark(viewer, item, Mark.KNOWN) for item in items))
    if not items:
        return await picks_card(request, wish, page)
    names = listed(title(item, 60) for item in items)
    card = await picks_card(request, wish, page, note=f"You know {names}, so here are others.")
    card.rows.append([main_button("Rate what I know", route("interview", wish.domain))])
    return card


async def _by_dm(request: Request, card: Card) -> Card:
    if request.in_dm:
        return card
    await request.defer()
    try:
        await request.outbox.dm(request.viewer.member, request.account, card)
    except NoDM as closed:
        return replace(card, lead=f"{closed} Here is the list instead, for your eyes only.")
    return Card(body="Sent. The list is in your DMs, and you can rate from it there.")
