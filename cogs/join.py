"""/join: a newcomer's first minute."""

from dataclasses import replace

import discord

from cogs.favourites import first_picks
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.dispatcher import explain
from cogs.framework.request import Request
from cogs.importing import receive
from cogs.interview import screenful
from cogs.ui import pieces
from cogs.ui.card import Blank, Button, Card, FileBox, Form, with_button
from cogs.ui.openness import openness_question
from cogs.ui.routes import route
from cogs.ui.text import counted, lines, plain
from engine.domains import Domain
from engine.errors import RingoError
from engine.lookups.plays import LONGEST_USERNAME
from engine.lookups.web import Service
from engine.service.recommend.favourites import LONGEST_LIST, Understood

WELCOME = (
    "Name a few favourites, and Ringo picks eight more that you should love. Rate what you know, "
    "and it finds the people whose taste is like yours, and what they love that you have missed."
)


class Join(RingoCog):
    @command(
        "Start here: name a few favourites, and get your first picks",
        favourites="A few favourites, with commas between them; leave it out for a form",
        listenbrainz="Your ListenBrainz username, to start from what you play most",
        lastfm="Your Last.fm username, for the same",
    )
    async def join(
        self,
        interaction: discord.Interaction,
        favourites: str = "",
        listenbrainz: str = "",
        lastfm: str = "",
        domain: str = "",
    ) -> None:
        async def screen(request: Request) -> Card:
            if not (favourites or listenbrainz or lastfm):
                return await first_form(request, request.domain)
            answers = {"favourites": favourites, "listenbrainz": listenbrainz, "lastfm": lastfm}
            return await begin(replace(request, answers=answers), request.domain)

        await self.dispatcher.serve(interaction, screen, domain)


@action("welcome")
async def welcome(request: Request, domain: Domain) -> Card:
    """A typed message cannot be answered with a form."""
    buttons = [
        pieces.name_favourites(domain),
        pieces.skip_favourites(domain),
        Button("How it works", route("help", domain)),
    ]
    return Card("Welcome to Ringo", WELCOME, rows=[buttons])


@action("join")
async def first_form(request: Request, domain: Domain) -> Card:
    if domain.addresses:
        return await skip(request, domain)
    what = f"{domain.plural}, albums or styles" if domain.albums else f"{domain.plural} or styles"
    hint = f"{what.capitalize()}, typed any way. Leave it all empty to skip."
    fields: list[Blank | FileBox] = [
        Blank("favourites", "A few of your favourites", LONGEST_LIST, hint=hint, required=False)
    ]
    if request.ringo.lookups.covers(domain):
        hint = "Ringo starts from what you play most. Plays never become scores."
        fields += (
            Blank(one.name.lower(), f"Or your {one.value} name", LONGEST_USERNAME, "", hint, False)
            for one in request.ringo.lookups.scrobblers
        )
    fields.append(FileBox("file", "Or a file", "Ratings from another site, or a spreadsheet"))
    return Card("Welcome to Ringo", form=Form(route("begin", domain), fields))


@action("begin")
async def begin(request: Request, domain: Domain) -> Card:
    typed, listenbrainz, lastfm = (
        (request.answers.get(name) or "").strip()
        for name in ("favourites", "listenbrainz", "lastfm")
    )
    file, request = request.answers.get("file"), replace(request, domain=domain)
    found = await request.ringo.favourites.take(request.viewer, domain, typed) if typed else None
    names = {Service.LISTENBRAINZ: listenbrainz, Service.LASTFM: lastfm}
    seeded = [await _seed(request, service, name) for service, name in names.items() if name]
    played, told = any(worked for worked, _ in seeded), lines(*(said for _, said in seeded))
    cards = []
    if played or (found and (found.named or found.styles or found.doubts)):
        cards.append(await first_picks(request, domain, found or Understood(), played=played))
    if file:
        try:
            cards.append(await receive(request, file, named_domain=False))
        except RingoError as error:
            cards.append(
                replace(explain(error), rows=[[pieces.name_favourites(domain, "Try again")]])
            )
    if not cards:
        return replace(await skip(request, domain), lead=told)
    return await _asking_once(request, replace(cards[0], lead=told, more=cards[1:]))


@action("skip")
async def skip(request: Request, domain: Domain) -> Card:
    card = await screenful(request, domain)
    return await _asking_once(request, with_button(card, pieces.digest_offer(domain)))


async def _asking_once(request: Request, card: Card) -> Card:
    if await request.ringo.members.take_question(request.viewer, joining=True):
        card.more = [*card.more, openness_question()]
    return card


async def _seed(request: Request, service: Service, username: str) -> tuple[bool, str]:
    """Whether it worked, and what to say. The rest goes ahead whatever the service says."""
    await request.defer()
    try:
        count = await request.ringo.lookups.seed(request.viewer, username, service)
    except RingoError as error:
        return False, plain(str(error), 400)
    await request.ringo.favourites.keep_most_played(request.viewer)
    return count > 0, (
        f"Ringo will ask first about your {counted(count, 'most played artist')}, "
        "and takes the top few as favourites. To keep the name linked, use `/link`."
    )
