"""What every cog has: the dispatcher, the usual options with their autocomplete, and chores."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands, tasks

from cogs.framework.dispatcher import Dispatcher
from cogs.ui.text import clip
from engine.errors import RingoError
from engine.service.catalogue.names import reference

log = logging.getLogger(__name__)

Choices = list[app_commands.Choice[str]]
Callback = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]

# Autocomplete must answer within three seconds, and cannot defer.
AUTOCOMPLETE_PATIENCE = 1.0

_ANYWHERE = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True)
_ANY_INSTALL = app_commands.AppInstallationType(guild=True, user=True)

_DESCRIPTIONS = {
    "name": "An artist, or a title in another domain",
    "album": "One of that artist's albums",
    "genre": "Only this style, and those within it",
    "kind": "Artists or their albums",
    "dm": "Send the list to your DMs",
    "like": "Only things like this one",
    "adventurous": "Only things unlike anything you have rated",
    "domain": "Music, films, books or links; this channel's by default",
}
# Options that name an album, and the option that names its artist.
_ARTIST_OPTIONS = {"album": "name", "into_album": "into"}
_COMPLETED = {
    "name",
    "like",
    "into",
    "artist",
    "genre",
    "style",
    "styles",
    "domain",
    *_ARTIST_OPTIONS,
}


class RingoCog(commands.Cog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.ringo, self.outbox = dispatcher.ringo, dispatcher.outbox

    async def cog_load(self) -> None:
        for loop in self.chores():
            loop.start()

    async def cog_unload(self) -> None:
        for loop in self.chores():
            loop.cancel()

    def menus(self) -> list[app_commands.ContextMenu]:
        """Right-click commands, which discord.py cannot collect from a cog by itself."""
        return []

    async def complete(self, interaction: discord.Interaction, option: str, typed: str) -> Choices:
        given, names = interaction.namespace, self.ringo.names
        if option == "domain":
            return [_choice(name, name) for name in self.ringo.domains if typed.lower() in name]
        domain = self.dispatcher.domain(interaction.channel, given.domain or "")
        if option in ("genre", "style"):
            return [_choice(genre, genre) for genre in names.genres(domain, typed)]
        roll_call = self.dispatcher.roll_calls.start(AUTOCOMPLETE_PATIENCE)
        viewer = replace(self.dispatcher.viewer(interaction), roll_call=roll_call)
        if interaction.command and interaction.command.extras.get("curating"):
            viewer = replace(viewer, curating=viewer.operator)
        artist = ""
        if option in _ARTIST_OPTIONS and not (artist := getattr(given, _ARTIST_OPTIONS[option])):
            return []
        items = await names.complete(viewer, domain, typed, artist)
        return [_choice(item.label if artist else item.title, reference(item)) for item in items]

    def chores(self) -> list[tasks.Loop[Any]]:
        declared = vars(type(self)).items()
        return [getattr(self, name) for name, value in declared if isinstance(value, tasks.Loop)]


def command(
    description: str,
    *,
    group: app_commands.Group | None = None,
    called: str = "",
    curating: bool = False,
    **options: str,
) -> Callable[[Callback], Command]:
    """A slash command. `options` describes its options; the usual ones describe themselves."""

    def declare(callback: Callback) -> Command:
        taken = inspect.signature(callback).parameters
        app_commands.describe(**{o: d for o, d in (_DESCRIPTIONS | options).items() if o in taken})(
            callback
        )
        declared: Command = app_commands.Command(
            name=called or callback.__name__,
            description=description,
            callback=callback,
            parent=group,
            allowed_contexts=None if group else _ANYWHERE,
            allowed_installs=None if group else _ANY_INSTALL,
            extras={"curating": curating},
        )
        for option in _COMPLETED.intersection(taken):
            declared.autocomplete(option)(_completer(option))
        if group:
            group.add_command(declared)
        return declared

    return declare


def context_menu(name: str, callback: Callback) -> app_commands.ContextMenu:
    return app_commands.ContextMenu(
        name=name, callback=callback, allowed_contexts=_ANYWHERE, allowed_installs=_ANY_INSTALL
    )


def chore(seconds: float) -> Callable[[Callable[[Any], Awaitable[None]]], tasks.Loop[Any]]:
    """Run a cog's method over and over. A failure is logged, and the next round goes ahead."""

    def declare(method: Callable[[Any], Awaitable[None]]) -> tasks.Loop[Any]:
        @wraps(method)
        async def once(cog: RingoCog) -> None:
            await cog.dispatcher.client.wait_until_ready()
            try:
                await method(cog)
            except (RingoError, discord.HTTPException) as error:
                log.warning("%s will try again: %s", method.__qualname__, error)
            except Exception:
                log.exception("%s failed", method.__qualname__)

        return tasks.loop(seconds=seconds)(once)

    return declare


def _completer(option: str) -> Callable[..., Coroutine[Any, Any, Choices]]:
    async def complete(interaction: discord.Interaction, typed: str) -> Choices:
        cog = getattr(interaction.command, "binding", None)
        assert isinstance(cog, RingoCog)
        # A half-typed domain, say: the command itself will explain.
        with suppress(RingoError):
            return (await cog.complete(interaction, option, typed))[:25]
        return []

    return complete


def _choice(label: str, value: str) -> app_commands.Choice[str]:
    return app_commands.Choice(name=clip(label, 100), value=value)
