"""The club's weekly turn: last week's verdict, then this week's card."""

import logging
from dataclasses import replace

import discord

from cogs.base import RingoCog, chore
from cogs.post import public_card
from cogs.routes import route
from cogs.ui import pictures, pieces
from cogs.ui.card import Button, Card
from cogs.ui.text import moment, title
from engine.service.clubs import Finding, Meeting

log = logging.getLogger(__name__)


class Club(RingoCog):
    @chore(seconds=60)
    async def meet(self) -> None:
        while meeting := await self.ringo.clubs.claim(self.desk.roll_call):
            try:
                await self._hold(meeting)
            except discord.NotFound:
                await self.ringo.clubs.disband(meeting)
            except discord.HTTPException as error:
                log.warning("The club in channel %d waits an hour: %s", meeting.channel, error)

    async def _hold(self, meeting: Meeting) -> None:
        if meeting.finding:
            await self.desk.post(meeting.channel, await _verdict_card(meeting.finding))
            await self.ringo.clubs.concluded(meeting)
        if not (pick := meeting.pick):
            card = Card(body="The club has nothing new to pick this week. `/add` brings in more.")
        else:
            noun = "album" if pick.artist else self.ringo.domains[pick.domain].noun
            lead = (
                f"**The {noun} of the week.** Rate it; the verdict comes {moment(meeting.next_at)}."
            )
            card = replace(public_card(self.desk, meeting.server, pick), lead=lead)
        await self.desk.post(meeting.channel, card)
        await self.ringo.clubs.adjourn(meeting)


async def _verdict_card(finding: Finding) -> Card:
    item, verdict = finding.item, finding.verdict
    few = "Too few of you rated it to show a verdict without giving anyone's score away."
    return Card(
        f"The verdict on {title(item, 200)}",
        f"{pieces.average(verdict)} in this server." if verdict else few,
        fields=pieces.review_fields(finding.reviews, item, 700),
        rows=[
            [Button("Rate it", route("item", item)), Button("All reviews", route("reviews", item))]
        ],
        attachments=[await pictures.distribution(verdict.counts)] if verdict else [],
        thumbnail=pieces.cover(item),
    )
