"""Small invented communities."""

import numpy as np
import pytest

from engine.scale import Scale
from engine.taste import Community, Hints, ItemTable, Ratings, Seen

MUSIC = Scale(1, 7)
ARTISTS, GENRES = 60, 6


def slow(cases):
    return [pytest.param(case, marks=pytest.mark.slow) for case in cases]


def ratings_of(scores):
    """From {member: {item: score}}."""
    rows = [(member, *rating) for member, own in scores.items() for rating in own.items()]
    members, items, values = np.array(rows, float).reshape(-1, 3).T
    return Ratings(members.astype(int), items.astype(int), values.astype(np.float32))


def fit(scores, item_table=None, hints=None, **options):
    ratings = ratings_of(scores)
    item_table = item_table or ItemTable.flat(ratings.items)
    return Community.fit(MUSIC, ratings, item_table, hints or Hints.none(), **options)


def seen_in(scores, private=()):
    """Sees a copy of the scores as they are now."""
    rows = [(m, item, score) for m, own in scores.items() for item, score in own.items()]

    def seen(ids):
        places = {item: place for place, item in enumerate(ids.tolist())}
        assert len(places) == len(ids)
        found = [(places[item], m, score) for m, item, score in rows if item in places]
        where, members, values = np.array(found, float).reshape(-1, 3).T
        return Seen(where.astype(int), members.astype(int), values, np.isin(members, private))

    return seen


def genre_of(artist):
    return 1 + artist % GENRES


def albums_of(artist):
    return [100 * k + artist for k in (1, 2, 3)]


def starter_items():
    """Artists 1 to 60 in order of fame, each with one genre and three albums."""
    artists = list(range(1, ARTISTS + 1))
    parents = dict.fromkeys(artists, 0) | {album: a for a in artists for album in albums_of(a)}
    return ItemTable(
        np.array(list(parents)),
        np.array(list(parents.values())),
        np.array([(item, genre_of(parent or item)) for item, parent in parents.items()]),
        np.array([0 if parent else 1 - item / 100 for item, parent in parents.items()]),
    )


def two_camps(members=60, items=60, each=30, seed=0):
    """Odd members love odd items and hate even ones; even members the reverse."""
    random = np.random.default_rng(seed)
    return {
        member: {
            item: float(
                np.clip(random.normal(6 if item % 2 == member % 2 else 2, 0.7), 1, 7).round()
            )
            for item in (random.choice(items, each, replace=False) + 1).tolist()
        }
        for member in range(1, members + 1)
    }
