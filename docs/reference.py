"""Writes docs/reference.md from the bot's command tree and the `ringo` command line.

From the top of a checkout, run `python -m docs.reference`.
"""

import asyncio
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from discord import AppCommandOptionType, AppCommandType
from discord.app_commands import Command, ContextMenu, Group, Parameter
from typer.main import get_command

from bot.cli import app
from bot.client import RingoBot
from cogs.registry import install
from engine import Ringo

PAGE = Path(__file__).with_name("reference.md")
REGENERATE = "python -m docs.reference"
INTRODUCTION = f"""# Command reference

This page lists every command and option, with the description that Discord or `--help` shows.
[The rest of the manual](../README.md#the-manual) explains how the commands behave.
This page is generated from the code by `{REGENERATE}`, so do not edit it.

[For members](#for-members) · [Right-click commands](#right-click-commands) ·
[For moderators](#for-moderators) · [The command line](#the-command-line)"""
TARGETS = {AppCommandType.message: "A message", AppCommandType.user: "A member"}


async def generate(data_folder: Path) -> str:
    """The page's text. The bot is built on an installation in that folder, and never connects."""
    async with await Ringo.open(data_folder) as ringo, RingoBot(ringo) as bot:
        await install(bot, bot.dispatcher)
        commands = sorted(bot.tree.get_commands(), key=lambda command: command.name)
    slash = [command for command in commands if isinstance(command, Command)]
    menus = [command for command in commands if isinstance(command, ContextMenu)]
    [mod] = [command for command in commands if isinstance(command, Group)]
    blocks = [
        INTRODUCTION,
        "## For members",
        *_slash_commands(slash),
        "## Right-click commands",
        "Right-click the target, or press and hold it on a phone, and choose **Apps**.",
        _table(("Command", "Target"), ((f"**{m.name}**", TARGETS[m.type]) for m in menus)),
        "## For moderators",
        "[Moderating](moderating.md) explains these, and which are for the operator alone.",
        *_slash_commands(sorted(mod.commands, key=lambda command: command.name)),
        "## The command line",
        "These are for the operator. [Hosting](hosting.md) explains when to use them.",
        *_command_line(),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _slash_commands(commands: Iterable[Any]) -> Iterator[str]:
    for command in commands:
        yield f"### `/{command.qualified_name}`"
        yield _sentence(command.description)
        yield _table(("Option", "Meaning"), map(_slash_option, command.parameters))


def _slash_option(option: Parameter) -> tuple[str, str]:
    takes = ""
    if option.type is AppCommandOptionType.boolean:
        takes = "`True` or `False`"
    elif option.choices:
        takes = _either([f"`{choice.name}`" for choice in option.choices])
    elif option.type is AppCommandOptionType.integer and option.max_value is not None:
        takes = f"{option.min_value} to {option.max_value}"
    return _option(option.display_name, option.required, option.description, takes, option.default)


def _command_line() -> Iterator[str]:
    for name, command in get_command(app).commands.items():
        yield f"### `ringo {name}`"
        yield " ".join(command.help.split())
        yield _table(("Argument or option", "Meaning"), map(_terminal_option, command.params))


def _terminal_option(option: Any) -> tuple[str, str]:
    if option.param_type_name == "argument":
        written = option.name.upper()
    elif option.is_flag:
        written = ", ".join([*option.opts, *option.secondary_opts])
    else:
        written = f"{option.opts[0]} {option.metavar or option.name.upper()}"
    default = option.opts[0] if option.default is True else option.default
    return _option(written, option.required, option.help, "", default)


def _option(
    name: str, required: bool, meaning: str, takes: str, default: object
) -> tuple[str, str]:
    sentences = [meaning, takes and f"Takes {takes}", default and f"The default is `{default}`"]
    label = f"`{name}`{' (required)' * required}"
    return label, " ".join(_sentence(text) for text in sentences if text)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


def _either(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _table(headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    if not (body := list(rows)):
        return ""
    return "\n".join(
        f"| {' | '.join(cell.replace('|', '&#124;') for cell in row)} |"
        for row in (headings, ("---", "---"), *body)
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        PAGE.write_text(asyncio.run(generate(Path(scratch))), "utf-8", newline="\n")
