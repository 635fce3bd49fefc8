"""Small servers, sampled from each set."""

from collections.abc import Iterator

import numpy as np

from bench.datasets import Data
from bench.measure import table
from bench.peers import PREDICTORS
from bench.shapes import servers
from engine.evaluation.metrics import rmse
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, forecast
from engine.taste import Floats

SIZES = (10, 30, 100)


def run(data: Data) -> Iterator[str]:
    rows = (_row(name, split, size) for name, split in data.splits() for size in SIZES)
    yield table("Small servers", ["Set", "Members", *PREDICTORS, "Ringo", "Lead"], rows)


def _row(name: str, split: Split, size: int) -> list[object]:
    by_server = [_errors(server) for server in servers(split, size) if len(server.test.scores)]
    rmses = [rmse(row) for row in np.hstack(by_server)]
    best = int(np.argmin(rmses[:-1]))
    leads = [rmse(errors[best]) - rmse(errors[-1]) for errors in by_server]
    doubt = np.std(leads, ddof=1) / np.sqrt(len(leads))
    return [name, size, *(f"{one:.4f}" for one in rmses), f"{np.mean(leads):.4f} ± {doubt:.4f}"]


def _errors(server: Split) -> Floats:
    """A row for each peer, and then Ringo's."""
    theirs = (fit_peer(server)() for fit_peer in PREDICTORS.values())
    return np.array([*theirs, forecast(fit(server), server.test).scores]) - server.test.scores
