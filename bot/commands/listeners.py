"""`ringo starter listenbrainz`: extends the atlas with what real listeners play."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from bot.settings import read_settings
from engine.errors import RingoError

if TYPE_CHECKING:
    from engine.atlas.distilling import Measurement

NAME = "listenbrainz"
TITLE = "ListenBrainz: which artists today's listeners play together, and how widely"
MEGABYTES = 100
_TERMS = (
    "ListenBrainz publishes its listeners' most played artists under CC0, free for any use.\n"
    "Ringo reads up to {megabytes:,} MB of that from {source}, which can take a few minutes.\n"
    "It keeps up to 50,000 artists, with their fame and links, and no listener's history."
)


def extend_atlas(
    archive: Path | None = None, megabytes: int = MEGABYTES, yes: bool = False
) -> None:
    """Nothing is saved until all has been read, so a broken stream changes nothing."""
    from engine.atlas.distilling import FEWEST_LISTENERS

    settings = read_settings()
    if settings.offline and not archive:
        raise RingoError(
            "RINGO_OFFLINE is set, so nothing is downloaded: fetch the start of ListenBrainz's "
            "statistics dump yourself and give it with --from."
        )
    typer.echo(_TERMS.format(megabytes=megabytes, source=archive or "MetaBrainz's file server"))
    if not (yes or typer.confirm("Go ahead?")):
        raise RingoError("Nothing was read, and nothing has changed.")
    listeners, artists = _measure(archive, megabytes * 10**6)
    if not any(artist.links for artist in artists):
        raise RingoError(
            f"Those {listeners:,} listeners have too little in common, so nothing was changed: "
            f"an artist needs {FEWEST_LISTENERS} of them. Read more of the dump."
        )
    typer.echo(f"Saving {len(artists):,} artists…")
    before, now = asyncio.run(_replace(artists))
    typer.echo(
        f"The atlas now has fame and links for {now:,} artists, from {listeners:,} listeners"
        f"{f', in place of the {before:,} from before' if before else ''}.\n"
        f"Run this again to refresh them. To take them out: ringo starter {NAME} --remove"
    )


def remove() -> None:
    if not (before := asyncio.run(_replace([]))[0]):
        raise RingoError("Nothing from ListenBrainz's listeners is loaded.")
    typer.echo(f"Removed the figures for {before:,} artists, and the entries that only they used.")


def _measure(archive: Path | None, cap: int) -> tuple[int, list["Measurement"]]:
    from bot.application import contact
    from bot.commands.progress import download_bar
    from engine.atlas.distilling import Audience
    from engine.lookups import dumps

    audience, settings = Audience(), read_settings()
    source = archive or settings.online(asyncio.run(contact(settings)))
    with download_bar("Reading") as progress:
        if isinstance(source, Path):
            dumps.read_file(source, cap, audience.add, progress)
        else:
            asyncio.run(dumps.stream(source, cap, audience.add, progress))
    typer.echo(f"Comparing {audience.listeners:,} listeners…")
    return audience.listeners, audience.distil()


async def _replace(artists: Sequence["Measurement"]) -> tuple[int, int]:
    """How many artists were measured before, and how many are now."""
    from engine.domains import DEFAULT_DOMAIN
    from engine.service.ringo import Ringo

    async with await Ringo.open(read_settings().data) as ringo:
        music = ringo.domains[DEFAULT_DOMAIN]
        return await ringo.stocking.measured(music), await ringo.stocking.measure(music, artists)
