"""The `ringo` command. Each subcommand imports the engine late, so that `--help` stays quick."""

import os
import sys

import typer

from bot.commands.evaluate import evaluate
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


app.command(rich_help_panel="Ratings")(evaluate)


def main() -> None:
    os.umask(0o077)
    try:
        app()
    except RingoError as error:
        sys.exit(str(error))
