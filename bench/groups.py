"""Picks for a group, against popularity and plain means.

A pick can be judged only if everyone in the group has scored it. So some items that a whole
group has rated are held out, and each method chooses among those.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from bench.datasets import Data, counts_and_means, synthetic
from bench.measure import table, timed
from engine.evaluation.splits import Split, by_member, cells, joined, pick
from engine.evaluation.trials import PICKS, fit
from engine.taste import Floats, Ints, Ratings, Wanted, largest

GROUP = 4
FEWEST_SHARED, MOST_SHARED = 10, 24
CHOSEN = 3
ROUNDS = 4
METHODS = ("Most rated", "Highest mean score", "Mean of predictions", "Ringo")


def run(data: Data) -> Iterator[str]:
    rows = (row for name, split in data.splits() for row in _rows(name, split))
    yield table(
        "Picks for four: mean score / lowest score / someone dislikes it",
        ["Set", "Groups", *METHODS],
        rows,
    )
    community = fit(synthetic(1_000_000, members=10_000, items=10_000))
    random = np.random.default_rng(0)
    groups = [(random.choice(10_000, 25, replace=False) + 1).tolist() for _ in range(100)]
    seconds = [timed(partial(community.together, group, Wanted(), PICKS))[1] for group in groups]
    median, slow = np.percentile(seconds, [50, 99]) * 1000
    yield table(
        "Picks for 25 at a million synthetic ratings",
        ["Median", "p99"],
        [[f"{median:.1f} ms", f"{slow:.1f} ms"]],
    )


def _rows(name: str, split: Split) -> Iterator[list[object]]:
    ratings, given = joined(split.train, split.test), defaultdict(list)
    for seed in range(ROUNDS):
        for method, scores in _round(split, ratings, seed):
            given[method].append(scores)
    if given:
        summaries = [_summary(split, np.vstack(given[method])) for method in METHODS]
        yield [name, len(given["Ringo"]), *summaries]


def _summary(split: Split, scores: Floats) -> str:
    lowest = scores.min(axis=1)
    return (
        f"{scores.mean():.2f} / {lowest.mean():.2f} / {(lowest < split.scale.midpoint).mean():.1%}"
    )


def _round(split: Split, ratings: Ratings, seed: int) -> Iterator[tuple[str, Floats]]:
    """For each group and method, the members' real scores of the picks: picks by members."""
    groups = list(_groups(ratings, seed))
    if not groups:
        return
    hidden = np.concatenate([_cells_of(members, items).ravel() for members, items in groups])
    held = np.isin(cells(ratings), hidden)
    rest = replace(split, train=pick(ratings, ~held))
    truth = dict(zip(cells(ratings)[held].tolist(), ratings.scores[held].tolist(), strict=True))
    community, (counts, means) = fit(rest), counts_and_means(rest)
    for members, items in groups:
        predicted = [community.forecasts(member, items).scores for member in members.tolist()]
        merits = counts[items], means[items], np.mean(predicted, axis=0)
        ours = community.together(
            members.tolist(), Wanted(np.isin(range(len(counts)), items)), CHOSEN
        )
        choices = [items[largest(merit, CHOSEN)] for merit in merits]
        choices.append(np.array([choice.item for choice in ours]))
        for method, chosen in zip(METHODS, choices, strict=True):
            yield method, np.vectorize(truth.get)(_cells_of(members, chosen))


def _groups(ratings: Ratings, seed: int) -> Iterator[tuple[Ints, Ints]]:
    """Groups with no member in common, drawn from the most active, each with items they share."""
    random = np.random.default_rng(seed)
    rated = {member: ratings.items[rows] for member, rows in by_member(ratings)}
    active = sorted(rated, key=lambda member: -len(rated[member]))[:400]
    for members in random.permutation(active[: len(active) // GROUP * GROUP]).reshape(-1, GROUP):
        shared = reduce(np.intersect1d, (rated[member] for member in members))
        if len(shared) >= FEWEST_SHARED:
            yield members, random.permutation(shared)[:MOST_SHARED]


def _cells_of(members: Ints, items: Ints) -> Ints:
    member_grid, item_grid = np.meshgrid(members, items)
    return cells(Ratings(member_grid, item_grid, np.zeros(0)))
