"""/club: this week's pick, nominations and votes for the next, and past verdicts."""

from dataclasses import replace

import discord

from cogs.choose import about, entries, picker
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request, Screen
from cogs.ui import pieces
from cogs.ui.card import GREY, Blank, Button, Card, Form, Menu, Option, main_button, with_button
from cogs.ui.clubs import HOW_IT_PICKS, nomination_lines, noun, provenance, verdict_card, vote_rows
from cogs.ui.routes import in_place, route
from cogs.ui.text import dotted, lines, moment, paragraphs, plain, title
from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.clubs.meetings import Agenda, Club, Picker
from engine.service.clubs.verdicts import Pick
from engine.tallies import Tally


class Clubs(RingoCog):
    @command(
        "This week's pick, nominations for the next, and past verdicts",
        name="To nominate: an artist, or a title in another domain",
    )
    async def club(self, interaction: discord.Interaction, name: str = "", album: str = "") -> None:
        async def screen(request: Request) -> Card:
            if not (club := await _nearest(request, interaction)):
                return await _no_club(request)
            if album and not name:
                raise RingoError("Give the artist's name with that album.")
            if name:
                return await _nominating(club, name, album)(request)
            return await club_card(request, club.channel)

        await self.dispatcher.serve(interaction, screen)


async def _nearest(request: Request, interaction: discord.Interaction) -> Club | None:
    """The club of this channel or this thread's, or else one in a channel that they can see."""
    clubs, member = await request.ringo.clubs.in_server(request.viewer), interaction.user
    here = (request.channel, getattr(interaction.channel, "parent_id", None))

    def visible(club: Club) -> bool:
        if not isinstance(member, discord.Member):
            return False
        channel = member.guild.get_channel(club.channel)
        return channel is not None and channel.permissions_for(member).view_channel

    return min(
        (club for club in clubs if club.channel in here or visible(club)),
        key=lambda c: (c.channel != here[0], c.channel != here[1], c.domain != request.domain.name),
        default=None,
    )


async def _no_club(request: Request) -> Card:
    buttons = [pieces.rate_more(request.domain)]
    if request.viewer.moderator:
        buttons = [main_button("Start one here", in_place("start club"))]
    if await request.ringo.verdicts.any_in(request.viewer, request.channel):
        buttons.append(Button("Past verdicts", in_place("club history", request.channel)))
    body = "No club meets here yet. A moderator can start one with `/mod club`."
    return Card(body=body, rows=[buttons], colour=GREY)


@action("club")
async def club_card(request: Request, channel: int) -> Card:
    club = await request.ringo.clubs.get(request.viewer, channel)
    agenda = await request.ringo.clubs.agenda(request.viewer, club)
    pick, when = agenda.pick, moment(club.due_at)
    now = f"The next pick comes {when}."
    if pick:
        links = await request.ringo.dossiers.links(pick.item)
        now = lines(
            f"This week: **{title(pick.item, 200)}**",
            dotted(pieces.listen(links[0]) if links and pick.item.artist else "", provenance(pick)),
            f"The verdict and the next pick come {when}.",
        )
    waiting = nomination_lines(agenda)
    if not waiting and club.picker is not Picker.RINGO:
        waiting = "Nothing is nominated, so Ringo will pick unless you do."
    return Card(
        f"The {noun(request.ringo.domains[club.domain])} club",
        paragraphs(
            lines(f"It meets in <#{channel}>." * (channel != request.channel), now),
            lines("**The next pick**", HOW_IT_PICKS[club.picker], waiting),
        ),
        rows=[
            *vote_rows(club, agenda.nominations),
            pieces.opener((one.item for one in agenda.nominations), "Read about a nomination"),
            _buttons(agenda),
        ],
        footer="A nomination shows your name, and not your score. Votes are secret."
        if club.picker is Picker.VOTE
        else "A nomination shows your name, and not your score." * (club.picker is Picker.TURNS),
        thumbnail=pieces.cover(pick.item) if pick else None,
    )


def _buttons(agenda: Agenda) -> list[Button]:
    channel, buttons = agenda.club.channel, []
    if agenda.pick:
        buttons.append(main_button("Rate this week's pick", route("item", agenda.pick.item)))
    if any(one.own for one in agenda.nominations):
        buttons.append(Button("Withdraw mine", in_place("club withdraw", channel)))
    elif agenda.club.picker is not Picker.RINGO:
        buttons.append(main_button("Nominate", route("club form", channel)))
    if agenda.has_history:
        buttons.append(Button("Past verdicts", in_place("club history", channel)))
    return buttons


@action("club form")
async def nomination_form(request: Request, channel: int) -> Card:
    club = await request.ringo.clubs.get(request.viewer, channel)
    request.ringo.nominations.check_open(request.viewer, club)
    domain = request.ringo.domains[club.domain]
    blanks = [Blank("name", domain.noun.capitalize(), 300 if domain.addresses else 100)]
    if domain.albums:
        hint = "Leave it empty to choose from their albums"
        blanks.append(Blank("album", "Album", 100, hint=hint, required=False))
    return Card("Nominate the next pick", form=Form(in_place("club nominate", channel), blanks))


@action("club nominate")
async def nominate_typed(request: Request, channel: int) -> Card:
    club = await request.ringo.clubs.get(request.viewer, channel)
    name, album = ((request.answers.get(blank) or "").strip() for blank in ("name", "album"))
    return await _nominating(club, name, album)(request)


def _nominating(club: Club, name: str, album: str) -> Screen:
    async def put_up(request: Request, item: Item) -> Card:
        ringo, viewer = request.ringo, request.viewer
        if request.domain_of(item).albums and not item.artist:
            return await which_album(request, item)
        current = await ringo.clubs.get(viewer, club.channel)
        old = await ringo.nominations.nominate(viewer, current, item)
        lead = f"You have nominated {title(item)}" + (
            f", in place of {title(old)}." if old else "."
        )
        return replace(await club_card(request, club.channel), lead=lead)

    async def which_album(request: Request, artist: Item) -> Card:
        albums = await request.ringo.nominations.albums_of(request.viewer, artist)
        typed = Button("Type its title", route("club form", club.channel))
        asked = f"The club picks albums. Which one by {plain(artist.name, 100)}?"
        return picker(asked, entries(request, albums[:25], put_up), typed)

    async def screen(request: Request) -> Card:
        request.ringo.nominations.check_open(request.viewer, club)
        request = replace(request, domain=request.ringo.domains[club.domain])
        return await about(name, album, put_up, contributing=True)(request)

    return screen


@action("club withdraw")
async def withdraw(request: Request, channel: int) -> Card:
    club = await request.ringo.clubs.get(request.viewer, channel)
    gone = await request.ringo.nominations.withdraw(request.viewer, club)
    lead = "Your nomination is withdrawn." if gone else "You have no nomination waiting."
    return replace(await club_card(request, channel), lead=lead)


@action("club vote")
async def vote(request: Request, channel: int, nomination: int) -> Card:
    """A nomination of 0 takes the vote back."""
    club, nominations = (
        await request.ringo.clubs.get(request.viewer, channel),
        request.ringo.nominations,
    )
    if nomination:
        lead = (
            f"You have voted for {title(await nominations.vote(request.viewer, club, nomination))}."
        )
    else:
        await nominations.abstain(request.viewer, club)
        lead = "You have taken your vote back."
    return replace(await club_card(request, channel), lead=lead)


@action("club history")
async def history(request: Request, channel: int, page: int = 0) -> Card:
    past = await request.ringo.verdicts.past(request.viewer, channel, page)
    options = [
        Option(pick.item.title, in_place("club verdict", pick.week.id, channel, page))
        for pick, _ in past.picks
    ]
    buttons = pieces.turners(page, past.more, lambda p: in_place("club history", channel, p))
    if any(club.channel == channel for club in await request.ringo.clubs.in_server(request.viewer)):
        buttons.append(Button("This week", in_place("club", channel)))
    return Card(
        "The club's verdicts",
        paragraphs(*(_past_line(*one) for one in past.picks)) or "No week has ended yet.",
        rows=[Menu("Open a verdict", options), buttons],
        footer="These are this server's averages as they stand today." * bool(options),
    )


def _past_line(pick: Pick, tally: Tally | None) -> str:
    began = moment(pick.week.began_at, "D") if pick.week.began_at else ""
    average = pieces.average(tally) if tally else "Too few ratings to show"
    return lines(f"**{title(pick.item)}**", dotted(average, began, provenance(pick)))


@action("club verdict")
async def past_verdict(request: Request, week: int, channel: int, page: int) -> Card:
    card = await verdict_card(await request.ringo.verdicts.of_week(request.viewer, week))
    return with_button(card, Button("Back", in_place("club history", channel, page)))
