"""RMSE, confidence and the time of a full fit, on each whole set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import isnan, nan

import numpy as np

from bench.datasets import Data
from bench.measure import table, timed, verdict
from bench.peers import PREDICTORS
from engine.evaluation.metrics import in_range, mean, rmse
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, forecast
from engine.taste import Forecasts

GOALS = {
    "ml-100k u1": 0.879,
    "ml-100k u1–u5": 0.873,
    "rym": 0.9755,
    "douban-music": 0.7760,
    "ml-latest-small": 0.7953,
    "ml-1m": 0.8292,
}
# Beyond this it alone would take longer than all the rest of the run.
MOST_FOR_SVDPP = 500_000


@dataclass(frozen=True)
class Contest:
    split: Split
    forecasts: Forecasts
    rmses: dict[str, float]
    seconds: dict[str, float]


def run(data: Data) -> Iterator[str]:
    contests = {name: _contest(split) for name, split in data.splits()}
    rows = []
    for name, contest in contests.items():
        if name == "ml-100k":
            folds = [contest, *(_contest(data.split(name, fold)) for fold in range(2, 6))]
            rows += [_rmse_row(f"{name} u1", folds[:1]), _rmse_row(f"{name} u1–u5", folds)]
        else:
            rows.append(_rmse_row(name, [contest]))
    yield table("RMSE", ["Set", *PREDICTORS, "Ringo", "At most", "Target"], rows)
    yield table(
        "Confidence",
        ["Set", "In 80% range", "MAE, low (share)", "fair", "high", "High ÷ low", "Target"],
        (_confidence_row(name, contest) for name, contest in contests.items()),
    )
    yield table(
        "Full fit",
        ["Set", "myFM", "Ringo", "Ratio", "Target"],
        (_fit_row(name, contest) for name, contest in contests.items()),
    )


def _contest(split: Split) -> Contest:
    community, took = timed(partial(fit, split))
    forecasts = forecast(community, split.test)
    rmses, seconds = dict.fromkeys(PREDICTORS, nan), {"Ringo": took}
    for name, fit_peer in PREDICTORS.items():
        if name != "Surprise SVD++" or len(split.train.scores) <= MOST_FOR_SVDPP:
            predict, seconds[name] = timed(partial(fit_peer, split))
            rmses[name] = rmse(predict() - split.test.scores)
    rmses["Ringo"] = rmse(forecasts.scores - split.test.scores)
    return Contest(split, forecasts, rmses, seconds)


def _rmse_row(name: str, folds: list[Contest]) -> list[str]:
    means = np.mean([list(fold.rmses.values()) for fold in folds], axis=0)
    met = means[-1] <= GOALS[name] and means[-1] < np.nanmin(means[:-1])
    cells = ("not run" if isnan(figure) else f"{figure:.4f}" for figure in (*means, GOALS[name]))
    return [name, *cells, verdict(met)]


def _confidence_row(name: str, contest: Contest) -> list[str]:
    truth, said = contest.split.test.scores, contest.forecasts
    held = mean(in_range(truth, said))
    levels = [said.confidences == level for level in range(3)]
    errors = [mean(abs(said.scores - truth)[level]) for level in levels]
    cells = (
        f"{error:.3f} ({mean(level):.0%})" for error, level in zip(errors, levels, strict=True)
    )
    ratio = errors[-1] / errors[0]
    return [
        name,
        f"{held:.1%}",
        *cells,
        f"{ratio:.2f}",
        verdict(0.77 <= held <= 0.83 and ratio <= 0.7),
    ]


def _fit_row(name: str, contest: Contest) -> list[str]:
    theirs, ours = contest.seconds["myFM"], contest.seconds["Ringo"]
    return [
        name,
        f"{theirs:.1f} s",
        f"{ours:.2f} s",
        f"{theirs / ours:.1f}×",
        verdict(theirs >= 10 * ours),
    ]
