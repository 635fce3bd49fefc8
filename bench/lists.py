"""The top eight and the time of a fit, beside implicit's ALS."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bench.datasets import Data
from bench.measure import reseeded, spread, table, timed
from bench.peers import Setting, fit_implicit
from engine.evaluation.metrics import list_shares
from engine.evaluation.splits import Split, hold_out, pick
from engine.evaluation.trials import Picks, fit, judged_members, top_eight
from engine.taste import Ints, Wanted

SHAPES = ((32, 20, 2), (32, 50, 10), (64, 50, 5), (64, 100, 20))
SEEDS = range(3)

Fit = Callable[[Split], Callable[[Ints], Picks]]


def run(data: Data) -> Iterator[str]:
    yield table(
        "Top eight",
        ["Set", "Recommender", "Favourites", "Dislikes", "Fit"],
        (row for name, split in data.splits() for row in _rows(name, split)),
    )


def _rows(name: str, split: Split) -> Iterator[list[str]]:
    train, held = hold_out(split.train)
    practice = replace(split, train=train, test=held)
    best = max(
        (Setting(*shape, liked) for shape in SHAPES for liked in (False, True)),
        key=lambda setting: _trial(partial(fit_implicit, setting=setting), practice)[0],
    )
    theirs = [_trial(partial(fit_implicit, setting=best, seed=seed), split) for seed in SEEDS]
    taught = "favourites" if best.favourites_only else "all ratings"
    yield [name, f"ALS {best[:3]} on {taught}", *_cells(theirs)]
    yield ["", "Ringo", *_cells([_trial(_fit_ringo, split, seed) for seed in SEEDS])]


def _fit_ringo(split: Split) -> Callable[[Ints], Picks]:
    community, wanted = fit(split), Wanted(split.candidates)
    return lambda members: {one: top_eight(community, one, wanted) for one in members.tolist()}


def _trial(fitter: Fit, split: Split, seed: int | None = None) -> tuple[float, float, float]:
    """The shares of favourites and of dislikes, and the fit's time. A seed renumbers members."""
    judged = np.isin(split.test.members, judged_members(split, split.test))
    split = replace(split, test=pick(split.test, judged))
    if seed is not None:
        split = reseeded(split, seed)
    picks, seconds = timed(partial(fitter, split))
    return *list_shares(split, split.test, picks(np.unique(split.test.members))), seconds


def _cells(trials: list[tuple[float, float, float]]) -> list[str]:
    favourites, dislikes, seconds = zip(*trials, strict=True)
    return [spread(favourites, ".2%"), f"{np.mean(dislikes):.2%}", f"{np.median(seconds):.2f} s"]
