"""Sets the stage in SimCord: one server, one channel, and the bot."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

import discord
import simcord

from bot.client import RingoBot
from bot.demo import community
from bot.demo.club import cast_votes, found_club
from bot.demo.display import displayed, set_clock
from cogs.club_meetings import ClubMeetings
from cogs.framework.cog import RingoCog
from cogs.ui.card import Card, main_button
from cogs.ui.routes import route
from engine.domains import Domain
from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo

CHORES_EVERY = 5
GREETING = (
    "This is the real bot, on a pretend Discord. Press **Start**, or type `/` for its commands.\n"
    "- **Viewing as**, at the top, switches between three members, for `/club` or `/together`.\n"
    "- **Refresh preview** shows what the bot has posted unasked, such as a club's pick.\n"
    "- Digests come by DM, which `ringo demo --dm` shows.\n"
    "- This page has no right-click menus, such as **Rate this**. Give `/rate` a Last.fm link.\n"
    "- Nothing is kept once you stop the demo."
)
DM_GREETING = (
    "This is your DM with the real bot, on a pretend Discord. Press the button, type `/` for its "
    'commands, or just write to it: `7 "Björk"` rates, `? "Portishead"` predicts, and `help` '
    "has the rest. Nothing is kept once you stop it."
)


@dataclass(frozen=True, slots=True)
class Scene:
    env: simcord.Env
    channel: simcord.ChannelHandle
    viewers: list[simcord.MemberActor]

    def page(self, *, dm: bool, port: int | None) -> AbstractAsyncContextManager[simcord.Preview]:
        """A page shows one channel: the server's, or the first viewer's DM."""
        you = self.viewers[0].user
        page = self.env.preview(
            you.dm_channel if dm else self.channel,
            viewers=[you] if dm else self.viewers,
            layout="channel",
            presentation_time=datetime.now(UTC),
        )
        return displayed(page, port)


@asynccontextmanager
async def scene(ringo: Ringo, domain: Domain, *, simulated: bool) -> AsyncIterator[Scene]:
    """The first viewer is both a moderator and the operator, so that `/mod` can be tried."""
    label = "Demo: the community is simulated" if simulated else "Demo"
    bot = RingoBot(ringo, label=label, shard_count=1)
    async with simcord.run(bot, settle_timeout=60) as env:
        set_clock(env)
        assert bot.user is not None
        await bot.user.edit(username="Ringo")
        guild = env.create_guild("Ringo demo")
        channel = guild.create_text_channel(domain.name)
        moderators = guild.create_role(
            "Moderators", permissions=discord.Permissions(manage_guild=True)
        )
        you = guild.add_member(env.create_user("Host"), roles=[moderators])
        guests = [guild.add_member(env.create_user(f"Guest {number}")) for number in (1, 2)]
        bot.dispatcher.operators = {you.id}

        async def viewer_of(account: int) -> Viewer:
            member = await ringo.members.arrive(account, guild.id)
            return Viewer(
                member.id, guild.id, bot.dispatcher.roll_calls.start(), moderator=account == you.id
            )

        camps = await community.camps_of(ringo) if simulated else {}

        async def enrol(fan: community.Fan) -> Viewer:
            account = guild.add_member(env.create_user(fan.name)).id
            await community.enrol(ringo, fan, camps[fan.camp], viewer := await viewer_of(account))
            return viewer

        ready = asyncio.Event()
        chores = asyncio.create_task(_keep_house(bot, ready))
        try:
            await ringo.moderation.set_domain(await viewer_of(you.id), channel.id, domain)
            # Only someone who uses Ringo can be sent a recommendation.
            for guest in guests:
                await viewer_of(guest.id)
            fans = await asyncio.gather(*map(enrol, community.fans() if simulated else ()))
            if fans:
                await _give_club(bot, await viewer_of(you.id), channel.id, domain, fans)
            await ringo.refit(domain.name)
            start = main_button("Start", route("join", domain))
            await bot.dispatcher.outbox.post(
                channel.id, Card("Try Ringo", GREETING, rows=[[start]])
            )
            await bot.dispatcher.outbox.dm(
                (await viewer_of(you.id)).member,
                you.id,
                Card("Try Ringo", DM_GREETING, rows=[[start]]),
            )
            ready.set()
            yield Scene(env, channel, [you, *guests])
        finally:
            chores.cancel()
            # SimCord never closes the bot, whose chores would outlive the database.
            for name in list(bot.cogs):
                await bot.remove_cog(name)


async def _give_club(
    bot: RingoBot, moderator: Viewer, channel: int, domain: Domain, fans: list[Viewer]
) -> None:
    """It meets before the greeting is posted, so that the greeting is what the page shows."""
    await found_club(bot.dispatcher.ringo, moderator, channel, domain, fans)
    meetings = bot.get_cog(ClubMeetings.__name__)
    assert isinstance(meetings, ClubMeetings)
    await meetings.meet()
    await cast_votes(bot.dispatcher.ringo, moderator, fans)


async def _keep_house(bot: RingoBot, ready: asyncio.Event) -> None:
    """SimCord's clock stands still, so refits, digests and clubs are run from the real one."""
    await ready.wait()
    while True:
        await asyncio.sleep(CHORES_EVERY)
        for cog in list(bot.cogs.values()):
            for chore in cog.chores() if isinstance(cog, RingoCog) else ():
                await chore()
