"""Housekeeping: refits, expiry, and tidying up after Ringo leaves a server."""

from cogs.framework.cog import RingoCog, chore


class Upkeep(RingoCog):
    @chore(seconds=5)
    async def tidy(self) -> None:
        self.dispatcher.pending.expire()
        self.dispatcher.roll_calls.expire()
        await self.ringo.upkeep()

    @chore(seconds=60)
    async def count_servers(self) -> None:
        """A server that is unavailable in an outage is still on the client's list."""
        await self.ringo.servers.note_present({guild.id for guild in self.dispatcher.client.guilds})
