"""The longest call while one member imports 250,000 ratings and is then forgotten."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bench import shapes
from bench.datasets import Data, synthetic
from bench.measure import import_live, table, timed
from engine.evaluation.trials import fit, top_eight
from engine.taste import Ratings, Wanted

ROWS = 250_000


def run(_: Data) -> Iterator[str]:
    yield table(
        "An import of 250,000 ratings",
        [
            "Ratings there already",
            "Whole import",
            "Longest slice",
            "Another's top eight: before",
            "median during",
            "longest",
            "after a refit",
            "The importer's",
            "Forgetting",
            "Refit: before",
            "after",
        ],
        (_row(*shape) for shape in ((2000, 60, 600), (1_000_000, 10_000, 10_000))),
    )


def _row(ratings: int, members: int, items: int) -> list[str]:
    split, random = synthetic(ratings, members, items), np.random.default_rng(0)
    junk = Ratings(
        np.full(ROWS, shapes.STRANGER),
        random.permutation(ROWS) + 1,
        random.integers(1, 8, ROWS) * 1.0,
    )
    community, first_fit = timed(partial(fit, split))
    asked = random.choice(split.members, 125).tolist()

    def answer(member: int) -> float:
        return timed(partial(top_eight, community, member, Wanted()))[1]

    before = np.median([answer(member) for member in asked])
    steps = zip(import_live(community, junk), asked, strict=True)
    slices, during = np.array([(took, answer(member)) for took, member in steps]).T
    own = answer(shapes.STRANGER)
    _, forgetting = timed(partial(community.forget, shapes.STRANGER))
    longest = max(during.max(), answer(asked[0]))
    community, refit = timed(partial(fit, shapes.with_imports(split, junk)))
    after = np.median([answer(member) for member in asked])
    quick = (slices.max(), before, np.median(during), longest, after, own, forgetting)
    return [
        f"{ratings:,}",
        f"{slices.sum():.2f} s",
        *(f"{seconds * 1000:.1f} ms" for seconds in quick),
        *(f"{seconds:.2f} s" for seconds in (first_fit, refit)),
    ]
