from dataclasses import astuple
from math import isnan, nan, sqrt

import numpy as np
import pytest

from engine.evaluation.metrics import accuracy, is_extreme, list_shares
from engine.scale import Scale
from engine.taste import Forecasts
from tests.engine.evaluation.test_splits import with_albums

MUSIC = Scale(1, 7)


def judged(actual, predicted):
    scores, nothing = np.array(predicted, float), np.zeros(len(predicted), int)
    forecasts = Forecasts(scores, scores - 1, scores + 1, nothing, nothing > 0)
    return accuracy(MUSIC, np.array(actual, float), forecasts)


def test_a_worked_example():
    figures = judged([7, 4, 1, 5], [5, 4, 2, nan])  # errors of −2, 0 and 1
    assert figures.error == 1
    assert figures.deviation == pytest.approx(sqrt(5 / 3 - 1 / 9))
    assert (figures.extreme_error, figures.extreme_deviation) == (1.5, 1.5)
    assert figures.answered == 0.75
    assert figures.rmse == pytest.approx(sqrt(5 / 3))
    assert figures.correlation == pytest.approx(np.corrcoef([7, 4, 1], [5, 4, 2])[0, 1])
    assert figures.in_range == pytest.approx(2 / 3)


@pytest.mark.filterwarnings("error")
def test_no_answers_give_no_figures():
    assert [figure for figure in astuple(judged([7], [nan])) if not isnan(figure)] == [0]


def test_one_prediction_throughout_has_no_correlation():
    assert isnan(judged([1, 4, 7], [4.1, 4.1, 4.1]).correlation)


@pytest.mark.parametrize(
    ("high", "extremes"), [(7, [1, 2, 6, 7]), (5, [1, 5]), (10, [1, 2, 9, 10])]
)
def test_extreme_scores(high, extremes):
    scores = np.arange(1.0, high + 1)
    assert scores[is_extreme(Scale(1, high), scores)].tolist() == extremes


def test_lists_are_judged_for_members_with_a_held_out_favourite():
    split = with_albums([], [(1, 1, 7), (1, 2, 6), (1, 3, 2), (1, 4, 4), (2, 1, 7), (3, 1, 1)])
    picks = {1: [1, 2, 3, 4, 5], 2: [], 3: [1]}
    assert list_shares(split, split.test, picks) == (2 / 16, 1 / 16)
