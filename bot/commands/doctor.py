"""`ringo doctor`."""

import typer

from bot.settings import read_settings


def doctor() -> None:
    """Check the settings, the token, the database and the backups."""
    from bot.checkup import Health, examine

    colours = {Health.OK: "green", Health.NOTE: "yellow", Health.FAULT: "red"}
    faults = 0
    for health, finding in examine(read_settings()):
        typer.echo(f"{typer.style(f'{health:5}', fg=colours[health])}  {finding}")
        faults += health is Health.FAULT
    raise typer.Exit(1 if faults else 0)
