"""`ringo evaluate`. The engine is imported late, so that `ringo --help` stays quick."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from functools import partial
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import RingoError
from engine.scale import Scale

if TYPE_CHECKING:
    from rich.progress import Progress
    from rich.table import Table

    from engine.evaluation.sources import Source
    from engine.evaluation.splits import Split
    from engine.evaluation.trials import Outcome, Trial

COLUMNS = {
    "all\nMAE": ".3f",
    "all\nSD": ".3f",
    "extreme\nMAE": ".3f",
    "extreme\nSD": ".3f",
    "answered": ".1%",
    "RMSE": ".4f",
    "r": ".3f",
    "in 80%\nrange": ".1%",
    "top\neight": ".1%",
}
KEY = (
    "MAE is the mean absolute error and SD the errors' deviation; extreme scores lie within a "
    "sixth of either end of the scale. r is the correlation of predicted with actual scores. Top "
    "eight is the share of suggestions that are held-out favourites."
)


def evaluate(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="Ratings as user,item,rating or user,artist,album,rating. "
            "Without a file, the installation's own are judged."
        ),
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Ratings to predict; otherwise a fifth of each member's."
        ),
    ] = None,
    scale: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LO HI", help="The file's scale; otherwise the range of its scores."),
    ] = None,
    algorithm: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Judge this one; otherwise all are compared."),
    ] = None,
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Write user,item,prediction,low,high for each test row."),
    ] = None,
    suggestions: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write user,rank,item, eight rows a member.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Draw errors, calibration and the effect of size."),
    ] = None,
    domain: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The installation's domain to judge; otherwise music."),
    ] = None,
) -> None:
    """Judge predictions against held-out ratings. Files hold the first algorithm's answers."""
    from engine.evaluation.listings import write_predictions, write_suggestions
    from engine.evaluation.trials import run_trial

    algorithms = _algorithms(algorithm)
    _check_outputs([path for path in (predictions, suggestions) if path], [file, test])
    source = _source(file, test, Scale(*scale) if scale else None, domain)
    if report:
        with _writing(report):
            report.mkdir(parents=True, exist_ok=True)
    split = source.split
    trials: dict[str, Trial] = {}
    with _progress_bar() as bar:
        task = bar.add_task("", total=len(algorithms))
        for name in algorithms:
            bar.update(task, description=f"Judging {name}")
            listed = suggestions is not None and not trials
            trials[name] = run_trial(
                split, name, list_everyone=listed, advance=partial(bar.advance, task)
            )
    _show(source, trials)
    for path, write in ((predictions, write_predictions), (suggestions, write_suggestions)):
        if path:
            with _writing(path):
                write(path, source, trials[algorithms[0]])
            typer.echo(f"Wrote {path}, from {algorithms[0]}.")
    if report:
        _draw(report, split, trials)


def _algorithms(asked: str | None) -> Sequence[str]:
    from engine.taste import ALGORITHMS

    if asked is None:
        return ALGORITHMS
    if asked.lower() not in ALGORITHMS:
        raise RingoError(f"There is no algorithm “{asked}”; choose from {', '.join(ALGORITHMS)}.")
    return [asked.lower()]


def _check_outputs(outputs: Sequence[Path], inputs: Sequence[Path | None]) -> None:
    """Before the work is done, and before anybody's ratings are written over."""
    taken = {path.resolve() for path in inputs if path}
    for path in outputs:
        if path.resolve() in taken:
            raise RingoError(f"{path} is named twice and would be overwritten: pick another name.")
        if path.is_dir() or not path.parent.is_dir():
            raise RingoError(f"Cannot write {path}: name a file in a folder that exists.")
        taken.add(path.resolve())


def _source(
    file: Path | None, test: Path | None, scale: Scale | None, domain: str | None
) -> "Source":
    from bot.settings import read_settings
    from engine.domains import DEFAULT_DOMAIN
    from engine.evaluation.sources import from_files, from_installation

    if file and domain:
        raise RingoError("--domain chooses among the installation's ratings, so it takes no file.")
    if file:
        return from_files(file, test, scale)
    if test or scale:
        raise RingoError("--test and --scale describe files: name a file of ratings to learn from.")
    return asyncio.run(from_installation(read_settings().data, domain or DEFAULT_DOMAIN))


def _show(source: "Source", trials: Mapping[str, "Trial"]) -> None:
    from rich.console import Console

    split, console = source.split, Console(markup=False, highlight=False)
    console.print(
        f"{len(split.members):,} members, {len(split.train.scores):,} ratings to learn from and "
        f"{len(split.test.scores):,} held out, on a scale of {split.scale}.",
        *source.notes,
        sep="\n",
        soft_wrap=True,
    )
    for kind, first in next(iter(trials.values())).outcomes.items():
        console.print(f"\n{kind.capitalize()}: {len(first.truth.scores):,} held-out ratings")
        if len(first.truth.scores):
            outcomes = {name: trial.outcomes[kind] for name, trial in trials.items()}
            console.print(_table(split, outcomes), crop=False)
    console.print(f"\n{KEY}")


def _table(split: "Split", outcomes: Mapping[str, "Outcome"]) -> "Table":
    from rich import box
    from rich.table import Table

    from engine.evaluation.metrics import accuracy, list_shares

    # A fixed width, so that a narrow terminal never cuts a figure short.
    table = Table("algorithm", box=box.SIMPLE_HEAD, show_edge=False, padding=0, width=86)
    for heading in COLUMNS:
        table.add_column(heading, justify="right")
    for name, outcome in outcomes.items():
        figures = astuple(accuracy(split.scale, outcome.truth.scores, outcome.forecasts))
        favourites, _ = list_shares(split, outcome.truth, outcome.picks)
        cells = zip((*figures, favourites), COLUMNS.values(), strict=True)
        table.add_row(name, *("-" if isnan(cell) else format(cell, form) for cell, form in cells))
    return table


def _draw(folder: Path, split: "Split", trials: Mapping[str, "Trial"]) -> None:
    from engine.evaluation.growth import growth_of
    from engine.evaluation.plots import draw_report

    with _progress_bar() as bar:
        names = bar.track(trials, description="Trying smaller communities")
        growths = {name: growth_of(split, name) for name in names}
    with _writing(folder):
        draw_report(folder, split, trials, growths)
    typer.echo(f"Drew the report in {folder}.")


def _progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RingoError(f"Cannot write {path}: {error.strerror}.") from error
