import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.taste.data.items import Items
from engine.taste.data.matrix import RatingMatrix
from tests.engine.taste.communities import MUSIC, ratings_of, starter_items
from tests.engine.taste.test_neighbors import COMMUNITIES, ITEMS, SCORES

EDITS = st.lists(
    st.tuples(
        st.integers(1, 7), st.dictionaries(st.sampled_from(ITEMS), st.none() | SCORES, min_size=1)
    )
)


def matrix_of(scores, table=None):
    ratings = ratings_of(scores)
    return RatingMatrix(MUSIC, ratings, Items(table or starter_items(), ratings.items))


def contents(matrix):
    """The same cells, read by member, by item and through the running counts."""

    def cells(rows, columns, scores, stated):
        ids = matrix.member_ids[rows], matrix.item_ids[columns]
        return sorted(zip(*ids, scores.astype(float).round(4), stated, strict=True))

    rows, columns, scores = matrix.raters(np.arange(matrix.width))
    by_item = cells(rows, columns, scores, matrix.are_stated(rows, columns))
    assert by_item == cells(*matrix.entries(np.arange(matrix.height)))
    assert (matrix.counts[: matrix.width] == np.bincount(columns, minlength=matrix.width)).all()
    return matrix.size, by_item


def rate(matrix, member, scores):
    matrix.rate(member, np.array(list(scores)), np.array(list(scores.values()), np.float32))


@given(COMMUNITIES, EDITS)
def test_editing_gives_what_starting_afresh_would(scores, edits):
    matrix = matrix_of(scores)
    for member, changes in edits:
        rate(matrix, member, changes)
        own = scores.get(member, {}) | changes
        scores[member] = {item: score for item, score in own.items() if score}
    assert contents(matrix) == contents(matrix_of(scores))


@given(COMMUNITIES, st.lists(st.tuples(st.sampled_from([101, 201, 102]), st.integers(0, 4))))
def test_moving_albums_gives_what_starting_afresh_would(scores, moves):
    matrix, table = matrix_of(scores), starter_items()
    for album, artist in moves:
        matrix.items.add(album, artist, ())
        matrix.refile(album)
        table.parents[table.items == album] = artist
    assert contents(matrix) == contents(matrix_of(scores, table))


def test_a_distrusted_member_keeps_their_ratings_but_informs_nobody():
    matrix = matrix_of({1: {1: 7, 2: 6}, 2: {1: 3}})
    matrix.distrust(matrix.member_ids == 1)
    assert matrix.table().data.tolist() == [3]
    rate(matrix, 1, {3: 5})
    assert matrix.raters(np.arange(matrix.width)).scores.tolist() == [3]
    assert sorted(matrix.member_scores(matrix.row(1)).scores) == [5, 6, 7]
