from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.evaluation.splits import Split, by_member, hold_out, latest
from engine.scale import Scale
from engine.taste import ItemTable, Ratings

ids = st.integers(1, 6)
any_rows = st.lists(st.tuples(st.integers(1, 3), ids, ids), max_size=60)


def ratings_of(rows):
    members, items, scores = np.array(rows, int).reshape(-1, 3).T
    return Ratings(members, items, scores.astype(float))


def rows_of(ratings):
    return list(zip(ratings.members, ratings.items, ratings.scores, strict=True))


def with_albums(train, test):
    """Artist 1 made albums 2 and 3, and artist 4 album 5."""
    item_table = ItemTable.flat(range(1, 6))
    item_table.parents[:] = [0, 1, 1, 0, 4]
    return Split(Scale(1, 7), item_table, ratings_of(train), ratings_of(test))


@given(any_rows)
def test_a_fifth_of_each_members_ratings_is_held_out(rows):
    train, test = hold_out(ratings_of(rows))
    assert Counter(rows_of(train) + rows_of(test)) == Counter(rows)
    for member, count in Counter(row[0] for row in rows).items():
        assert (test.members == member).sum() == count // 5


@given(any_rows)
def test_the_last_rating_of_an_item_stands(rows):
    standing = {(member, item): score for member, item, score in rows}
    assert sorted(rows_of(latest(ratings_of(rows)))) == sorted((*k, v) for k, v in standing.items())


@given(any_rows)
def test_every_row_is_filed_under_its_member(rows):
    filed = {row: member for member, own in by_member(ratings_of(rows)) for row in own}
    assert filed == {place: row[0] for place, row in enumerate(rows)}


def test_held_out_albums_imply_an_artist_rating():
    split = with_albums([(1, 5, 2)], [(1, 2, 7), (1, 3, 4), (2, 5, 1)])
    assert rows_of(split.implied_artists()) == [(1, 1, 5.5), (2, 4, 1)]


def test_no_artist_rating_is_implied_where_one_is_known_or_partly_learnt():
    split = with_albums([(1, 2, 7), (2, 1, 6)], [(1, 3, 4), (2, 2, 5), (3, 2, 1), (3, 1, 2)])
    assert rows_of(split.implied_artists()) == []


def test_only_learnt_items_and_their_artists_are_candidates():
    candidates = with_albums([(1, 2, 7)], [(1, 5, 7)]).closed().candidates
    assert [item for item in range(1, 6) if candidates[item]] == [1, 2]
