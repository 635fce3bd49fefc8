"""Small servers, sampled from each set."""

from collections.abc import Iterator

import numpy as np

from bench.datasets import Data
from bench.measure import table, verdict
from bench.peers import PREDICTORS
from bench.shapes import servers
from engine.evaluation.metrics import mean, rmse
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, forecast

SIZES = (10, 30, 100)


def run(data: Data) -> Iterator[str]:
    rows = (_row(name, split, size) for name, split in data.splits() for size in SIZES)
    yield table(
        "Small servers", ["Set", "Members", *PREDICTORS, "Ringo", "Answered", "Target"], rows
    )


def _row(name: str, split: Split, size: int) -> list[object]:
    errors = np.hstack(
        [
            np.array(
                [
                    *(fit_peer(server)() for fit_peer in PREDICTORS.values()),
                    forecast(fit(server), server.test).scores,
                ]
            )
            - server.test.scores
            for server in servers(split, size)
        ]
    )
    rmses, answered = [rmse(row) for row in errors], mean(np.isfinite(errors[-1]))
    met = answered == 1 and rmses[-1] <= min(rmses[:-1])
    return [name, size, *(f"{figure:.4f}" for figure in rmses), f"{answered:.0%}", verdict(met)]
