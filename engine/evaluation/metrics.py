"""The thesis's criteria (section 4.3), Bellcore's correlation, and the worth of a top eight."""

from dataclasses import dataclass
from math import nan, sqrt

import numpy as np

from engine.evaluation.splits import Split, by_member
from engine.evaluation.trials import PICKS, Picks, judged_members
from engine.scale import Scale
from engine.taste import Bools, Floats, Forecasts, Ratings


@dataclass(frozen=True, slots=True)
class Accuracy:
    """Errors are taken over the answered rows. A figure with nothing behind it is NaN."""

    error: float  # mean absolute
    deviation: float  # of the signed errors
    extreme_error: float
    extreme_deviation: float
    answered: float
    rmse: float
    correlation: float
    in_range: float


def accuracy(scale: Scale, truth: Floats, forecasts: Forecasts) -> Accuracy:
    answered = ~np.isnan(forecasts.scores)
    actual, predicted = truth[answered], forecasts.scores[answered]
    errors = predicted - actual
    extreme_errors = errors[is_extreme(scale, actual)]
    return Accuracy(
        error=mean(abs(errors)),
        deviation=_deviation(errors),
        extreme_error=mean(abs(extreme_errors)),
        extreme_deviation=_deviation(extreme_errors),
        answered=mean(answered),
        rmse=rmse(errors),
        correlation=_correlation(predicted, actual),
        in_range=mean(in_range(truth, forecasts)[answered]),
    )


def is_extreme(scale: Scale, scores: Floats) -> Bools:
    """Within a sixth of either end: the thesis's 6 or more, and 2 or less."""
    return abs(scores - scale.midpoint) >= scale.span / 3 - 1e-6


def in_range(truth: Floats, forecasts: Forecasts) -> Bools:
    return (forecasts.lows <= truth) & (truth <= forecasts.highs)


def list_shares(split: Split, truth: Ratings, picks: Picks) -> tuple[float, float]:
    """The shares of the top eight that are held-out favourites, and held-out dislikes.

    A favourite is in the top quarter of the scale and a dislike below its midpoint. A list that
    is short still counts as eight, and only members with a held-out favourite are judged.
    """
    judged = set(judged_members(split, truth).tolist())
    favourites, dislikes = [], []
    for member, rows in by_member(truth):
        if member in judged:
            held = dict(zip(truth.items[rows].tolist(), truth.scores[rows].tolist(), strict=True))
            scores = [held[item] for item in picks[member] if item in held]
            favourites.append(sum(score >= split.scale.favourite for score in scores))
            dislikes.append(sum(score < split.scale.midpoint for score in scores))
    return mean(np.divide(favourites, PICKS)), mean(np.divide(dislikes, PICKS))


def mean(values: Floats | Bools) -> float:
    return float(values.mean()) if len(values) else nan


def rmse(errors: Floats) -> float:
    return sqrt(mean(errors**2))


def _deviation(values: Floats) -> float:
    return rmse(values - mean(values))


def _correlation(x: Floats, y: Floats) -> float:
    spreads = _deviation(x) * _deviation(y)
    return mean((x - mean(x)) * (y - mean(y))) / spreads if spreads > 1e-9 else nan
