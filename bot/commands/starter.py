"""`ringo starter`: a public panel of outsiders, so that the first member has company."""

import asyncio
import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from bot.commands import listeners
from bot.commands.load import remove_panel, report
from bot.commands.progress import download_bar
from bot.settings import read_settings
from engine.errors import RingoError

if TYPE_CHECKING:
    from engine.lookups.downloads import StarterPanel


def starter(
    name: Annotated[
        str | None,
        typer.Argument(help="listenbrainz, lastfm or movielens. Without one, they are listed."),
    ] = None,
    archive: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="The archive, if you already have it."),
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the panel out again.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Accept the licence without asking.")] = False,
    megabytes: Annotated[
        int, typer.Option(min=1, max=2_000, help="The most to read of ListenBrainz's dump.")
    ] = listeners.MEGABYTES,
) -> None:
    """Learn from public listeners or film-goers, once you accept the terms."""
    from engine.lookups.downloads import PANELS, verify

    choice = f"{listeners.NAME}, {' or '.join(PANELS)}"
    if remove and (archive or not name):
        raise RingoError(f"Name only the panel to remove: {choice}.")
    if name and name.lower() == listeners.NAME:
        if remove:
            listeners.remove()
        else:
            listeners.extend_atlas(archive, megabytes, yes)
        return
    if name and name.lower() not in PANELS:
        raise RingoError(f"There is no panel called “{name[:30]}”; try {choice}.")
    panel = PANELS[name.lower()] if name else None
    if panel and remove:
        asyncio.run(remove_panel(panel.name))
    elif archive:
        panel = panel or _recognise(archive)
        verify(panel, archive)
        _ask_consent(panel, archive, yes)
        asyncio.run(_load(panel, archive))
    elif panel:
        _fetch_and_load(panel, yes)
    else:
        loaded = asyncio.run(_loaded())
        titles = {listeners.NAME: listeners.TITLE} | {n: one.title for n, one in PANELS.items()}
        for called, title in titles.items():
            typer.echo(f"{called:<14}{title}{' (loaded)' if called in loaded else ''}")
        typer.echo("\n`ringo starter NAME` shows its licence, and asks before it downloads.")


def _recognise(archive: Path) -> "StarterPanel":
    from engine.files.limits import OPERATOR
    from engine.files.unpack import read_file
    from engine.lookups.downloads import PANELS

    checksum = hashlib.sha256(read_file(archive, OPERATOR)).hexdigest()
    for panel in PANELS.values():
        if panel.sha256 == checksum:
            return panel
    raise RingoError(f"{archive.name} has no panel's checksum, so it is damaged or something else.")


def _fetch_and_load(panel: "StarterPanel", yes: bool) -> None:
    from engine.lookups.downloads import download

    if panel.name in asyncio.run(_loaded()):
        typer.echo(f"The {panel.name} panel is already loaded; nothing has changed.")
        return
    if read_settings().offline:
        raise RingoError(
            f"RINGO_OFFLINE is set, so nothing is downloaded: fetch {panel.address} "
            "yourself and give it with --from."
        )
    _ask_consent(panel, None, yes)
    with TemporaryDirectory() as folder:
        archive = Path(folder, f"{panel.name}.zip")
        with download_bar("Downloading") as progress:
            asyncio.run(download(panel, archive, progress))
        asyncio.run(_load(panel, archive))


def _ask_consent(panel: "StarterPanel", archive: Path | None, yes: bool) -> None:
    from engine.files.starters import read_licence

    terms = read_licence(archive) if archive else panel.licence
    typer.echo(f"{panel.title}\n\n{terms}\n\nThe full terms: {panel.terms}\n")
    if not (yes or typer.confirm("Do you accept this licence?")):
        raise RingoError("The licence was not accepted, so nothing was loaded.")


async def _loaded() -> list[str]:
    from engine.domains import DEFAULT_DOMAIN
    from engine.service.ringo import Ringo

    async with await Ringo.open(read_settings().data) as ringo:
        measured = await ringo.stocking.measured(ringo.domains[DEFAULT_DOMAIN])
        return [*await ringo.panels.loaded(), *([listeners.NAME] if measured else [])]


async def _load(panel: "StarterPanel", archive: Path) -> None:
    from engine.files.starters import read_lastfm, read_movielens
    from engine.lookups.downloads import LASTFM
    from engine.service.ringo import Ringo

    async with await Ringo.open(read_settings().data) as ringo:
        domain = ringo.domains[panel.domain]
        if panel.name == LASTFM.name:
            loaded = await ringo.panels.load_listens(read_lastfm(archive), domain, panel.name)
            report(loaded, domain, "listening records")
        else:
            loaded = await ringo.panels.load_films(read_movielens(archive), domain, panel.name)
            report(loaded, domain, "ratings")
    if loaded.joined:
        typer.echo(
            f"Names that the panel lists more than once: {len(loaded.joined):,}. "
            f"Rows left out as repeats or unclear: {loaded.left_out:,}."
        )
    typer.echo(f"To take it out again: ringo starter {panel.name} --remove")
