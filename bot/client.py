"""The Discord client: no privileged intent, no pings, and nothing cached that is not needed."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Collection

import discord
from discord.ext import commands

from cogs.framework.dispatcher import Dispatcher
from cogs.registry import install
from engine.errors import RingoError
from engine.service.ringo import Ringo

log = logging.getLogger(__name__)

INTENTS = discord.Intents(guilds=True, messages=True, reactions=True)
# What discord.py calls the tasks in which it runs listeners and slash commands.
_HANDLERS = ("discord.py: on_", "CommandTree-invoker")

# Ringo has no voice, so the libraries for one are not missed.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class RingoBot(commands.AutoShardedBot):
    def __init__(
        self,
        ringo: Ringo,
        operators: Collection[int] = (),
        *,
        label: str = "",
        shard_count: int | None = None,
    ) -> None:
        """With no `shard_count`, it runs as many shards as Discord asks for."""
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=shard_count,
        )
        self.dispatcher = Dispatcher(self, ringo, operators, label)

    async def setup_hook(self) -> None:
        self.dispatcher.operators = self.dispatcher.operators or self._owners()
        await install(self, self.dispatcher)
        self._keep_to_allowed_installs()
        await self._sync_if_changed()

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands; the text language has a cog of its own."""

    async def on_ready(self) -> None:
        log.info("Ready as %s in %d server(s)", self.user, len(self.guilds))

    async def wind_down(self, grace: float) -> None:
        """Stop listening, and give the requests in hand `grace` seconds to be answered."""
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        if in_hand := [t for t in asyncio.all_tasks() if t.get_name().startswith(_HANDLERS)]:
            _, unfinished = await asyncio.wait(in_hand, timeout=grace)
            for task in unfinished:
                task.cancel()
            await asyncio.wait(in_hand)

    def _owners(self) -> set[int]:
        assert self.application is not None
        team = self.application.team
        return {team.owner_id} if team and team.owner_id else {self.application.owner.id}

    def _keep_to_allowed_installs(self) -> None:
        """A command may offer only the kinds of install that are ticked in the portal."""
        assert self.application is not None
        if self.application.guild_integration_config and not (
            self.application.user_integration_config
        ):
            for command in self.tree.get_commands():
                command.allowed_installs = discord.app_commands.AppInstallationType(guild=True)

    async def _sync_if_changed(self) -> None:
        """Discord limits how often commands are registered."""
        definitions = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        text = json.dumps([self.application_id, definitions], sort_keys=True)
        digest = hashlib.sha256(text.encode()).hexdigest()
        servers = self.dispatcher.ringo.servers
        if await servers.registered_commands() == digest:
            return
        try:
            await self.tree.sync()
            await servers.note_registered(digest)
        except (discord.HTTPException, RingoError) as error:
            log.error("Registering the commands failed, and waits for the next start: %s", error)
        else:
            log.info("Registered %d commands with Discord", len(definitions))
