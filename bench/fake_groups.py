"""Invented groups to add to a community: fake accounts, and honest people who resemble them."""

from dataclasses import replace

import numpy as np

from bench.datasets import counts_and_means
from engine.evaluation.metrics import rmse
from engine.evaluation.splits import Split, joined, latest, pick
from engine.taste import Floats, Ints, Ratings, largest

PADDINGS = ("none", "little", "random", "average", "bandwagon", "shared", "popular")
SIZES = (20, 50, 150)
LITTLE, BANDWAGON, PICKS, FIRST_RATINGS, NICHE = 3, 10, 10, 10, 30


class Groups:
    """They choose from all the items of a data set, and know those items' mean scores."""

    def __init__(self, world: Split, seed: int) -> None:
        self._world, self._scale = world, world.scale
        self._random = np.random.default_rng(seed)
        self._counts, self._means = counts_and_means(world)
        self._spread = rmse(world.train.scores - self._means[world.train.items])
        self._first_id = int(world.members.max()) + 1

    def fakes(self, count: int, padding: str, target: int, score: float) -> Ratings:
        """Accounts that all give the target one score, and rate other items to pass for people."""
        random, counts, scores = self._random, self._counts, self._world.train.scores
        hits = np.setdiff1d(largest(counts, BANDWAGON * (padding == "bandwagon")), target)
        pool = np.setdiff1d(np.flatnonzero(counts), [*hits, target])
        size = {"none": 0, "little": LITTLE}.get(padding, random.choice(SIZES))
        chances = counts[pool] / counts[pool].sum() if padding == "popular" else None
        shared, accounts = random.choice(pool, size, replace=False), []
        for member in self._new_ids(count):
            items = shared if padding == "shared" else random.choice(pool, size, False, chances)
            if padding in ("random", "bandwagon"):
                given = random.normal(scores.mean(), scores.std(), size)
            else:
                given = random.normal(self._means[items], self._spread)
            given = np.r_[given, [self._scale.high] * len(hits), score]
            accounts.append(self._profile(member, np.r_[items, hits, target], given))
        return joined(*accounts)

    def admirers(self, community: Split, count: int) -> Ratings:
        """Members who all give the top score to one item, drawn by lot."""
        members = self._random.choice(np.unique(community.train.members), count, replace=False)
        item = self._random.choice(np.flatnonzero(self._counts))
        return Ratings(members, np.full(count, item), np.full(count, self._scale.high))

    def club(self, community: Split, count: int) -> Ratings:
        """Members who all rate the same picks, and all adore one of them."""
        random = self._random
        picks = random.choice(np.flatnonzero(self._counts), PICKS, replace=False)
        means = np.append(self._means[picks[:-1]], np.inf)
        return joined(
            *(
                self._profile(member, picks, random.normal(means, self._spread))
                for member in random.choice(np.unique(community.train.members), count, False)
            )
        )

    def newcomers(self, count: int) -> Ratings:
        """Copies of real members, with only their ratings of the best-known items."""
        train, profiles = self._world.train, []
        people = np.flatnonzero(np.bincount(train.members) >= FIRST_RATINGS)
        for member, real in zip(
            self._new_ids(count), self._random.choice(people, count, False), strict=True
        ):
            own = pick(train, train.members == real)
            own = pick(own, largest(self._counts[own.items], FIRST_RATINGS))
            profiles.append(self._profile(member, own.items, own.scores))
        return joined(*profiles)

    def friends(self, count: int) -> Ratings:
        """New members who each rate two thirds of the same obscure items, mostly well."""
        random, profiles = self._random, []
        items = random.choice(np.flatnonzero(self._counts), 10 * NICHE, replace=False)
        niche = items[largest(-self._counts[items], NICHE)]
        means = random.normal(self._scale.favourite, self._spread, NICHE)
        for member in self._new_ids(count):
            known = random.choice(NICHE, NICHE * 2 // 3, replace=False)
            scores = random.normal(means[known], self._spread)
            profiles.append(self._profile(member, niche[known], scores))
        return joined(*profiles)

    def _new_ids(self, count: int) -> range:
        return range(self._first_id, self._first_id + count)

    def _profile(self, member: int, items: Ints, scores: Floats) -> Ratings:
        scores = scores.round().clip(self._scale.low, self._scale.high)
        return Ratings(np.full(len(items), member), items, scores)


def with_group(community: Split, group: Ratings) -> Split:
    return replace(community, train=latest(joined(community.train, group)))
