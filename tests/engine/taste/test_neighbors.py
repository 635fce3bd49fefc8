import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.taste import ItemTable
from engine.taste.data.items import Items
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.neighbors import agreement_with
from tests.engine.taste.communities import (
    MUSIC,
    albums_of,
    fit,
    ratings_of,
    starter_items,
    two_camps,
)

ITEMS = [item for artist in (1, 2, 3) for item in (artist, *albums_of(artist))]
SCORES = st.integers(2, 14).map(lambda half: half / 2)
COMMUNITIES = st.dictionaries(
    st.integers(1, 5), st.dictionaries(st.sampled_from(ITEMS), SCORES, min_size=1), min_size=2
)


def agreement(scores, member, other, item_table=None):
    ratings = ratings_of(scores)
    matrix = RatingMatrix(MUSIC, ratings, Items(item_table or ItemTable.flat([]), ratings.items))
    row = matrix.row(member)
    similarity, common = agreement_with(matrix, row, matrix.member_scores(row))
    return similarity[matrix.row(other)], common[matrix.row(other)]


def by_plain_loop(mine, theirs):
    def of_artist(own, artist):
        albums = [own[album] for album in albums_of(artist) if album in own]
        return own.get(artist, sum(albums) / len(albums) if albums else None)

    pairs = []
    for artist in (1, 2, 3):
        albums = [(mine[a], theirs[a]) for a in albums_of(artist) if a in mine and a in theirs]
        artists = of_artist(mine, artist), of_artist(theirs, artist)
        pairs += albums or ([] if None in artists else [artists])
    energy = sum((x - 4) ** 2 for x, _ in pairs) * sum((y - 4) ** 2 for _, y in pairs)
    agreement = sum((x - 4) * (y - 4) for x, y in pairs)
    return (agreement / math.sqrt(energy) if energy else 0), len(pairs)


@pytest.mark.parametrize(
    ("x", "y", "beta"),
    # The thesis misprints the last as -0.85.
    [((2, 6), (2, 6), 1.0), ((1, 2), (5, 7), -0.79), ((5, 7), (2, 3), -0.71)],
)
def test_the_thesis_table_4_1(x, y, beta):
    scores = {1: dict(enumerate(x, 1)), 2: dict(enumerate(y, 1))}
    assert agreement(scores, 1, 2) == (pytest.approx(beta, abs=0.005), 2)


@given(COMMUNITIES)
def test_agrees_with_a_plain_loop_in_both_directions(scores):
    first, second, *_ = scores
    expected = pytest.approx(by_plain_loop(scores[first], scores[second]), abs=1e-5)
    assert agreement(scores, first, second, starter_items()) == expected
    assert agreement(scores, second, first, starter_items()) == expected


def test_neighbours_come_from_ones_own_camp_best_first():
    neighborhood = fit(two_camps()).neighbors(1)
    assert neighborhood.consulted == 59
    assert {neighbor.member for neighbor in neighborhood.neighbors} == set(range(3, 61, 2))
    order = [n.similarity * n.common / (n.common + 25) for n in neighborhood.neighbors]
    assert order == sorted(order, reverse=True)


def test_the_threshold_relaxes_but_never_admits_an_opposite_or_a_chance_meeting():
    mine = {1: 7, 2: 7, 3: 1, 4: 1}
    scores = {1: mine, 2: mine | {4: 7}, 3: {1: 1, 2: 1, 3: 7}, 4: {1: 7, 2: 7}}
    (only,) = fit(scores).neighbors(1).neighbors
    assert (only.member, only.similarity, only.common) == (2, pytest.approx(0.5), 4)


def test_the_neighbours_figure_needs_three_of_them():
    mine = {1: 7, 2: 6, 3: 1}
    community = fit({1: mine, 2: mine | {9: 7}, 3: mine | {9: 6}})
    evidence = community.evidence(1, 9)
    assert (evidence.figure, evidence.neighbors) == (None, 2)
    community.rate_many(4, mine | {9: 2})
    evidence = community.evidence(1, 9)
    assert (evidence.figure, evidence.neighbors) == (pytest.approx(5), 3)
