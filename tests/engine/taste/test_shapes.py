"""Whatever shape a community has, the model is never clearly worse than each member's own mean."""

import numpy as np
import pytest

from engine.evaluation.metrics import rmse
from engine.evaluation.splits import Split, joined, pick, shuffled_places
from engine.evaluation.trials import fit, forecast
from engine.taste import ItemTable, Ratings
from tests.engine.taste.communities import MUSIC, slow

HELD_OUT, GENRES = 30, 8


def drawn_items(random):
    artists, albums_each = random.choice([80, 400, 1200]), random.choice([0, 3])
    ids = np.arange(1, artists * (1 + albums_each) + 1)
    families = (ids - 1) % artists + 1
    genres = np.column_stack([ids, 1 + families % GENRES])[: len(ids) * random.integers(2)]
    return ItemTable(ids, np.where(ids > artists, families, 0), genres, np.zeros(len(ids)))


def drawn_community(seed):
    """Few or many members, close or far apart in taste, with or without collectors and junk."""
    random = np.random.default_rng(seed)
    table = drawn_items(random)
    families, count = np.where(table.parents, table.parents, table.items) - 1, len(table.items)
    genres = (families + 1) % GENRES
    quality = random.normal(0, random.choice([0, 0.3, 0.8]), (2, count))
    quality = quality[0, families] + 0.5 * quality[1]
    camps = random.normal(0, random.choice([0, 0.5, 1.2]), (random.integers(1, 5), GENRES))
    popularity = (families + 5.0) ** -random.choice([0, 0.7, 1.3])
    noise, generosity = random.uniform(0.4, 1.3), random.uniform(0, 1)

    light = random.choice([8, 25, 45], random.choice([3, 6, 12, 40]))
    heavy = np.minimum(random.choice([300, 1500], random.choice([0, 1, 3])), count - HELD_OUT)
    parts = []
    for member, size in enumerate([*light, *heavy], 1):
        liking = camps[member % len(camps)][genres]
        chances = popularity * np.exp(liking)
        items = random.choice(count, size + HELD_OUT, replace=False, p=chances / chances.sum())
        level = random.normal(4.6, generosity)
        scores = random.normal(level + quality[items] + liking[items], noise)
        if member > len(light) and random.random() < 0.3:
            scores = random.choice([[1] * 7, [7] * 7, range(1, 8)])[
                random.integers(7, size=len(items))
            ]
        parts.append(Ratings(np.full(len(items), member), items + 1, scores.round().clip(1, 7)))
    ratings = joined(*parts)
    held = shuffled_places(ratings, seed) < HELD_OUT
    return Split(
        MUSIC, table, pick(ratings, ~held), pick(ratings, held & (ratings.members <= len(light)))
    )


@pytest.mark.parametrize("seed", [*range(6), *slow(range(6, 200))])
def test_never_clearly_worse_than_each_members_own_mean(seed):
    split = drawn_community(seed)
    train, test = split.train, split.test
    means = np.bincount(train.members, train.scores)[1:] / np.bincount(train.members)[1:]
    plain = rmse(means[test.members - 1] - test.scores)
    assert rmse(forecast(fit(split), test).scores - test.scores) < 1.06 * plain
