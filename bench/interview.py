"""Twenty adaptive questions against the thesis's list.

Newcomers are left out of the fit. Each knows just the items of their training ratings, so a
question may be spent on "don't know", and is then judged on their test ratings. A screenful of
names to tick counts as one of Ringo's twenty, and comes when the bot would show one.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bench.datasets import Data
from bench.measure import table
from engine.evaluation.metrics import rmse
from engine.evaluation.splits import Split, by_member, pick
from engine.evaluation.trials import fit, forecast
from engine.service.recommend.interview import SCREENFUL, is_screenful_due
from engine.taste import Community, Ints, Wanted

MOST_NEWCOMERS = 200

# Puts questions to a member, who knows these scores by item.
Interviewer = Callable[[Community, int, dict[int, float]], None]


def run(data: Data) -> Iterator[str]:
    yield table(
        "Interview",
        [
            "Set",
            "No questions",
            "20 most rated",
            "100 of the thesis's list",
            "Ringo's 20",
        ],
        (_row(name, split) for name, split in data.splits()),
    )


def _row(name: str, split: Split) -> list[str]:
    members = np.random.default_rng(0).permutation(np.unique(split.test.members))
    newcomers = members[: min(MOST_NEWCOMERS, len(split.members) // 4)]
    settled = split.among(np.setdiff1d(split.members, newcomers), newcomers).closed()
    counts = np.bincount(settled.train.items)
    ranked = (-counts).argsort(kind="stable")[: np.count_nonzero(counts)]
    interviewers: list[Interviewer] = [
        partial(_fixed_list, ranked, 0, 0),
        partial(_fixed_list, ranked, 20, 0),
        partial(_fixed_list, ranked, 50, 50),
        partial(_adaptive, Wanted(settled.candidates)),
    ]
    community, own = fit(settled), split.among(newcomers, newcomers)
    rmses = [_rmse_after(interviewer, community, own) for interviewer in interviewers]
    return [name, *(f"{figure:.4f}" for figure in rmses)]


def _rmse_after(interview: Interviewer, community: Community, newcomers: Split) -> float:
    errors = []
    for member, rows in by_member(newcomers.test):
        own, held = (
            pick(newcomers.train, newcomers.train.members == member),
            pick(newcomers.test, rows),
        )
        interview(
            community, member, dict(zip(own.items.tolist(), own.scores.tolist(), strict=True))
        )
        errors.append(forecast(community, held).scores - held.scores)
        community.forget(member)
    return rmse(np.concatenate(errors))


def _fixed_list(
    ranked: Ints,
    popular: int,
    by_lot: int,
    community: Community,
    member: int,
    known: dict[int, float],
) -> None:
    drawn = np.random.default_rng(member).choice(ranked[popular:], by_lot, replace=False)
    for item in np.append(ranked[:popular], drawn).tolist():
        if item in known:
            community.rate(member, item, known[item])


def _adaptive(wanted: Wanted, community: Community, member: int, known: dict[int, float]) -> None:
    unknown: list[int] = []
    ticked: list[int] = []
    rated = 0
    for _ in range(20):
        wanted = replace(wanted, known=ticked)
        if is_screenful_due(len(ticked), rated + len(ticked) + len(unknown)):
            for item in community.screenful(member, wanted, unknown, SCREENFUL):
                (ticked if item in known else unknown).append(item)
            continue
        (item,) = community.questions(member, wanted, unknown, (), 1)
        if item in known:
            community.rate(member, item, known[item])
            rated += 1
            ticked = [other for other in ticked if other != item]
        else:
            unknown.append(item)
