"""/subscribe and /unsubscribe, and the round that delivers digests."""

import asyncio
from typing import Literal

import discord

from cogs.base import RingoCog, chore, command
from cogs.desk import ClosedDM
from cogs.routes import action, in_place, route
from cogs.suggest import basis, pick_fields
from cogs.ui import pieces
from cogs.ui.card import Button, Card
from cogs.ui.text import moment, plain, quoted, title
from cogs.visit import Visit
from engine.domains import Domain
from engine.service.digests import Digest, Due

# Discord blocks bots that open DMs quickly, and does not say how quickly.
SECONDS_APART = 1.0


class Digests(RingoCog):
    @command("Get fresh picks by DM", every="How often")
    async def subscribe(
        self,
        interaction: discord.Interaction,
        every: Literal["weekly", "fortnightly", "monthly"] = "weekly",
        domain: str = "",
    ) -> None:
        await self.desk.serve(interaction, lambda v: subscribe(v, v.domain, every), domain)

    @command("Stop all digests by DM")
    async def unsubscribe(self, interaction: discord.Interaction) -> None:
        await self.desk.serve(interaction, lambda visit: unsubscribe(visit, visit.domain))

    @chore(seconds=60)
    async def deliver(self) -> None:
        digests = self.ringo.digests
        while due := await digests.claim():
            try:
                await self._deliver(due)
            except ClosedDM:
                await digests.pause(due)
            except Exception:
                # The round ends here too, in case Discord is asking for a slower pace.
                await digests.postpone(due)
                raise
            await asyncio.sleep(SECONDS_APART)

    async def _deliver(self, due: Due) -> None:
        digests = self.ringo.digests
        digest = await digests.prepare(due, self.desk.roll_call)
        if digest.empty or not await digests.still_wanted(due):
            return
        # With a nonce, Discord drops the copy if a request that got through is retried.
        nonce = f"{due.member}-{int(due.claimed_at)}"
        await self.desk.dm(due.member, due.account, self._card(digest), nonce=nonce)
        await digests.delivered(due, digest)

    def _card(self, digest: Digest) -> Card:
        wish, found = digest.wish, digest.suggestions
        news = [
            (f"From the moderators of {plain(guild.name, 100)}", quoted(text, 1000))
            for server, text in digest.news
            if (guild := self.desk.client.get_guild(server))
        ]
        to_rate = " · ".join(title(item) for item in digest.to_rate)
        return Card(
            f"Your {wish.domain.name} digest",
            basis(found, wish),
            fields=[
                *pick_fields(found, wish),
                ("Know these? Rating them would help", to_rate),
                *news,
            ],
            rows=[
                pieces.opener([*(pick.item for pick in found.picks), *digest.to_rate]),
                [
                    pieces.rate_more(wish.domain),
                    Button("Unsubscribe", route("unsubscribe", wish.domain)),
                ],
            ],
        )


@action("subscribe")
async def subscribe(visit: Visit, domain: Domain, cadence: str = "weekly") -> Card:
    due = await visit.ringo.digests.subscribe(visit.viewer, domain, cadence)
    when = "in a minute or so" if due is None else moment(due)
    return Card(
        body=f"You will get {domain.name} picks by DM, {cadence}. The next arrives {when}.",
        rows=[[Button("Unsubscribe", in_place("unsubscribe", domain))]],
    )


@action("unsubscribe")
async def unsubscribe(visit: Visit, domain: Domain) -> Card:
    await visit.ringo.digests.unsubscribe(visit.viewer)
    return Card(
        body="Ringo will send you no more digests. Your ratings stay as they are.",
        rows=[[Button("Subscribe again", in_place("subscribe", domain, "weekly"))]],
    )
