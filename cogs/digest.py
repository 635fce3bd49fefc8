"""/subscribe and /unsubscribe, and the round that delivers digests."""

import asyncio
from dataclasses import replace
from typing import Literal

import discord

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, chore, command
from cogs.framework.outbox import ClosedDM
from cogs.framework.request import Request
from cogs.prompts import with_prompt
from cogs.ui import pieces, render
from cogs.ui.card import Button, Card
from cogs.ui.picks import basis, pick_fields
from cogs.ui.remarks import fan_lines
from cogs.ui.routes import IN_PLACE, in_place, route
from cogs.ui.text import dotted, lines, moment, plain, quoted, title
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.people.prompts import Prompt
from engine.service.recommend.digests import Digest, Due
from engine.service.releases import NewReleases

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
        await self.dispatcher.serve(
            interaction, lambda request: subscribe(request, request.domain, every), domain
        )

    @command("Stop all digests by DM")
    async def unsubscribe(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.serve(interaction, unsubscribe)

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
        digest = await digests.prepare(due, self.dispatcher.roll_calls.start())
        if digest.empty or not await digests.still_wanted(due):
            return
        # With a nonce, Discord drops the copy if a request that got through is retried.
        nonce = f"{due.member}-{int(due.claimed_at)}"
        viewer = Viewer(due.member, None, self.dispatcher.roll_calls.start())
        prompt = await self.ringo.prompts.take(viewer, digest.wish.domain)
        card = self._fitted(digest, prompt)
        await self.outbox.dm(due.member, due.account, card, nonce=nonce)
        await digests.delivered(due, digest)

    def _fitted(self, digest: Digest, prompt: Prompt | None) -> Card:
        """Where it would overflow, the last picks give up their reviews for the later sections."""
        picks = list(digest.suggestions.picks)
        for place in reversed(range(len(picks))):
            if render.fits(self.outbox.finish(with_prompt(self._card(digest), prompt))):
                break
            picks[place] = replace(picks[place], reviews=[])
            digest = replace(digest, suggestions=replace(digest.suggestions, picks=picks))
        return with_prompt(self._card(digest), prompt)

    def _card(self, digest: Digest) -> Card:
        wish, found = digest.wish, digest.suggestions
        news = [
            (f"From the moderators of {plain(guild.name, 100)}", quoted(text, 1000))
            for server, text in digest.news
            if (guild := self.dispatcher.client.get_guild(server))
        ]
        to_rate = dotted(*map(title, digest.to_rate))
        return Card(
            f"Your {wish.domain.name} digest",
            basis(found, wish),
            fields=[
                *pick_fields(found, wish),
                ("Your neighbours lately loved", fan_lines(digest.loved)),
                _releases_field(digest.releases),
                pieces.much_played(digest.played),
                ("Know these? Rating them would help", to_rate),
                *news,
            ],
            rows=[
                pieces.opener(
                    [
                        *(pick.item for pick in found.picks),
                        *(given[0].item for given in digest.loved),
                        *dict(digest.played),
                        *digest.to_rate,
                    ]
                ),
                [
                    pieces.rate_more(wish.domain),
                    Button("Unsubscribe", route("unsubscribe", wish.domain)),
                ],
            ],
        )


def _releases_field(releases: NewReleases) -> tuple[str, str]:
    rows = (
        f"{title(one.artist, 40)} – {plain(one.title, 50)} · "
        f"[{one.released.day} {one.released:%b}]({one.url})"
        for one in releases.found
    )
    return "New from artists you love", lines(*rows, plain(releases.trouble))


@action("subscribe")
async def subscribe(request: Request, domain: Domain, cadence: str = "weekly") -> Card:
    due = await request.ringo.digests.subscribe(request.viewer, domain, cadence)
    when = "in a minute or so" if due is None else moment(due)
    return Card(
        body=f"You will get {domain.name} picks by DM, {cadence}. The next arrives {when}.",
        rows=[[Button("Unsubscribe", in_place("unsubscribe", domain))]],
    )


@action("unsubscribe")
async def unsubscribe_from(request: Request, domain: Domain) -> Card:
    ended = await request.ringo.digests.unsubscribe(request.viewer, domain)
    return _ended(f"{domain.name} digests", ended or {domain: "weekly"})


async def unsubscribe(request: Request) -> Card:
    ended = await request.ringo.digests.unsubscribe(request.viewer)
    return _ended("digests", ended or {request.domain: "weekly"})


def _ended(what: str, cadences: dict[Domain, str]) -> Card:
    again = [
        Button(f"Subscribe again to {domain.name}", route("subscribe", domain, cadence))
        for domain, cadence in cadences.items()
    ]
    if len(again) == 1:
        again = [Button("Subscribe again", IN_PLACE + again[0].route)]
    body = f"Ringo will send you no more {what}. Your ratings stay as they are."
    return Card(body=body, rows=[again[:5]])
