"""The club's weekly turn: last week's verdict, then this week's card."""

import logging
from dataclasses import replace

import discord

from cogs.framework.cog import RingoCog, chore
from cogs.framework.permissions import TO_POST, lacking_in, named
from cogs.post import about_reactions, public_card
from cogs.ui import pictures, pieces
from cogs.ui.card import Button, Card
from cogs.ui.routes import route
from cogs.ui.text import moment, title
from engine.service.clubs import Meeting, Verdict

log = logging.getLogger(__name__)


class Club(RingoCog):
    @chore(seconds=60)
    async def meet(self) -> None:
        while meeting := await self.ringo.clubs.claim(self.dispatcher.roll_calls.start()):
            lacks = lacking_in(self.dispatcher.client, meeting.channel)
            where = f"in <#{meeting.channel}>"
            try:
                await self._hold(meeting)
                self._tell_moderators(meeting, about_reactions(lacks, where))
            except discord.NotFound:
                await self.ringo.clubs.disband(meeting)
            except discord.HTTPException as error:
                log.warning("The club in channel %d waits an hour: %s", meeting.channel, error)
                if isinstance(error, discord.Forbidden):
                    needs = named(lacks & TO_POST) if lacks & TO_POST else "permission to post"
                    self._tell_moderators(
                        meeting, f"The club {where} has stopped until Ringo has {needs} there."
                    )

    def _tell_moderators(self, meeting: Meeting, fault: str) -> None:
        """In place of any earlier word about this club. A stopped club says so at every try."""
        faults = self.dispatcher.to_mend.setdefault(meeting.server, {})
        faults[meeting.channel] = fault

    async def _hold(self, meeting: Meeting) -> None:
        if meeting.verdict:
            await self.outbox.post(meeting.channel, await _verdict_card(meeting.verdict))
            await self.ringo.clubs.concluded(meeting)
        if not (pick := meeting.pick):
            card = Card(body="The club has nothing new to pick this week. `/add` brings in more.")
        else:
            noun = "album" if pick.artist else self.ringo.domains[pick.domain].noun
            lead = (
                f"**The {noun} of the week.** Rate it; the verdict comes {moment(meeting.next_at)}."
            )
            card = replace(public_card(self.ringo, meeting.server, pick), lead=lead)
        await self.outbox.post(meeting.channel, card)
        await self.ringo.clubs.adjourn(meeting)


async def _verdict_card(verdict: Verdict) -> Card:
    item, tally = verdict.item, verdict.tally
    few = "Too few of you rated it to show a verdict without giving anyone's score away."
    return Card(
        f"The verdict on {title(item, 200)}",
        f"{pieces.average(tally)} in this server." if tally else few,
        fields=pieces.review_fields(verdict.reviews, item, 700),
        rows=[
            [Button("Rate it", route("item", item)), Button("All reviews", route("reviews", item))]
        ],
        attachments=await pictures.distribution(tally),
        thumbnail=pieces.cover(item),
    )
