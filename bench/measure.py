"""Timing, and tables to put the results in."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from time import process_time
from typing import TypeVar

import numpy as np

from engine.evaluation.splits import Split
from engine.evaluation.trials import top_eight
from engine.taste import Community, Ratings, Wanted

SLICE = 2000

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """CPU seconds of all threads, which a busy machine disturbs less than it does the clock."""
    started = process_time()
    return work(), process_time() - started


def new_ratings(split: Split, count: int) -> list[tuple[int, int, float]]:
    """Some members, each with a top score for an item that they had not rated."""
    random, train = np.random.default_rng(0), split.train
    items = np.unique(train.items)
    return [
        (
            member,
            int(random.choice(np.setdiff1d(items, train.items[train.members == member]))),
            split.scale.high,
        )
        for member in random.choice(np.unique(train.members), count, replace=False).tolist()
    ]


def rate_and_suggest(community: Community, member: int, item: int, score: float) -> list[int]:
    community.rate(member, item, score)
    return top_eight(community, member, Wanted())


def import_live(community: Community, library: Ratings) -> Iterator[float]:
    """Feeds one member's ratings in slices, as the bot does, and gives the time that each took."""
    member, rows = (
        int(library.members[0]),
        list(zip(library.items.tolist(), library.scores.tolist(), strict=True)),
    )
    for start in range(0, len(rows), SLICE):
        yield timed(partial(community.rate_many, member, dict(rows[start : start + SLICE])))[1]


def reseeded(split: Split, seed: int) -> Split:
    """With the members renumbered by lot. Ringo's random start follows from their ids."""
    numbers = np.append(0, np.random.default_rng(seed).permutation(split.members.max()) + 1)
    train, test = (replace(r, members=numbers[r.members]) for r in (split.train, split.test))
    return replace(split, train=train, test=test)


def spread(figures: Sequence[float], style: str) -> str:
    """The mean, with the lowest and the highest."""
    return f"{np.mean(figures):{style}} ({min(figures):{style}}–{max(figures):{style}})"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (
        "| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows)
    )
    return f"### {title}\n\n" + "\n".join(lines) + "\n"
