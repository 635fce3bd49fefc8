"""RMSE, confidence and the time of a full fit, on each whole set."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench.datasets import Data
from bench.measure import reseeded, spread, table, timed
from bench.peers import PREDICTORS
from engine.evaluation.metrics import in_range, mean, rmse
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, forecast
from engine.taste import Forecasts

SEEDS = range(5)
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
    columns = {name: [contest] for name, contest in contests.items()}
    if "ml-100k" in contests:
        folds = [_contest(data.split("ml-100k", fold)) for fold in range(2, 6)]
        columns["ml-100k, all five folds"] = [contests["ml-100k"], *folds]
    yield table(
        "RMSE, and the time of the fit",
        ["", *columns],
        (
            [who, *(_cell(who, folds) for folds in columns.values())]
            for who in (*PREDICTORS, "Ringo")
        ),
    )
    yield table(
        f"Ringo's RMSE over {len(SEEDS)} random starts",
        list(contests),
        [[spread(_restarted(contest.split), ".4f") for contest in contests.values()]],
    )
    yield table(
        "Confidence",
        ["Set", "In 80% range", "MAE, low (share)", "fair", "high", "High ÷ low"],
        (_confidence_row(name, contest) for name, contest in contests.items()),
    )


def _contest(split: Split) -> Contest:
    community, took = timed(partial(fit, split))
    forecasts = forecast(community, split.test)
    rmses, seconds = {"Ringo": rmse(forecasts.scores - split.test.scores)}, {"Ringo": took}
    for name, fit_peer in PREDICTORS.items():
        if name != "Surprise SVD++" or len(split.train.scores) <= MOST_FOR_SVDPP:
            predict, seconds[name] = timed(partial(fit_peer, split))
            rmses[name] = rmse(predict() - split.test.scores)
    return Contest(split, forecasts, rmses, seconds)


def _cell(who: str, folds: list[Contest]) -> str:
    if who not in folds[0].rmses:
        return "not run"
    error, seconds = np.mean([(fold.rmses[who], fold.seconds[who]) for fold in folds], axis=0)
    return f"{error:.4f} in {seconds:.{2 if seconds < 10 else 0}f} s"


def _restarted(split: Split) -> list[float]:
    splits = (reseeded(split, seed) for seed in SEEDS)
    return [rmse(forecast(fit(one), one.test).scores - one.test.scores) for one in splits]


def _confidence_row(name: str, contest: Contest) -> list[str]:
    truth, said = contest.split.test.scores, contest.forecasts
    held = mean(in_range(truth, said))
    levels = [said.confidences == level for level in range(3)]
    errors = [mean(abs(said.scores - truth)[level]) for level in levels]
    cells = (
        f"{error:.3f} ({mean(level):.0%})" for error, level in zip(errors, levels, strict=True)
    )
    return [name, f"{held:.1%}", *cells, f"{errors[-1] / errors[0]:.2f}"]
