"""/link, /unlink and /np: what a member plays at ListenBrainz or Last.fm."""

from dataclasses import replace

import discord

from cogs.choose import add_missing, confirming
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, chore, command
from cogs.framework.request import Request
from cogs.item import item_card
from cogs.ui import pieces
from cogs.ui.card import GREY, Blank, Button, Card, Form, main_button
from cogs.ui.routes import in_place, route
from cogs.ui.text import counted, lines, moment, paragraphs, plain, title
from engine.catalogue.item import Item
from engine.domains import DEFAULT_DOMAIN
from engine.errors import RingoError
from engine.lookups.lastfm import profile_url
from engine.lookups.plays import LONGEST_USERNAME
from engine.lookups.web import Service
from engine.service.listening import Link

OFFERED = 8
WHAT_A_LINK_DOES = (
    "What you play is not suggested to you as new, and what you play most is offered for rating. "
    "Plays never become scores."
)
WHAT_IS_KEPT = (
    "Ringo keeps the name and your play counts, shows them only to you, and sends the name to the "
    "service daily and for /np. Much-played artists that it lacks are added as if by you."
)


class Listening(RingoCog):
    @command(
        "Link your listening, so that Ringo knows what you already play",
        listenbrainz="Your ListenBrainz username",
        lastfm="Your Last.fm username",
    )
    async def link(
        self, interaction: discord.Interaction, listenbrainz: str = "", lastfm: str = ""
    ) -> None:
        async def screen(request: Request) -> Card:
            if listenbrainz and lastfm:
                raise RingoError("Ringo keeps one link, so give the name that you use most.")
            if not (username := listenbrainz or lastfm):
                return await link_card(request)
            return await link_as(
                request, Service.LASTFM if lastfm else Service.LISTENBRAINZ, username
            )

        await self.dispatcher.serve(interaction, screen, DEFAULT_DOMAIN)

    @command("Forget your listening account and your plays")
    async def unlink(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, unlink)

    @command("Rate what you are playing now")
    async def np(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, now_playing, DEFAULT_DOMAIN)

    # A few requests each time, which leaves most of the services' allowance to members.
    @chore(seconds=30)
    async def refresh(self) -> None:
        await self.ringo.listening.refresh_next()


@action("link")
async def link_card(request: Request) -> Card:
    ringo, viewer = request.ringo, request.viewer
    if not (link := await ringo.listening.linked(viewer)):
        return _invitation(request)
    unrated = await ringo.listening.unrated(viewer, OFFERED)
    known = counted(link.entries, "artist or album", "artists and albums")
    return Card(
        f"Linked to {link.service.value} as {plain(link.username)}",
        paragraphs(
            plain(link.trouble, 400)
            or f"Ringo knows {known} that you play. Last read {moment(link.asked_at)}.",
            WHAT_A_LINK_DOES,
        ),
        fields=[pieces.much_played(unrated)],
        footer=WHAT_IS_KEPT,
        lead=_credit(link),
        rows=[
            pieces.opener(item for item, _ in unrated),
            [
                pieces.rate_more(ringo.domains[DEFAULT_DOMAIN]),
                Button("Now playing", route("np")),
                Button("Unlink", in_place("unlink")),
            ],
        ],
    )


@action("link form")
async def link_form(request: Request, service: Service) -> Card:
    blank = Blank("username", f"Your {service.value} username", LONGEST_USERNAME)
    return Card(f"Link {service.value}", form=Form(in_place("link as", service.value), [blank]))


@action("link as")
async def link_as(request: Request, service: Service, username: str = "") -> Card:
    await request.defer()
    username = username or request.answers["username"]
    await request.ringo.listening.link(request.viewer, service, username)
    return await link_card(request)


@action("unlink")
async def unlink(request: Request) -> Card:
    service = await request.ringo.listening.unlink(request.viewer)
    told = "You have no listening account linked."
    if service:
        told = f"Ringo has forgotten your {service.value} name and your plays. Your ratings stay."
    return Card(body=told, rows=[[Button("Link an account", in_place("link"))]])


@action("np")
async def now_playing(request: Request) -> Card:
    request = replace(request, domain=request.ringo.domains[DEFAULT_DOMAIN])
    if not (link := await request.ringo.listening.linked(request.viewer)):
        return _invitation(request)
    await request.defer()
    if not (playing := await request.ringo.listening.playing(request.viewer, link)):
        buttons = [
            main_button("Look again", in_place("np")),
            Button("What I play most", route("link")),
        ]
        told = f"{link.service.value} shows nothing playing for {plain(link.username)} just now."
        return Card(body=told, rows=[buttons], colour=GREY)
    track, leads = playing.track, playing.leads
    lead = lines(f"Now playing: **{plain(track.title)}** by {plain(track.artist)}", _credit(link))

    async def show(later: Request, item: Item) -> Card:
        return replace(await item_card(later, item), lead=lead, share=route("playing", item))

    if not (leads.missing and len(leads.entries) == 1):
        return replace(await confirming(request, leads, show), lead=lead)
    # The artist can be rated at once, and the album is one press away.
    card = await show(request, leads.entries[0])
    return replace(card, rows=[*card.rows[:4], [add_missing(request, leads.missing, show)]])


@action("playing")
async def shared_playing(request: Request, item: Item) -> Card:
    """For the channel: the member's name, and neither their account nor their score."""
    return Card(
        title(item, 250),
        lines(f"Now playing for {request.whom}", pieces.genres(item)),
        rows=[pieces.opener([item], "Rate it yourself")],
        thumbnail=pieces.cover(item),
    )


def _invitation(request: Request) -> Card:
    if not (services := request.ringo.lookups.scrobblers):
        music = request.ringo.domains[DEFAULT_DOMAIN]
        offline = (
            "This Ringo is offline, so it cannot see what you play. "
            "You can give `/import` a file of your plays instead."
        )
        return Card(body=offline, rows=[[pieces.rate_more(music)]], colour=GREY)
    names = " or ".join(service.value for service in services)
    return Card(
        "Link your listening",
        lines(
            f"Give your {names} name, and `/np` will show what is playing.",
            WHAT_A_LINK_DOES,
        ),
        footer=WHAT_IS_KEPT,
        rows=[
            [main_button(f"Link {one.value}", route("link form", one.value)) for one in services]
        ],
    )


def _credit(link: Link) -> str:
    """Last.fm's terms ask for this."""
    if link.service is not Service.LASTFM:
        return ""
    return f"-# From [Last.fm](<{profile_url(link.username)}>)"
