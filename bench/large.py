"""Ten million synthetic ratings."""

import resource
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np

from bench.datasets import Data, synthetic
from bench.measure import new_ratings, rate_and_suggest, table, timed
from engine.evaluation.trials import fit

ASKED = 500


def run(_: Data) -> Iterator[str]:
    split = synthetic(10_000_000, members=100_000, items=30_000)
    community, refit = timed(partial(fit, split))
    news = new_ratings(split, ASKED)
    seconds = [timed(partial(rate_and_suggest, community, *new))[1] for new in news]
    slow = np.percentile(seconds, 99) * 1000
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    yield table(
        "Ten million ratings",
        ["100,000 members, 30,000 items", "Ringo"],
        [
            ["Top eight after a new rating, p99", f"{slow:.1f} ms"],
            ["Refit", f"{refit:.1f} s"],
            ["Peak memory, with the input", f"{peak:.2f} GB"],
        ],
    )
