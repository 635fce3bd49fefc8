"""What a club posts: the ballot, then last week's verdict and this week's card with its thread."""

import logging
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace

import discord

from cogs.framework.cog import RingoCog, chore
from cogs.framework.permissions import TO_OPEN_THREADS, lacking_in, named
from cogs.framework.scheduled import posting
from cogs.post import about_reactions, public_card
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.clubs import nomination_lines, noun, verdict_card, vote_rows
from cogs.ui.routes import route
from cogs.ui.text import clip, counted, lines, moment
from engine.catalogue.item import Item
from engine.service.clubs.meetings import Agenda, Club, Meeting, Picker

log = logging.getLogger(__name__)


class ClubMeetings(RingoCog):
    @chore(seconds=60)
    async def meet(self) -> None:
        clubs, roll_calls = self.ringo.clubs, self.dispatcher.roll_calls
        while meeting := await clubs.claim(roll_calls.start()):
            async with self._posting(meeting.club) as faults:
                await self._hold(meeting)
                faults += shortcomings(self.dispatcher.client, meeting.club.channel)
        while agenda := await clubs.claim_ballot(roll_calls.start()):
            async with self._posting(agenda.club):
                await self.outbox.post(agenda.club.channel, _ballot(agenda))

    def _posting(self, club: Club) -> AbstractAsyncContextManager[list[str]]:
        return posting(
            self.dispatcher,
            "club",
            club.server,
            club.channel,
            if_gone=lambda: self.ringo.clubs.disband(club),
        )

    async def _hold(self, meeting: Meeting) -> None:
        clubs, club = self.ringo.clubs, meeting.club
        if meeting.verdict:
            await self.outbox.post(club.channel, await verdict_card(meeting.verdict))
            await clubs.concluded(meeting)
        if pick := meeting.pick:
            card = self._pick_card(meeting, pick, await self.ringo.dossiers.links(pick))
        else:
            card = Card(body="The club has nothing new to pick this week. `/add` brings in more.")

        async def begin(message: discord.PartialMessage) -> None:
            # Before the reactions, which take seconds: a restart then would post the pick again.
            await clubs.adjourn(meeting)
            if pick and card.when_sent:
                await card.when_sent(message)
                await self._open_thread(club, pick, message.id)

        await self.outbox.post(club.channel, replace(card, when_sent=begin))

    def _pick_card(self, meeting: Meeting, pick: Item, links: Sequence[str]) -> Card:
        club, domain = meeting.club, self.ringo.domains[pick.domain]
        card = public_card(self.ringo, club.server, pick)
        lead = f"**The {noun(domain)} of the week.** Rate it; the verdict comes "
        *rows, last = card.rows
        assert isinstance(last, list)
        label = "Past picks" if club.picker is Picker.RINGO else "Choose the next"
        to = "club history" if club.picker is Picker.RINGO else "club"
        return replace(
            card,
            lead=f"{lead}{moment(club.due_at)}.",
            body=lines(card.body, _why(meeting)),
            rows=[
                *rows,
                [*last, Button(label, route(to, club.channel))],
                pieces.listening_row(links if domain.albums else ()),
            ],
        )

    async def _open_thread(self, club: Club, pick: Item, message: int) -> None:
        """Without one, members talk in the channel."""
        client = self.dispatcher.client
        channel, lacks = client.get_channel(club.channel), lacking_in(client, club.channel)
        if isinstance(channel, discord.TextChannel) and not lacks & TO_OPEN_THREADS:
            try:
                thread = await channel.get_partial_message(message).create_thread(
                    name=clip(pick.title, 100), auto_archive_duration=10080
                )
            except discord.HTTPException as error:
                log.warning("The club in channel %d has no thread: %s", club.channel, error)
            else:
                await self.ringo.clubs.note_thread(club, thread.id)


def shortcomings(client: discord.Client, channel: int) -> list[str]:
    """What a club that can post still loses by the permissions that Ringo lacks."""
    where, lacks = f"in <#{channel}>", lacking_in(client, channel)
    faults = [about_reactions(lacks, where)]
    if lacks & TO_OPEN_THREADS and isinstance(client.get_channel(channel), discord.TextChannel):
        faults.append(
            f"Ringo cannot open a thread for each pick {where} without {named(TO_OPEN_THREADS)}, "
            "so the club uses the channel. You can allow it for Ringo's role."
        )
    return faults


def _why(meeting: Meeting) -> str:
    picker = meeting.club.picker
    if not (won := meeting.nomination):
        return "" if picker is Picker.RINGO else "Ringo picked it, as there were no nominations."
    who = pieces.named(won.nominator)
    if picker is Picker.TURNS:
        return f"It is {who}'s turn."
    return f"Nominated by {who}" + (f", with {counted(won.votes, 'vote')}." if won.votes else ".")


def _ballot(agenda: Agenda) -> Card:
    club = agenda.club
    return Card(
        "Vote for the club's next pick",
        lines(f"The vote closes {moment(club.due_at)}. So far:", nomination_lines(agenda)),
        rows=[
            *vote_rows(club, agenda.nominations),
            [Button("See the latest count", route("club", club.channel))],
        ],
        footer="You have one vote, and can change it. Nobody is shown how you voted.",
    )
