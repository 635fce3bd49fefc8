"""Each method against an example small enough to work on paper. In a table, 0 is unrated."""

from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.scale import Scale
from engine.taste import ItemTable, Ratings
from engine.taste.data.items import Items
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.seen import Opinions
from engine.taste.model import published
from engine.taste.model.neighbors import agreement_with
from engine.taste.model.published import METHODS, pearson_to
from engine.taste.tuning import Published

MUSIC = Scale(1, 7)
ME = 1
TABLE = [
    [7, 5, 1, 0],
    [7, 4, 1, 6],  # D = 1/3, r = 18/√336, β = 18/√342
    [6, 6, 2, 3],  # D = 1, r = 120/√16128, β = 14/√228
    [1, 3, 7, 2],  # D = 76/3, r = −1, β = −1
]
tables = arrays(
    np.int8,
    st.tuples(st.integers(1, 10), st.integers(1, 6)),
    elements=st.integers(0, 7),
    fill=st.nothing(),
)


def matrix_of(table, scale=MUSIC):
    table = np.array(table, float)
    members, items = table.nonzero()
    ratings = Ratings(members + 1, items + 1, table[members, items])
    return RatingMatrix(scale, ratings, Items(ItemTable.flat(range(1, 10)), ratings.items))


def predict(method, matrix, row, columns):
    return method.predict(row, columns, Opinions.of_everyone(matrix, row, columns))


def last_item(name, table, scale=MUSIC):
    """What the method predicts for the first member and the last item."""
    matrix = matrix_of(table, scale)
    column = matrix.columns(np.array([len(table[0])]))
    return predict(METHODS[name](matrix), matrix, matrix.row(ME), column).scores[0]


@pytest.mark.parametrize(
    ("table", "beta"), [([[2, 6], [2, 6]], 1), ([[1, 2], [5, 7]], -0.79), ([[5, 7], [2, 3]], -0.71)]
)
def test_the_three_pairs_of_table_4_1(table, beta):
    matrix = matrix_of(table)
    me, other = matrix.row(1), matrix.row(2)
    assert pearson_to(matrix, me).similarity[other] == pytest.approx(1)
    assert round(agreement_with(matrix, me, matrix.member_scores(me)).similarity[other], 2) == beta


def test_average():
    assert last_item("average", TABLE) == pytest.approx(11 / 3)


def test_msd():
    assert last_item("msd", TABLE) == pytest.approx((5 / 6 * 6 + 1 / 2 * 3) / (5 / 6 + 1 / 2))


def test_pearson_listens_to_opposites_in_reverse():
    first, second = (18 / sqrt(336) - 0.35) / 0.65, (120 / sqrt(16128) - 0.35) / 0.65
    shift = (first * (6 - 4.5) + second * (3 - 4.25) - (2 - 3.25)) / (first + second + 1)
    assert last_item("pearson", TABLE) == pytest.approx(13 / 3 + shift)


def test_constrained_pearson():
    first, second = ((18 / sqrt(342) - 0.6) / 0.4) ** 2, ((14 / sqrt(228) - 0.6) / 0.4) ** 2
    expected = (first * 6 + second * 3) / (first + second)
    assert last_item("constrained-pearson", TABLE) == pytest.approx(expected)


@pytest.mark.parametrize("cells", [7, 1000])
def test_artist_artist_needs_six_common_raters(monkeypatch, cells):
    monkeypatch.setattr(published, "_CELLS_AT_ONCE", cells)
    # With the last item, the first has β = 1, the second 21/√450 and the third −1.
    table = [[7, 3, 1, 0], *[[7, 6, 1, 7]] * 3, *[[3, 3, 5, 3]] * 3]
    second = 21**2 / (15 * 30)
    assert last_item("artist-artist", table) == pytest.approx((7 + second * 3) / (1 + second))
    assert np.isnan(last_item("artist-artist", table[:-1]))


def test_bellcore_counts_a_missing_score_as_the_advisers_mean():
    # About their mean of 4 the adviser gave x = (2, −3, missing), and then 1. My mean is 4.
    table = [[7, 1, 4, 0], [6, 1, 0, 5]]
    slope = (2 * 3 + 3 * 3) / (13 - 1 / 3 + Published.BELLCORE_RIDGE)
    assert last_item("bellcore", table) == pytest.approx(4 + slope * (1 + 1 / 3))


def test_bellcore_takes_no_advice_from_opposites():
    assert np.isnan(last_item("bellcore", [TABLE[0], TABLE[3]]))


def test_bellcore_refits_without_the_rating_that_it_predicts():
    adviser = [6, 1, 3, 5]
    rated = last_item("bellcore", [[7, 1, 4, 7], adviser])
    assert rated == pytest.approx(last_item("bellcore", [[7, 1, 4, 0], adviser]))


def test_one_score_throughout_has_no_correlation():
    matrix = matrix_of([[5.1, 5.1, 5.1], [1.3, 4.7, 6.9]])
    assert not pearson_to(matrix, matrix.row(ME)).similarity.any()


@pytest.mark.parametrize("name", METHODS)
class TestEveryMethod:
    def test_a_members_own_score_is_not_its_source(self, name):
        assert np.isnan(last_item(name, [[7, 1, 6], [7, 1, 0]]))

    def test_a_wider_scale_widens_the_answer(self, name):
        table = np.array([TABLE[0], *TABLE[1:] * 2])
        doubled = last_item(name, table * 2, Scale(2, 14))
        assert doubled == pytest.approx(2 * last_item(name, table))

    @pytest.mark.filterwarnings("error")
    @given(table=tables)
    def test_it_answers_exactly_when_it_has_support(self, name, table):
        matrix = matrix_of(table)
        for row in range(-1, matrix.height):
            scores, support = predict(METHODS[name](matrix), matrix, row, np.arange(matrix.width))
            assert (np.isfinite(scores) == (support > 0)).all()

    def test_ratings_count_as_soon_as_they_are_given(self, name):
        table = [TABLE[0], *TABLE[1:] * 2]
        matrix = matrix_of([[0]])
        method = METHODS[name](matrix)
        for (member, item), score in np.ndenumerate(table):
            matrix.rate(member + 1, np.array([item + 1]), np.float32([score or np.nan]))
        live = predict(method, matrix, matrix.row(ME), matrix.columns(np.array([4]))).scores[0]
        assert live == pytest.approx(last_item(name, table))
