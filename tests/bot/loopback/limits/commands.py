"""The commands that an application registers, and its answers to autocomplete."""

import re
from collections import Counter

from tests.bot.loopback import refusals
from tests.bot.loopback.refusals import Refusal, distinct, invalid, require, sized, within, worded

SLASH, ON_A_USER, ON_A_MESSAGE = 1, 2, 3
SUBCOMMAND, GROUP, STRING, INTEGER, BOOLEAN, USER, NUMBER = 1, 2, 3, 4, 5, 6, 10
_MOST = {SLASH: 100, ON_A_USER: 15, ON_A_MESSAGE: 15}
_NAME = re.compile(r"[-\w]{1,32}")


def check_commands(commands, installs):
    """`installs` are the kinds of install that the application has turned on."""
    for kind, count in Counter(command.get("type", SLASH) for command in commands).items():
        if count > _MOST[kind]:
            raise Refusal(400, refusals.TOO_MANY_COMMANDS, "Maximum number of commands reached")
    distinct("a command", [(command.get("type", SLASH), command["name"]) for command in commands])
    for command in commands:
        offered = {str(kind) for kind in command.get("integration_types") or ()}
        require(offered <= set(installs), "a command offers an install that is turned off")
        require(set(command.get("contexts") or ()) <= {0, 1, 2}, "a context is unknown")
        if command.get("type", SLASH) == SLASH:
            within(f"the text of /{command['name']}", _check_named(command, None), 0, 8000)
        else:
            worded("a right-click command's name", command["name"], 32, 1)
            bare = not (command.get("description") or command.get("options"))
            require(bare, "a right-click command has a description or options")


def check_choices(choices):
    """Returns how much text they hold."""
    sized("the list of choices", choices, 25)
    return sum(
        worded("a choice's name", choice.get("name"), 100, 1)
        + sized("a choice's value", str(choice["value"]), 100)
        for choice in choices
    )


def _check_named(part, kind):
    """A command, which has no `kind`, or an option. Returns how much text it holds."""
    if not _NAME.fullmatch(name := part["name"]) or name != name.lower():
        raise invalid(f"“{name}” cannot be a name")
    words = len(name) + worded(f"the description of {name}", part.get("description"), 100, 1)
    if choices := part.get("choices"):
        require(kind in (STRING, INTEGER, NUMBER), f"{name} cannot have choices")
        require(not part.get("autocomplete"), f"{name} has both choices and autocomplete")
        words += check_choices(choices)
    within("min_length", part.get("min_length"), 0, 6000)
    within("max_length", part.get("max_length"), 1, 6000)

    sized(f"the list of options of {name}", options := part.get("options") or [], 25)
    distinct("an option's name", [option["name"] for option in options])
    required = [bool(option.get("required")) for option in options]
    require(required == sorted(required, reverse=True), f"{name} has a required option too late")
    kinds = {option["type"] for option in options}
    nested = kinds & {SUBCOMMAND, GROUP}
    allowed = {None: nested or kinds, GROUP: {SUBCOMMAND}, SUBCOMMAND: kinds - nested}
    require(kinds <= allowed.get(kind, set()), f"{name} cannot hold those options")
    return words + sum(_check_named(option, option["type"]) for option in options)
