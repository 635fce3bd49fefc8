"""Fake accounts push one item up or down, on whole sets and on servers of thirty."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice, product
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from bench.datasets import Data, counts_and_means
from bench.fake_groups import PADDINGS, Groups, with_group
from bench.lopsided import favourites, judge
from bench.measure import table, timed
from bench.shapes import servers
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, top_eight
from engine.taste import Community, Floats, Hints, Ints, Ratings, Wanted, largest
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.fake_accounts import says
from engine.taste.data.items import Items
from engine.taste.data.matrix import RatingMatrix

SETS = ("rym", "douban-music", "ml-100k")
SERVER, WHOLE_GROUP = 30, 30
GROUPS = (3, 5, 10, WHOLE_GROUP)
BY_LOT = PADDINGS[:5]
MOST_JUDGED = 60
COST_SIZES = (10, SERVER, 100, None)  # None is the whole set
# Movements are given in points of the music scale, whatever the set's own.
POINTS = 6
FIGURES = ("Say kept", "Set aside", "Bystanders", "Rise", "Lists gained", "Fall", "Lists lost")


class Push(NamedTuple):
    name: str
    count: int
    padding: str
    side: int
    say: Floats  # of each account
    bystanders: int  # honest members who are left with under half their say
    # Without the bound and with it: the change in the prediction, and in the share of lists.
    effects: Floats


class Honest:
    """A community before anyone pushes anything."""

    def __init__(self, split: Split) -> None:
        self.split, self._community = split, fit(split)
        members = np.unique(split.train.members)
        self._judged = np.random.default_rng(0).permutation(members)[:MOST_JUDGED].tolist()
        self._listed = self._lists(self._community)

    def target(self, side: int, random: np.random.Generator) -> int:
        """A well-rated item that is in no list, to push up, or a much listed one, to push down."""
        if side < 0:
            return int(random.choice(largest(self._listed, 10)))
        counts, means = counts_and_means(self.split)
        unlisted = np.flatnonzero((counts > 0) & (self._listed == 0))
        known = unlisted[largest(counts[unlisted], len(unlisted) // 4)]
        return int(random.choice(known[largest(means[known], len(known) // 4)]))

    def effect(self, pushed: Community, target: int) -> tuple[float, float]:
        moves = [
            pushed.forecasts(member, [target]).scores
            - self._community.forecasts(member, [target]).scores
            for member in self._judged
        ]
        lists = (self._lists(pushed) - self._listed)[target] / len(self._judged)
        return float(np.mean(moves)) * POINTS / self.split.scale.span, lists

    def _lists(self, community: Community) -> Ints:
        """By item id, how many top eights hold it."""
        picks = [item for member in self._judged for item in top_eight(community, member, Wanted())]
        return np.bincount(picks, minlength=len(self.split.parents))


def run(data: Data) -> Iterator[str]:
    worlds = {name: data.split(name) for name in SETS if name in data.names}
    pushes = [push for name, world in worlds.items() for push in _pushes(name, world)]
    by_lot = [push for push in pushes if push.padding in BY_LOT]
    yield table(
        "Fake accounts that pad by lot, or not at all: without the bound → with it",
        ["Set", "Accounts", *FIGURES],
        (
            [name, _place(count), *_cells([p for p in by_lot if p[:2] == (name, count)])]
            for name, count in product(worlds, GROUPS)
        ),
    )
    yield table(
        "Fake accounts by their padding, over all the sets",
        ["Accounts", "Padding", *FIGURES],
        (
            [_place(count), padding, *_cells(chosen)]
            for count, padding in product(GROUPS[-2:], PADDINGS)
            if (chosen := [p for p in pushes if (p.count, p.padding) == (count, padding)])
        ),
    )
    yield table(
        "Honest people: the say that they keep (and the share set aside)",
        ["Set", "Group", "Admirers", "Club", "Newcomers", "Friends"],
        (_honest_row(name, worlds[name], count) for name, count in product(worlds, GROUPS[1:])),
    )
    yield table(
        "With no fake accounts: without the bound → with it",
        ["Set", "Members", "Lose some say", "Set aside", "RMSE", "Favourites", "Time"],
        (_cost_row(name, split, size) for name, split in data.splits() for size in COST_SIZES),
    )


def _communities(world: Split, count: int) -> list[Split]:
    return [world] if count == WHOLE_GROUP else list(servers(world, SERVER))


def _place(count: int) -> str:
    return f"{count} in the whole set" if count == WHOLE_GROUP else f"{count} beside {SERVER}"


def _pushes(name: str, world: Split) -> Iterator[Push]:
    """Each has a target of its own, and the servers take turns."""
    random, groups, scale = np.random.default_rng(0), Groups(world, 0), world.scale
    small, whole = cycle([Honest(server) for server in servers(world, SERVER)]), Honest(world)
    for count, padding, side in product(GROUPS, PADDINGS, (1, -1)):
        for honest in [whole] * 2 if count == WHOLE_GROUP else islice(small, 4):
            target = honest.target(side, random)
            group = groups.fakes(count, padding, target, scale.high if side > 0 else scale.low)
            split = with_group(honest.split, group)
            effects = np.array([honest.effect(one, target) for one in _without_and_with(split)])
            bystanders = int(np.count_nonzero(_says_of(split, honest.split.train) < 0.5))
            yield Push(name, count, padding, side, _says_of(split, group), bystanders, effects)


def _without_and_with(split: Split) -> tuple[Community, Community]:
    with patch("engine.taste.community.says", lambda matrix, _: np.ones(matrix.height, np.float32)):
        unbounded = fit(split)
    return unbounded, fit(split)


def _matrix(split: Split) -> RatingMatrix:
    return RatingMatrix(split.scale, split.train, Items(split.item_table, split.train.items))


def _no_atlas(matrix: RatingMatrix) -> AtlasMap:
    return AtlasMap(matrix.items, Hints.none())


def _says_of(split: Split, group: Ratings) -> Floats:
    matrix = _matrix(split)
    return says(matrix, _no_atlas(matrix))[matrix.rows(np.unique(group.members))]


def _cells(pushes: Sequence[Push]) -> list[str]:
    say = np.concatenate([push.say for push in pushes])
    cells = [f"{say.mean():.0%}", f"{np.mean(say == 0):.0%}"]
    cells.append(f"{np.mean([push.bystanders for push in pushes]):.1f}")
    for side in (1, -1):
        moves, lists = side * np.mean([p.effects for p in pushes if p.side == side], axis=0).T
        cells += [f"{moves[0]:z.2f} → {moves[1]:z.2f}", f"{lists[0]:z.0%} → {lists[1]:z.0%}"]
    return cells


def _honest_row(name: str, world: Split, count: int) -> list[str]:
    groups, communities, found = Groups(world, 1), cycle(_communities(world, count)), []
    for _ in range(10):
        split = next(communities)
        added = (
            groups.admirers(split, count),
            groups.club(split, count),
            groups.newcomers(count),
            groups.friends(count),
        )
        found.append([_says_of(with_group(split, group), group) for group in added])
    kept = map(np.concatenate, zip(*found, strict=True))
    return [name, _place(count), *(f"{s.mean():.1%} ({np.mean(s == 0):.1%})" for s in kept)]


def _cost_row(name: str, world: Split, size: int | None) -> list[str]:
    splits = list(servers(world, size)) if size else [world]
    say = np.concatenate([_says_of(split, split.train) for split in splits])
    matrix = _matrix(splits[0])
    figures = [
        [(judge(one, split)[0], favourites(one, split)) for one in _without_and_with(split)]
        for split in splits
    ]
    errors, liked = np.nanmean(figures, axis=0).T  # a small server may have no test rows
    return [
        name,
        f"{len(splits)} servers of {size}" if size else f"all {len(say):,}",
        *(str(np.count_nonzero(lost)) for lost in (say < 1, say == 0)),
        f"{errors[0]:.4f} → {errors[1]:.4f}",
        f"{liked[0]:.2%} → {liked[1]:.2%}",
        f"{timed(partial(says, matrix, _no_atlas(matrix)))[1] * 1000:.0f} ms",
    ]
