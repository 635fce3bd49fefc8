"""How accuracy grows with the size of the community."""

import numpy as np

from engine.evaluation.metrics import mean, rmse
from engine.evaluation.splits import Split
from engine.evaluation.trials import fit, forecast
from engine.taste import Floats

SIZES = (5, 10, 25, 50, 100, 300, 1000, 3000)
JUDGED = 100

# By number of members: RMSE, and the share answered.
Growth = dict[int, tuple[float, float]]


def growth_of(split: Split, algorithm: str) -> Growth:
    """The same members are judged at every size, so that only their company changes."""
    random = np.random.default_rng(0)
    judged = random.permutation(np.unique(split.test.members))[:JUDGED]
    everyone = np.append(judged, random.permutation(np.setdiff1d(split.members, judged)))
    growth = {}
    for size in (*(size for size in SIZES if size < len(everyone)), len(everyone)):
        # A last group that falls short is filled up with members who are not judged in it.
        twice = np.tile(everyone, 2)
        errors = np.concatenate(
            [
                _errors(split.among(twice[at : at + size], judged[at : at + size]), algorithm)
                for at in range(0, len(judged), size)
            ]
        )
        answered = ~np.isnan(errors)
        growth[size] = rmse(errors[answered]), mean(answered)
    return growth


def _errors(split: Split, algorithm: str) -> Floats:
    return forecast(fit(split, algorithm), split.test).scores - split.test.scores
