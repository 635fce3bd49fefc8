"""Member statistics, and changes between fits."""

import numpy as np
import pytest

from engine.taste import Wanted
from tests.engine.taste.communities import fit, starter_items, two_camps


def tally(community, item):
    matrix = community._matrix
    rows, _, scores = matrix.raters(matrix.columns(np.array([item])))
    return dict(zip(matrix.member_ids[rows].tolist(), scores.astype(float).round(4), strict=True))


def test_album_means_stand_in_for_a_missing_artist_rating():
    community = fit({1: {101: 7, 201: 4}, 2: {1: 2.3, 101: 6}}, starter_items())
    assert tally(community, 1) == {1: 5.5, 2: 2.3}
    community.rate(2, 1, None)
    community.add_item(900, parent=1)
    community.rate(1, 900, 1)
    assert tally(community, 1) == {1: 4, 2: 6}
    assert community.scores(1) == {101: 7, 201: 4, 900: 1}
    assert community.size == 4


def test_replaying_changes_is_harmless():
    community = fit({1: {101: 7}}, starter_items())
    community.add_item(101, parent=1, genres=[2])
    community.rate(1, 101, 7)
    community.rate(5, 4000, None)
    community.forget(6)
    assert (community.size, tally(community, 1)) == (1, {1: 7})


def test_a_forgotten_member_vanishes_at_once():
    scores = two_camps()
    community = fit(scores)
    assert 3 in [neighbor.member for neighbor in community.neighbors(1).neighbors]
    community.forget(3)
    assert 3 not in [neighbor.member for neighbor in community.neighbors(1).neighbors]
    assert not any(3 in tally(community, item) for item in scores[3])
    assert community.scores(3) == {}
    assert community.forecast(3, [1, 2]) == community.forecast(999, [1, 2])


def test_an_album_follows_its_artist_through_a_merge_and_back():
    community = fit({1: {101: 7, 102: 3}, 2: {101: 2, 2: 6}}, starter_items())
    community.add_item(101, parent=2)
    assert (tally(community, 1), tally(community, 2)) == ({}, {1: 5, 2: 6})
    community.add_item(101, parent=1)
    assert (tally(community, 1), tally(community, 2)) == ({1: 7, 2: 2}, {1: 3, 2: 6})


def test_a_removed_item_is_not_offered_until_it_is_added_again():
    community = fit({1: {1: 7}}, starter_items())
    community.remove_item(1)
    community.rate(1, 1, None)
    assert community.scores(1) == {}
    assert community.suggest(2, Wanted())[0].item == 2
    assert 1 not in community.questions(2, Wanted(), count=60)
    community.add_item(1)
    assert community.suggest(2, Wanted())[0].item == 1


def test_a_huge_import_can_be_given_in_slices_and_forgotten():
    scores = two_camps(members=12, items=30, each=20)
    community, library = fit(scores), {item: 1 + item % 7 for item in range(1, 40_001)}
    before = community.forecasts(1, range(1, 31)).scores
    for start in range(1, 40_001, 2000):
        community.rate_many(99, {item: library[item] for item in range(start, start + 2000)})
        assert community.suggest(1, Wanted())
    assert community.scores(99) == library
    assert community.forecast(99, [5, 39_999])[1].score is not None
    community.forget(99)
    assert community.size == 240
    assert community.forecasts(1, range(1, 31)).scores == pytest.approx(before, abs=0.1)


def test_stats_tell_the_predictable_from_the_random():
    random = np.random.default_rng(0)
    scores = {m: own for m, own in two_camps().items() if m % 2 or m < 20}
    by_lot = range(96, 100)
    scores |= {m: {item: random.integers(1, 8) for item in range(1, 61)} for m in by_lot}
    community = fit(scores)
    assert community.stats(1).correlation > 0.8
    assert np.mean([community.stats(m).correlation for m in by_lot]) < 0.3
    assert community.stats(1).mainstream > 0.7
    assert community.stats(2).mainstream < -0.7


def test_genre_averages_and_shared_favourites():
    community = fit({1: {1: 7, 7: 6, 2: 2}, 2: {1: 6, 7: 5, 2: 1}}, starter_items())
    assert community.stats(1).genres == ((2, 6.5, 2), (3, 2, 1))
    comparison = community.compare(1, 2)
    assert (comparison.common, comparison.favourites) == (3, (1,))
    assert comparison.similarity == pytest.approx(14 / (17 * 14) ** 0.5)


@pytest.mark.slow
def test_real_ratings_are_predicted_well(shared):
    train, test = (
        np.loadtxt(shared / f"data/rym/{part}.csv", int, delimiter=",", skiprows=1)
        for part in ("train", "test")
    )
    scores = {}
    for member, item, score in train.tolist():
        scores.setdefault(member + 1, {})[item + 1] = 1 + (score - 1) * 6 / 9
    community, errors = fit(scores), []
    for member in scores:
        _, items, truth = test[test[:, 0] + 1 == member].T
        errors.extend(1 + (community.forecasts(member, items + 1).scores - 1) * 9 / 6 - truth)
    assert np.sqrt(np.mean(np.square(errors))) < 0.98
