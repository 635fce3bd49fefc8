"""Small servers, sampled from each set."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bench.datasets import Data
from bench.measure import table, verdict
from bench.peers import PREDICTORS
from engine.evaluation.metrics import mean, rmse
from engine.evaluation.splits import Split, pick, shuffled_places
from engine.evaluation.trials import fit, forecast

SIZES = (10, 30, 100)
MEMBERS_IN_ALL = 300
FEWEST, MOST = 20, 40


def run(data: Data) -> Iterator[str]:
    rows = (_row(name, split, size) for name, split in data.splits() for size in SIZES)
    yield table(
        "Small servers", ["Set", "Members", *PREDICTORS, "Ringo", "Answered", "Target"], rows
    )


def servers(split: Split, size: int) -> Iterator[Split]:
    """Each member keeps 20 to 40 training ratings, and is judged on at most 40 test ratings."""
    random = np.random.default_rng(size)
    counts = np.bincount(split.train.members)
    for seed in range(MEMBERS_IN_ALL // size):
        members = random.choice(np.flatnonzero(counts >= FEWEST), size, replace=False)
        server, kept = split.among(members, members), random.integers(FEWEST, MOST + 1, len(counts))
        train, test = server.train, server.test
        yield replace(
            server,
            train=pick(train, shuffled_places(train, seed) < kept[train.members]),
            test=pick(test, shuffled_places(test, seed) < MOST),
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
