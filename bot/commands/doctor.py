"""`ringo doctor`."""

from typing import Annotated

import typer

from bot.settings import read_settings


def doctor(
    online: Annotated[
        bool, typer.Option("--online", help="Also try each kind of request to outside services.")
    ] = False,
    channel: Annotated[
        int | None,
        typer.Option(metavar="ID", min=1, help="Also post, react to and delete a card there."),
    ] = None,
) -> None:
    """Check the settings, the token, the database and the backups."""
    from bot.checkup import Health, examine

    colours = {Health.OK: "green", Health.NOTE: "yellow", Health.FAULT: "red"}
    faults = 0
    for health, finding in examine(read_settings(), online, channel):
        typer.echo(f"{typer.style(f'{health:5}', fg=colours[health])}  {finding}")
        faults += health is Health.FAULT
    raise typer.Exit(1 if faults else 0)
