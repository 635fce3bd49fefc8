"""`ringo backup` and `ringo restore`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from bot.settings import read_settings


def backup(file: Annotated[Path, typer.Argument(help="Where to write the copy.")]) -> None:
    """Write a checked copy of the database. The bot may be running."""
    from engine.store.maintenance.backups import back_up

    back_up(_database(), file)
    typer.echo(f"Backed up {_contents(file)} to {file}.")
    typer.echo("Members are promised that backups go within 30 days; this one is yours to delete.")


def restore(file: Annotated[Path, typer.Argument(help="A backup.")]) -> None:
    """Go back to a backup, keeping a copy of the present database. The bot may be running."""
    from engine.store.maintenance.restore import restore

    database = _database()
    kept = restore(database, file, time.time())
    typer.echo(f"Restored {_contents(database)} from {file}.")
    if kept:
        typer.echo(f"What it replaced is kept as {kept}.")


def _database() -> Path:
    from engine.store.connection import DATABASE_FILE

    return read_settings().data / DATABASE_FILE


def _contents(database: Path) -> str:
    from engine.store.maintenance.inspection import census

    *_, ratings = census(database)
    return f"{ratings:,} rating{'s' * (ratings != 1)}"
