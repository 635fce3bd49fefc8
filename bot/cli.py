"""The `ringo` command. Each subcommand imports the engine late, so that `--help` stays quick."""

import os
import sys

import typer

from bot.commands.backup import backup, restore
from bot.commands.demo import demo
from bot.commands.doctor import doctor
from bot.commands.evaluate import evaluate
from bot.commands.load import load
from bot.commands.run import run
from bot.commands.setup import setup
from bot.commands.starter import starter
from bot.commands.transfer import export, import_ratings
from engine.errors import RingoError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    # Typer's own tracebacks can print local variables, and one of those is the token.
    pretty_exceptions_enable=False,
)


@app.callback()
def ringo() -> None:
    """A Discord bot that finds people with your taste and predicts what you will love."""


app.command(rich_help_panel="The bot")(demo)
app.command(rich_help_panel="The bot")(setup)
app.command(rich_help_panel="The bot")(run)
app.command(rich_help_panel="The bot")(doctor)
app.command(rich_help_panel="The bot")(backup)
app.command(rich_help_panel="The bot")(restore)
app.command(rich_help_panel="Ratings")(load)
app.command(rich_help_panel="Ratings")(starter)
app.command("import", rich_help_panel="Ratings")(import_ratings)
app.command(rich_help_panel="Ratings")(export)
app.command(rich_help_panel="Ratings")(evaluate)


def main() -> None:
    os.umask(0o077)
    try:
        app()
    except RingoError as error:
        sys.exit(str(error))
