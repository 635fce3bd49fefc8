"""The real bot in the test's own process, on the loopback Discord, with a busy server's data."""

import asyncio
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from bot.client import RingoBot
from cogs.framework.cog import RingoCog
from engine.periods import DAY
from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo
from engine.store.opinions import Mark
from tests.bot.loopback.payloads import OWNER, SERVER
from tests.bot.loopback.server import TOKEN
from tests.bot.process.crawl import samples
from tests.bot.process.crawl.samples import ALBUM, ARTIST, CROWD, LISTENER, REVIEW, awkward
from tests.cogs.conftest import RAP, ROCK
from tests.engine.lookups.services import album, fresh

NEWCOMER, REGULAR, MODERATOR = 1, 2, 3
FRIENDS = range(10, 24)
# What discord.py calls the tasks in which it runs listeners and slash commands.
_HANDLERS = ("discord.py: on_", "CommandTree-invoker")


class World:
    def __init__(self, discord):
        self.discord = discord
        self.skipped = 0

    async def settle(self):
        """Wait for what follows an answer, such as reactions and further cards."""
        while busy := [t for t in asyncio.all_tasks() if t.get_name().startswith(_HANDLERS)]:
            await asyncio.wait(busy)

    async def pass_days(self, days):
        self.skipped += days * DAY
        for chore in self.chores():
            await chore()

    def chores(self):
        cogs = (cog for cog in self.bot.cogs.values() if isinstance(cog, RingoCog))
        return [chore for cog in cogs for chore in cog.chores()]

    async def viewer(self, account, **powers):
        member = await self.ringo.members.arrive(account, SERVER)
        return Viewer(member.id, SERVER, self.bot.dispatcher.roll_calls.start(), **powers)

    async def fill(self):
        """Everyone but the newcomer has rated much the same things, and most are open."""
        ringo, music = self.ringo, self.ringo.domains["music"]
        self.discord.moderators.add(MODERATOR)
        for account in (NEWCOMER, REGULAR, MODERATOR, OWNER, *FRIENDS):
            self.discord.nicknames[account] = awkward(str(account % 100), 32)
        first = await self.viewer(FRIENDS[0])
        artist, *crowd = [await ringo.names.add(first, music, name) for name in (ARTIST, *CROWD)]
        for item in (artist, *crowd):
            await ringo.styles.tag(first, item, ["rock", "indie"])
        records = [await ringo.names.add(first, music, name, artist) for name in (ALBUM, *CROWD)]
        untagged = await ringo.names.add(first, music, samples.UNTAGGED)
        self.awkward = [artist, records[0], untagged]
        radiohead, *famous = [
            await ringo.names.find(first, music, name) for name in ("Radiohead", *ROCK, *RAP)
        ]
        computer = await ringo.names.find_album(first, radiohead, "OK Computer")
        everyones = [*self.awkward, radiohead, computer, *famous]
        for account in (REGULAR, MODERATOR, *FRIENDS):
            viewer = await self.viewer(account)
            await ringo.members.set_open(viewer, account < FRIENDS[-4])
            theirs = [*crowd, *records[1:]][:: 1 if account in FRIENDS else 3]
            scores = {item: 7 - 6 * (item.name in RAP) for item in (*everyones, *theirs)}
            scores[famous[account % len(famous)]] = 4
            await asyncio.gather(
                *(ringo.ratings.rate(viewer, *given) for given in scores.items()),
                *(
                    ringo.reviews.write(viewer, item, REVIEW, account % 2 == 0)
                    for item in (*everyones[:4], *theirs[account % 3 :: 3])
                ),
            )
        regular = await self.viewer(REGULAR)
        for item in crowd[1::3]:
            await ringo.ratings.mark(regular, item, Mark.MUST)
        await ringo.refit()


def stock(services):
    """What the outside services know."""
    services.add_artist("Radiohead", awkward("band", 200), albums=[album("OK Computer", "1997")])
    services.add_artist("Radiohed", awkward("a namesake", 200))
    services.listeners[LISTENER] = [(name, None, 900) for name in ("Slowdive", *CROWD[1::3])]
    services.played_albums[LISTENER] = [("Radiohead", "Kid A", 40)]
    services.playing[LISTENER] = (awkward("Track", 300), "Radiohead", awkward("Unheard", 300))
    today = datetime.now(UTC).date()
    services.fresh += [fresh(ARTIST, ALBUM, today + timedelta(days)) for days in range(-7, 30)]


@asynccontextmanager
async def running(discord, folder, online):
    world = World(discord)
    async with (
        await Ringo.open(folder, online=online, now=lambda: time.time() + world.skipped) as ringo,
        RingoBot(ringo, shard_count=1) as bot,
    ):
        world.ringo, world.bot = ringo, bot
        await bot.login(TOKEN)
        # They run only when the test moves the clock.
        for chore in world.chores():
            chore.cancel()
        connection = asyncio.create_task(bot.connect())
        try:
            await bot.wait_until_ready()
            await world.fill()
            yield world
        finally:
            await bot.wind_down(5)
            connection.cancel()
