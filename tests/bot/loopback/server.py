"""The loopback Discord, and what members and moderators do in it."""

import asyncio
from collections import deque

from discord import Permissions

from tests.bot.loopback import payloads
from tests.bot.loopback.api import TOKEN, Api
from tests.bot.loopback.interactions import (
    AUTOCOMPLETE,
    COMMAND,
    PRESS,
    SUBMISSION,
    Answer,
    Interaction,
)
from tests.bot.loopback.limits.components import BUTTON, MENU
from tests.bot.loopback.payloads import APPLICATION, SERVER

__all__ = ["PATIENCE", "TOKEN", "Answer", "Discord"]

PATIENCE = 90
# How many answered interactions still take follow-ups. A benchmark makes millions.
REMEMBERED = 500


class Discord(Api):
    """A `server` of None is the member's DM with the bot."""

    def __init__(self, clock=lambda: 0):
        """Deadlines go by `clock`, which by default stands still: a busy machine fails no test."""
        super().__init__()
        self._clock = clock
        self._answered = deque()

    @property
    def deferred(self):
        """How many requests the bot has said that it is working on."""
        return sum(one.deferred and not one.answered.done() for one in self._interactions.values())

    async def command(self, account, path, *, server=SERVER, **options):
        return await self._interact(COMMAND, account, server, payloads.command(path, options))

    async def complete(self, account, path, typed, option="name", *, server=SERVER, **given):
        data = payloads.command(path, given | {option: typed}, focused=option)
        return (await self._interact(AUTOCOMPLETE, account, server, data)).shown["choices"]

    async def right_click(self, account, name, target, *, server=SERVER):
        return await self._interact(COMMAND, account, server, payloads.menu(name, target))

    async def write(self, account, text):
        """DM the bot, and wait for its first reply."""
        reply = self._letters[account] = asyncio.get_running_loop().create_future()
        await self.say(account, text, server=None)
        async with asyncio.timeout(PATIENCE):
            return Answer(await reply, deferred=False, server=None)

    async def say(self, account, text, *, server=SERVER):
        """Write to the bot, which in a server takes a mention."""
        content = f"<@{APPLICATION}> {text}" if server else text
        typed = payloads.message(
            next(self._ids), self._place(account, server), {"content": content}
        )
        typed["author"] = payloads.user(account)
        if server:
            typed |= {"guild_id": str(server), "member": self.member(account)}
        await self.gateway.dispatch(server or 0, "MESSAGE_CREATE", self.channels.keep(typed))
        return typed

    async def press(self, account, card, label):
        return await self.follow(account, card, card.route(label))

    async def follow(self, account, card, route):
        data = {"custom_id": route, "component_type": BUTTON}
        return await self._interact(PRESS, account, card.server, data, card.shown)

    async def choose(self, account, card, menu, values):
        data = {"custom_id": menu, "component_type": MENU, "values": values}
        return await self._interact(PRESS, account, card.server, data, card.shown)

    async def submit(self, account, form, **values):
        data = payloads.submission(form.shown, values)
        return await self._interact(SUBMISSION, account, form.server, data, form.source)

    async def react(self, account, card, score, *, remove=False, heard=True):
        keycap = f"{score}\ufe0f\u20e3"
        reactors = self.channels.reactions[card.shown["id"]][keycap]
        (reactors.remove if remove else reactors.append)(account)
        event = "MESSAGE_REACTION_REMOVE" if remove else "MESSAGE_REACTION_ADD"
        if heard:
            await self.gateway.dispatch(
                SERVER, event, payloads.reaction(account, card.shown, keycap)
            )

    def attach(self, name, data):
        self._files[number := str(next(self._ids))] = data
        return payloads.attachment(number, name, len(data), f"http://{self.address}/files/{number}")

    async def deny(self, *permissions, server=SERVER):
        """Take permissions from the bot in the server's channel, and give back all others."""
        denied = Permissions(**dict.fromkeys(permissions, True))
        self.channels.denied[payloads.channel_of(server)] = denied
        if self.gateway.connected.is_set():
            changed = payloads.channel(server, denied.value)
            await self.gateway.dispatch(server, "CHANNEL_UPDATE", changed)

    def _place(self, account, server):
        if server:
            return payloads.channel_of(server)
        self.channels.dms.add(account)
        return account

    async def _interact(self, kind, account, server, data, source=None):
        granted = self.channels.granted(self._place(account, server)).value
        event = payloads.interaction(
            next(self._ids), kind, self.member(account), server, data, granted
        )
        if source:
            event["message"] = source
        interaction = Interaction(event, server, self.channels, self._clock)
        self._interactions[event["token"]] = interaction
        try:
            await self.gateway.dispatch(server or 0, "INTERACTION_CREATE", event)
            async with asyncio.timeout(PATIENCE):
                return await interaction.answered
        finally:
            self._answered.append(event["token"])
            if len(self._answered) > REMEMBERED:
                del self._interactions[self._answered.popleft()]
