"""Every algorithm on named artists and albums, as `ringo evaluate` judges them."""

from collections.abc import Iterator
from dataclasses import astuple

from bench.datasets import Data
from bench.measure import table
from engine.evaluation.metrics import accuracy, list_shares
from engine.evaluation.trials import run_trial
from engine.taste import ALGORITHMS

HEADER = ["Algorithm", "MAE", "σ", "Extreme MAE", "Extreme σ", "Answered", "RMSE", "r", "In range"]


def run(data: Data) -> Iterator[str]:
    split = data.named_albums()
    trials = {name: run_trial(split, name) for name in ALGORITHMS}
    for kind in ("albums", "artists"):
        rows = []
        for name, trial in trials.items():
            outcome = trial.outcomes[kind]
            figures = astuple(accuracy(split.scale, outcome.truth.scores, outcome.forecasts))
            favourites, _ = list_shares(split, outcome.truth, outcome.picks)
            rows.append([name, *(f"{figure:.3f}" for figure in (*figures, favourites))])
        title = f"{kind.capitalize()} of rym/named.csv ({len(outcome.truth.scores):,} held out)"
        yield table(title, [*HEADER, "Top eight"], rows)
