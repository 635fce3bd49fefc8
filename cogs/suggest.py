"""/suggest and /avoid: eight picks, each with its reason."""

from dataclasses import replace
from typing import Literal

import discord

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.outbox import NoDM
from cogs.framework.request import Request, Screen
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, lines, plain, title
from engine.catalogue.item import Item
from engine.service.recommend.advice import PICKS, Suggestion, Suggestions, Wish
from engine.service.recommend.interview import MILESTONES
from engine.taste import Reason

Kind = Literal["artists", "albums"]

LAST_PAGE = 9


class Suggest(RingoCog):
    @command("Eight things you should love")
    async def suggest(
        self,
        interaction: discord.Interaction,
        dm: bool = False,
        kind: Kind = "artists",
        genre: str = "",
        like: str = "",
        adventurous: bool = False,
        domain: str = "",
    ) -> None:
        screen = _asking(dm, kind, genre, like, adventurous, avoid=False)
        await self.dispatcher.serve(interaction, screen, domain)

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
        screen = _asking(dm, kind, genre, like, adventurous, avoid=True)
        await self.dispatcher.serve(interaction, screen, domain)


def wish_of(request: Request, kind: Kind, genre: str) -> Wish:
    return Wish(request.domain, kind == "albums", request.ringo.names.genre(request.domain, genre))


def subject(wish: Wish) -> str:
    """What a list is of, as in "jazz albums"."""
    return plain(f"{wish.genre} {'albums' if wish.albums else wish.domain.plural}")


def _asking(dm: bool, kind: Kind, genre: str, like: str, adventurous: bool, avoid: bool) -> Screen:
    async def answer(request: Request, liked: Item | None = None) -> Card:
        wish = replace(
            wish_of(request, kind, genre), like=liked, adventurous=adventurous, avoid=avoid
        )
        return await (picks_by_dm if dm else picks_card)(request, wish)

    return about(like, "", answer) if like else answer


@action("picks")
async def picks_card(request: Request, wish: Wish, page: int = 0) -> Card:
    found = await request.ringo.advice.suggest(request.viewer, wish, page)
    buttons = pieces.turners(
        page, found.more and page < LAST_PAGE, lambda p: in_place("picks", wish, p)
    )
    if not found.personal:
        buttons.append(pieces.rate_more(wish.domain))
    if wish.domain.albums:
        other = replace(wish, albums=not wish.albums)
        buttons.append(Button("Albums" if other.albums else "Artists", in_place("picks", other, 0)))
    heading = subject(wish) + (f" like {title(wish.like)}" if wish.like else "")
    return Card(
        f"{heading[0].upper()}{heading[1:]} for {request.whom}{' to avoid' * wish.avoid}",
        basis(found, wish),
        fields=pick_fields(found, wish, page * PICKS),
        rows=[pieces.opener(pick.item for pick in found.picks), buttons],
        share=route("picks", wish, page) if found.picks else "",
    )


async def picks_by_dm(request: Request, wish: Wish) -> Card:
    card = await picks_card(request, wish)
    if request.in_dm:
        return card
    await request.defer()
    try:
        await request.outbox.dm(request.viewer.member, request.account, card)
    except NoDM as closed:
        return replace(card, lead=f"{closed} Here is the list instead, for your eyes only.")
    return Card(body="Sent. The list is in your DMs, and you can rate from it there.")


def basis(found: Suggestions, wish: Wish) -> str:
    if not found.picks:
        narrowed = wish.genre or wish.like or wish.adventurous
        advice = (
            "Try with fewer options, or rate more." if narrowed else "Rate more, or `/add` some."
        )
        return f"Ringo has nothing it would honestly put on this list yet. {advice}"
    if found.personal:
        return f"Predicted from {counted(found.rated, 'rating')}, and everyone else's."
    if found.rated < MILESTONES[0]:
        return "These are not personal yet. Rate about ten things, and they will be."
    return (
        "These are not personal yet: too few people here have rated the same things. "
        "`/post` a few favourites, so that friends rate them too."
    )


def pick_fields(found: Suggestions, wish: Wish, before: int = 0) -> list[tuple[str, str]]:
    return [
        (
            f"{number}. {title(pick.item)}",
            lines(
                f"{pieces.outlook(pick.forecast)} · {_reason(pick, wish)}",
                pieces.excerpts(pick.reviews, pick.item),
            ),
        )
        for number, pick in enumerate(found.picks, start=before + 1)
    ]


def _reason(pick: Suggestion, wish: Wish) -> str:
    yours, avoid = title(pick.because, 70) if pick.because else "", wish.avoid
    match pick.reason:
        case Reason.SIMILAR_TO | Reason.SAME_ARTIST if wish.like:
            return f"goes with {title(wish.like, 70)}"
        case Reason.SIMILAR_TO if yours:
            return f"goes with {yours}, which you {'disliked' if avoid else 'liked'}"
        case Reason.SAME_ARTIST if yours:
            return f"you {'disliked' if avoid else 'liked'} {yours}"
        case Reason.NEIGHBORS:
            return f"people with similar taste {'dislike' if avoid else 'love'} it"
        case Reason.GENRE:
            return f"a pick from {plain(pick.genre)}"
        case Reason.POPULAR:
            return "poorly rated here" if avoid else "well liked here"
        case Reason.FAMOUS:
            return "widely known"
        case Reason.ADVENTURE:
            return "unlike anything rated so far"
        case _:
            return "follows from earlier ratings"
