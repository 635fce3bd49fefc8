"""Housekeeping: refits, expiry, and tidying up after Ringo leaves a server."""

import discord
from discord.ext import commands

from cogs.base import RingoCog, chore


class Upkeep(RingoCog):
    @chore(seconds=5)
    async def tidy(self) -> None:
        self.desk.held.expire()
        await self.ringo.upkeep()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.ringo.members.close_server(guild.id)
