"""The real bot on SimCord's Discord, with what tests need to read its replies."""

import asyncio
import time
from contextlib import asynccontextmanager

import discord
import simcord

from bot.client import RingoBot
from engine.service.access.viewer import Viewer
from engine.service.ringo import Ringo
from engine.store.connection import connect


class Shown:
    """A message as a member sees it."""

    def __init__(self, message):
        self.message = getattr(message, "message", message)
        self.ephemeral = self.message.flags.ephemeral
        self.embed = self.message.embeds[0] if self.message.embeds else discord.Embed()
        self.title = self.embed.title or ""
        fields = [f"{field.name}\n{field.value}" for field in self.embed.fields]
        parts = [
            self.message.content,
            self.embed.author.name,
            self.title,
            self.embed.description,
            *fields,
        ]
        self.text = "\n".join(filter(None, [*parts, self.embed.footer.text]))
        controls = [child for row in self.message.components for child in row.children]
        self.buttons = [c.label for c in controls if isinstance(c, discord.Button)]
        self.menus = [c for c in controls if isinstance(c, discord.SelectMenu)]
        # A list of picks names them a second time, to be ticked as known.
        listing = [menu for menu in self.menus if not menu.custom_id.startswith("=know|")]
        self.options = [option.label for menu in listing for option in menu.options]

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{self.text}\n{self.buttons} {self.options}>"


def answer(result):
    """What an interaction was answered with: a message, or the result itself if a form opened."""
    assert result.acknowledged, "the interaction was never answered"
    if result.modal:
        return result
    messages = [result.response, *result.followups]
    cards = [Shown(message) for message in messages if message and message.embeds]
    # The question whether to be open follows the answer, as a message of its own.
    asked = [card for card in cards if card.title == "Show your scores in this server?"]
    shown = next((card for card in reversed(cards) if card not in asked), None) or Shown(
        messages[0]
    )
    shown.asides = [message.content for message in messages[1:] if not message.embeds]
    shown.question = next(iter(asked), None)
    return shown


class Person:
    """A member of a server, or with no channel someone in their DM with the bot."""

    def __init__(self, stage, actor, channel=None):
        self.stage, self.actor, self.channel, self.id = stage, actor, channel, actor.id
        self.user = stage.users[actor.id]
        self._where = (channel,) if channel else ()

    @property
    def in_dm(self):
        return Person(self.stage, self.user)

    @property
    def dms(self):
        """What the bot has sent them directly, oldest first."""
        return [Shown(m) for m in self.user.dm_channel.history() if m.author.bot]

    async def run(self, command, **options):
        return answer(await self.actor.slash(*self._where, command, **options))

    async def press(self, shown, label):
        return answer(await self.actor.click(shown.message, label=label))

    async def choose(self, shown, *labels):
        """Pick from the menu that offers these; a label may be just the start of one."""
        for menu in shown.menus:
            found = [
                next((o.value for o in menu.options if o.label.startswith(label)), None)
                for label in labels
            ]
            if all(found):
                return answer(
                    await self.actor.select(shown.message, found, custom_id=menu.custom_id)
                )
        raise AssertionError(f"{labels} not among {shown.options}")

    async def fill(self, form, **values):
        return answer(await self.actor.submit_modal(form, values))

    async def join(self, favourites=""):
        """Send /join's form; with nothing in it, that skips to the interview."""
        return await self.fill(await self.run("join"), favourites=favourites)

    async def question(self):
        """A newcomer's next question, without ticking names first."""
        return await self.press(await self.run("rate"), "Ask me one at a time")

    async def right_click(self, command, target):
        return answer(await self.actor.context_menu(self.channel, command, target))

    async def complete(self, command, option, typed, **given):
        return await self.actor.autocomplete(*self._where, command, option, typed, **given)

    async def write(self, text):
        """DM the bot; returns its replies."""
        before = len(self.dms)
        await self.user.send_dm(text)
        return self.dms[before:]

    async def has_rated(self, scores, domain="music"):
        """Set the scene quickly, through the service. A key is a name or (artist, album)."""
        ringo, viewer = self.stage.ringo, await self.viewer()
        given = [(await self.item(name, domain), score) for name, score in scores.items()]
        # Together they share one wait for the disk.
        await asyncio.gather(*(ringo.ratings.rate(viewer, *rating) for rating in given))

    async def score(self, name, domain="music"):
        """The score that is on disk."""
        tenths = self.stage.db.value(
            "SELECT tenths FROM ratings JOIN members ON id = member WHERE account = ? AND item = ?",
            self.id,
            (await self.item(name, domain)).id,
        )
        return tenths and tenths / 10

    async def item(self, name, domain="music"):
        ringo, viewer = self.stage.ringo, await self.viewer()
        artist, album = name if isinstance(name, tuple) else (name, None)
        item = await ringo.names.find(viewer, ringo.domains[domain], artist)
        return await ringo.names.find_album(viewer, item, album) if album else item

    async def viewer(self):
        server = self.actor.guild.id if self.channel else None
        member = await self.stage.ringo.members.arrive(self.id, server)
        return Viewer(member.id, server, self.stage.bot.dispatcher.roll_calls.start())

    async def review_of(self, name):
        """The text and signature that the member finds when they go to edit it."""
        text, signing = (await self.run("review", name=name)).modal["components"]
        return text["component"].get("value"), bool(signing["component"].get("default"))

    async def opens(self):
        await self.stage.ringo.members.set_open(await self.viewer(), True)

    def close_dms(self, code=50007):
        path = f"/channels/{self.user.dm_channel.id}/messages"
        self.stage.env.inject_error("POST", path, status=403, code=code, times=None)


class Server:
    def __init__(self, stage, name):
        self.stage = stage
        self.guild = stage.env.create_guild(name)
        self.channel = self.guild.create_text_channel("general")

    def member(self, who, *, moderator=False):
        """Add a new user by name, or a person from another server."""
        user = self.stage.env.create_user(who) if isinstance(who, str) else who.user
        self.stage.users[user.id] = user
        powers = discord.Permissions(manage_guild=True)
        roles = [self.guild.create_role("mods", permissions=powers)] if moderator else []
        return Person(self.stage, self.guild.add_member(user, roles=roles), self.channel)

    async def remove_bot(self, *, while_down=False):
        """SimCord cannot, so the client is left as Discord's event, or its silence, leaves it."""
        if while_down:
            await self.stage.restart()
            self.stage.bot._connection._remove_guild(self.stage.bot.get_guild(self.guild.id))
        else:
            self.stage.bot._connection.parse_guild_delete({"id": self.guild.id})
        await self.stage.env.settle()

    async def deny(self, *permissions):
        """Take permissions from the bot in the channel, and give back all others."""
        channel = self.stage.bot.get_channel(self.channel.id)
        denied = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
        await channel.set_permissions(channel.guild.me, overwrite=denied)
        await self.stage.env.settle()

    @property
    def posts(self):
        """What the bot has shown the whole channel, oldest first."""
        history = (m for m in self.channel.history() if not m.is_system())
        return [Shown(m) for m in history if m.author.bot and not m.flags.ephemeral]


class Stage:
    def __init__(self, folder, options):
        self.folder, self._options = folder, options
        self.users = {}
        self.operators = {0}
        # Seconds added to the service's clock, since SimCord takes long to play out a week.
        self.skipped = 0.0

    def server(self, name="Listening Room"):
        return Server(self, name)

    async def pass_time(self, *, days=0, seconds=0):
        """Move the clock on, and let every chore have its turn."""
        self.skipped += days * 86_400 + seconds
        await self.env.advance_time(70)

    async def refit(self, domain="music"):
        await self.ringo.refit(domain)

    async def restart(self):
        await self.stop()
        await self.env.restart_bot(await self.start())
        await self.env.settle()

    async def start(self):
        self.ringo = await Ringo.open(
            self.folder, now=lambda: time.time() + self.skipped, **self._options
        )
        self.db = connect(self.ringo.state.db.path)
        self.bot = RingoBot(self.ringo, self.operators, shard_count=1)
        return self.bot

    async def stop(self):
        """From here until a restart, the bot hears nothing."""
        if self.bot.cogs:
            for name in list(self.bot.cogs):
                await self.bot.remove_cog(name)
            self.db.close()
            await self.ringo.close()


class _Env(simcord.Env):
    async def _settle_internal(self, **options):
        """SimCord looks every 50 ms for the bot to have finished, which is most of a test."""
        await super()._settle_internal(**options | {"idle": 0.008})


@asynccontextmanager
async def staged(folder, **options):
    """`options` go to `Ringo.open`."""
    stage = Stage(folder, options)
    # Not `simcord.run`, which must be left from the context that entered it; a fixture's is not.
    stage.env = _Env(await stage.start(), settle_timeout=20)
    try:
        await stage.env.start()
        yield stage
    finally:
        await stage.stop()
        await stage.env.shutdown()
    stage.env.raise_errors()
