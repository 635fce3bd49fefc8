"""`ringo import` and `ringo export`: a member's files, handled by the operator."""

import asyncio
import sys
from codecs import BOM_UTF8
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.commands.load import say_list
from bot.settings import read_settings
from engine.collector import collector_paused
from engine.errors import RingoError
from engine.scale import Scale

if TYPE_CHECKING:
    from engine.files.entries import Layout, Unclear
    from engine.service.transfer.plans import Plan

Account = Annotated[
    int, typer.Option("--member", metavar="ID", min=1, max=2**63 - 1, help="A Discord user id.")
]


@collector_paused()
def import_ratings(
    file: Annotated[Path, typer.Argument(help="An export from another site, or a spreadsheet.")],
    member: Account,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LO HI", help="A spreadsheet's lowest and highest possible score."),
    ] = None,
    domain: Annotated[
        str | None, typer.Option(metavar="D", help="What a spreadsheet rates, if it does not say.")
    ] = None,
    column: Annotated[
        str, typer.Option(metavar="HEADING", help="In a club's sheet, the member's column.")
    ] = "",
    person: Annotated[
        str, typer.Option(metavar="NAME", help="In a club's sheet, the name on the member's rows.")
    ] = "",
    order: Annotated[
        str,
        typer.Option(
            metavar="O", help="For cells like “A - B”: artist-album, album-artist or whole."
        ),
    ] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the file's scores replace those given in Ringo.")
    ] = False,
) -> None:
    """Import a member's ratings, as /import does, with no question asked."""
    from engine.files.entries import Layout

    stated, layout = Scale(*scale) if scale else None, Layout(column, person, order)
    _report(asyncio.run(_import(file, member, stated, domain, layout, replace)))


@collector_paused()
def export(
    member: Account,
    json: Annotated[
        bool, typer.Option("--json", help="Print everything stored about them, as JSON.")
    ] = False,
) -> None:
    """Print a member's ratings, reviews and marks as CSV."""
    sys.stdout.buffer.write(asyncio.run(_export(member, json)))


async def _import(
    file: Path,
    account: int,
    scale: Scale | None,
    domain: str | None,
    layout: "Layout",
    replace: bool,
) -> "Plan":
    from engine.domains import DEFAULT_DOMAIN
    from engine.files.entries import Unclear
    from engine.files.limits import MEMBER
    from engine.files.unpack import read_file
    from engine.service.ringo import Ringo
    from engine.service.transfer.batches import Terms

    data = read_file(file, MEMBER)
    async with await Ringo.open(read_settings().data) as ringo:
        named = ringo.domains[domain] if domain else None
        terms = Terms(
            ringo.domains[DEFAULT_DOMAIN], named, scale, inf if replace else 0, layout=layout
        )
        try:
            batch = await ringo.imports.read(data, file.name, terms)
        except Unclear as unclear:
            raise RingoError(f"{str(unclear)[:-1]}: give {_option(unclear)}.") from unclear
        if batch.problems and not batch.size:
            first = batch.problems[0]
            raise RingoError(f"No row can be imported; row {first.row}: {first.reason}")
        return await ringo.imports.apply(await ringo.members.viewer(account), batch)


def _option(unclear: "Unclear") -> str:
    """The option that answers what /import would ask."""
    from engine.files.entries import LayoutUnclear
    from engine.service.transfer.batches import DomainUnclear

    if isinstance(unclear, LayoutUnclear):
        return f"--{unclear.part} with one of {', '.join(f'“{one}”' for one in unclear.choices)}"
    if isinstance(unclear, DomainUnclear):
        return f"--domain with one of {', '.join(one.name for one in unclear.choices)}"
    return "it with --scale LO HI"


def _report(plan: "Plan") -> None:
    source = plan.batch.source
    typer.echo(f"Imported from {source}." if plan.upload else f"Nothing new from {source}.")
    for name, count in plan.counts.items():
        typer.echo(f"{name}: {count}.")
    for line in plan.notes():
        typer.echo(line)
    if plan.batch.columns:
        typer.echo(f"Columns: {'; '.join(plan.batch.columns)}.")
    if plan.batch.encoding:
        typer.echo(plan.batch.encoding)
    if plan.ratings.kept:
        typer.echo("With --replace, the file's scores would win over those given in Ringo.")
    if plan.skipped:
        typer.echo(f"Skipped: {plan.why_skipped}.")
    say_list("Rows with a problem", list(map(str, plan.problems)))
    apart = [f"{doubt.written} is not {doubt.entry.title}" for doubt in plan.placement.doubts]
    say_list("Similar names, kept apart", apart)
    say_list(
        "Taken to be the best known of that name", [item.title for item in plan.placement.guesses]
    )


async def _export(account: int, whole: bool) -> bytes:
    from engine.service.ringo import Ringo

    async with await Ringo.open(read_settings().data) as ringo:
        if not ringo.members.known(account):
            raise RingoError(f"Ringo holds nothing about member {account}.")
        viewer = await ringo.members.viewer(account)
        if whole:
            return await ringo.exports.record(viewer) + b"\n"
        # Programs that read a pipe would take the byte-order mark for part of the first heading.
        return (await ringo.exports.sheet(viewer)).removeprefix(BOM_UTF8)
