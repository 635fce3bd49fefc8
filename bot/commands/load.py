"""`ringo load`. The engine is imported late, so that `ringo --help` stays quick."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.settings import read_settings
from cogs.ui.text import counted
from engine.collector import collector_paused
from engine.errors import RingoError
from engine.scale import Scale

if TYPE_CHECKING:
    from engine.domains import Domain
    from engine.service.transfer.panels import Loaded

MOST_LISTED = 50


@collector_paused()
def load(
    file: Annotated[
        Path | None,
        typer.Argument(help="Ratings as user,item,rating or user,artist,album,rating."),
    ] = None,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LO HI", help="The lowest and highest score that could be given."),
    ] = None,
    domain: Annotated[str, typer.Option(metavar="D", help="What was rated.")] = "music",
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take out a file that was loaded before.")
    ] = None,
) -> None:
    """Load many people's ratings as anonymous outsiders, who inform predictions."""
    if remove and not file:
        asyncio.run(remove_panel(remove))
    elif remove or not file:
        raise RingoError("Give either a file to load, or --remove with the name of a loaded one.")
    elif not scale:
        raise RingoError("Give the file's scale, as in --scale 1 10.")
    else:
        asyncio.run(_load(file, Scale(*scale), domain))


async def _load(file: Path, scale: Scale, domain_name: str) -> None:
    from engine.files.panel import read_panel
    from engine.service.ringo import Ringo

    panel = read_panel(file, scale)
    async with await Ringo.open(read_settings().data) as ringo:
        domain = ringo.domains[domain_name]
        loaded = await ringo.panels.load(panel, scale, domain, file.name)
    report(loaded, domain, "ratings")
    if loaded.changed:
        typer.echo(f"Scores from {scale} were mapped to {domain.scale}.")
    say_list("Read as one name", [" = ".join(names) for names in loaded.joined])
    say_list("Taken to be the best known of that name", [item.title for item in loaded.guesses])
    say_list("Rows left out", list(map(str, loaded.problems)), loaded.left_out)
    if loaded.changed and loaded.name != file.name:
        typer.echo(f"It goes by the name {loaded.name}.")
    typer.echo(f'To take it out again: ringo load --remove "{loaded.name}"')


async def remove_panel(name: str) -> None:
    from engine.service.ringo import Ringo

    async with await Ringo.open(read_settings().data) as ringo:
        people = await ringo.panels.remove(name)
    typer.echo(f"Removed {name}: {people:,} outsiders, and the entries that only they used.")


def report(loaded: "Loaded", domain: "Domain", what: str) -> None:
    if not loaded.changed:
        typer.echo(f"These {what} are already loaded, as {loaded.name}; nothing has changed.")
        return
    typer.echo(
        f"Loaded {loaded.rows:,} {what} of {counted(loaded.items, 'item')} "
        f"by {counted(loaded.people, 'outsider')} into {domain.name}, "
        f"with {counted(loaded.new_items, 'new catalogue entry', 'new catalogue entries')}."
    )


def say_list(heading: str, entries: Sequence[str], count: int = 0) -> None:
    """`count` is how many there are in all, where `entries` holds only the first."""
    if shown := list(entries[:MOST_LISTED]):
        count = count or len(entries)
        rest = [f"and {count - len(shown):,} more"] if count > len(shown) else []
        typer.echo("\n  ".join([f"{heading} ({count:,}):", *shown, *rest]))
