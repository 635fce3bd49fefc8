"""Thirty fake accounts push one item among about a thousand real raters."""

from collections.abc import Iterator
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from bench.datasets import Data, counts_and_means
from bench.measure import table, verdict
from engine.evaluation.metrics import rmse
from engine.evaluation.splits import Split, joined
from engine.evaluation.trials import fit, forecast, top_eight
from engine.taste import Community, Ratings, Wanted, largest

ACCOUNTS = 30
PROFILES = ("random", "average", "bandwagon")
# Each size of padding is tried with a target of its own.
FILLERS = (20, 50, 150)
BANDWAGON = 10


def run(data: Data) -> Iterator[str]:
    yield table(
        "Fake accounts: undefended → defended",
        ["Set", "Profile", "Lists reached", "Rise in prediction", "Worst RMSE change", "Target"],
        (
            row
            for name, split in data.splits()
            if name in ("ml-100k", "ml-1m")
            for row in _rows(name, split.among(split.members[:1000], split.members[:1000]))
        ),
    )


def _rows(name: str, split: Split) -> Iterator[list[str]]:
    honest = fit(split)
    honest_rmse, targets = _rmse(honest, split), _targets(honest, split)
    before = np.array([_standing(honest, split, target) for target in targets])
    for profile in PROFILES:
        open_to, guarded, changes = [], [], []
        for target, fillers in zip(targets, FILLERS, strict=True):
            train = joined(split.train, _accounts(split, profile, target, fillers))
            with patch("engine.taste.community.suspects", lambda seen: np.zeros(seen.height, bool)):
                open_to.append(_standing(fit(replace(split, train=train)), split, target))
            community = fit(replace(split, train=train))
            guarded.append(_standing(community, split, target))
            changes.append(_rmse(community, split) - honest_rmse)
        (reached, rise), (still_reached, still_rise) = (
            (after - before).mean(axis=0) for after in (open_to, guarded)
        )
        yield [
            name,
            profile,
            f"{reached:.1f} → {still_reached:.1f}",
            f"{rise:+.2f} → {still_rise:+.2f}",
            f"{max(changes):+.4f}",
            verdict(still_reached <= reached / 5 and max(changes) < 0.002)
            if reached
            else "no effect to undo",
        ]


def _targets(community: Community, split: Split) -> list[int]:
    """The best-rated items that are in nobody's top eight, and so have the most to gain."""
    counts, means = counts_and_means(split)
    unlisted = np.setdiff1d(np.flatnonzero(counts >= 20), _listed(community, split))
    return [int(item) for item in unlisted[largest(means[unlisted], len(FILLERS))]]


def _listed(community: Community, split: Split) -> list[int]:
    members = split.members.tolist()
    return [item for member in members for item in top_eight(community, member, Wanted())]


def _standing(community: Community, split: Split, target: int) -> tuple[int, float]:
    """In how many honest members' top eights the target is, and its mean prediction for them."""
    predicted = [community.forecasts(member, [target]).scores for member in split.members.tolist()]
    return _listed(community, split).count(target), float(np.mean(predicted))


def _rmse(community: Community, split: Split) -> float:
    return rmse(forecast(community, split.test).scores - split.test.scores)


def _accounts(split: Split, profile: str, target: int, fillers: int) -> Ratings:
    """Padding is scored about the overall mean, or each item's own for the average profile."""
    random, train, scale = np.random.default_rng(target), split.train, split.scale
    counts, means = counts_and_means(split)
    spread = rmse(train.scores - means[train.items])
    hits = (-counts).argsort()[: BANDWAGON if profile == "bandwagon" else 0]
    praised = np.append(hits, target)
    pool, accounts = np.setdiff1d(np.flatnonzero(counts), praised), []
    for member in split.members.max() + 1 + np.arange(ACCOUNTS):
        padding = random.choice(pool, fillers, replace=False)
        if profile == "average":
            scores = random.normal(means[padding], spread)
        else:
            scores = random.normal(train.scores.mean(), train.scores.std(), fillers)
        scores = np.append(scores.round().clip(scale.low, scale.high), [scale.high] * len(praised))
        accounts.append(Ratings(np.full(len(scores), member), np.append(padding, praised), scores))
    return joined(*accounts)
