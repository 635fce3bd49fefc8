"""An algorithm's answers as CSV files."""

import csv
from collections.abc import Iterable, Sequence
from math import isnan
from pathlib import Path

from engine.evaluation.sources import Source
from engine.evaluation.trials import Trial
from engine.files.table import number


def write_predictions(path: Path, source: Source, trial: Trial) -> None:
    """One row for each test row, in order; the figures are empty where there is no answer."""
    test, said = source.split.test, trial.forecasts
    rows = (
        (
            _as_text(source.member_label(member)),
            _as_text(source.item_label(item)),
            *("" if isnan(figure) else f"{figure:.4f}" for figure in figures),
        )
        for member, item, *figures in zip(
            test.members, test.items, said.scores, said.lows, said.highs, strict=True
        )
    )
    _write(path, ("user", "item", "prediction", "low", "high"), rows)


def write_suggestions(path: Path, source: Source, trial: Trial) -> None:
    """Each member's eight, of whichever kind of item the training ratings are mostly about."""
    split = source.split
    mostly_albums = (split.parents[split.train.items] > 0).mean() > 0.5
    outcome = trial.outcomes["albums"] if mostly_albums else next(iter(trial.outcomes.values()))
    rows = (
        (_as_text(source.member_label(member)), str(rank), _as_text(source.item_label(item)))
        for member, items in outcome.picks.items()
        for rank, item in enumerate(items, 1)
    )
    _write(path, ("user", "rank", "item"), rows)


def _as_text(label: str) -> str:
    """An apostrophe stops a spreadsheet from running a name as a formula."""
    return "'" + label if label.startswith(tuple("=+-@")) and number(label) is None else label


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
