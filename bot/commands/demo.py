"""`ringo demo`: try the bot in a browser, with no token and no network."""

import asyncio
import signal
import sys
import tempfile
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import RingoError
from engine.scale import Scale


def demo(
    ratings: Annotated[
        Path | None, typer.Option(help="Real ratings to use instead of a simulated community.")
    ] = None,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(
            metavar="LO HI", help="The lowest and highest score that the file could hold."
        ),
    ] = None,
    domain: Annotated[str, typer.Option(help="What the demo's channel rates.")] = "music",
    dm: Annotated[
        bool, typer.Option("--dm", help="Show your DM with Ringo, not a channel.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Any free one by default.")
    ] = None,
) -> None:
    """Try the real bot in a local page: no token, no network, and nothing kept."""
    if not find_spec("simcord"):
        raise RingoError('The demo needs its extra: in a checkout, run pip install ".[demo]".')
    if bool(ratings) != bool(scale):
        raise RingoError("--ratings and --scale go together, as in --ratings FILE --scale 1 10.")
    source = (ratings, Scale(*scale)) if ratings and scale else None
    with tempfile.TemporaryDirectory(prefix="ringo-demo-") as folder:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            asyncio.run(_show(Path(folder), source, domain, dm, browser, port))


async def _show(
    folder: Path,
    source: tuple[Path, Scale] | None,
    domain: str,
    dm: bool,
    browser: bool,
    port: int | None,
) -> None:
    from bot.demo.page import scene
    from engine.files.panel import read_panel
    from engine.service.ringo import Ringo

    if sys.stdout.isatty():
        print("Setting up the atlas and the community…", flush=True)
    async with await Ringo.open(folder) as ringo:
        rated = ringo.domains[domain]
        if source:
            path, scale = source
            await ringo.panels.load(read_panel(path, scale), scale, rated, path.name)
        async with (
            scene(ringo, rated, simulated=not source) as shown,
            shown.page(dm=dm, port=port) as page,
        ):
            print(f"The demo is at {page.url}\nPress Ctrl+C to stop it.", flush=True)
            if browser:
                webbrowser.open(page.url)
            await page.wait_closed()
