"""What is believed of each member, kept in step with the ratings that arrive between fits."""

import math
from dataclasses import dataclass

import numpy as np

from engine.taste.arrays import Floats, Ints, grown
from engine.taste.data.columns import Change
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.model.gaussians import (
    MOMENTS,
    SIZE,
    Beliefs,
    expected_scores,
    moments_of,
    squared_errors,
    testimony,
)
from engine.taste.model.training import Fit, ceilings
from engine.taste.tuning import Fitting, Forecasting, Privacy


@dataclass(frozen=True, slots=True)
class Taste:
    """A belief about one member, and the ratings that it rests on."""

    row: int
    own: MemberScores  # all of them
    columns: Ints  # of the stated ratings that it rests on, like the next four
    ids: Ints
    scores: Floats
    items: Beliefs
    surprises: Floats  # standardised score minus the model's
    moments: Floats
    covariance: Floats
    steadiness: float
    level: float  # their usual standardised score
    stretch: float  # how much further than others they stray from it


class MemberBeliefs:
    def __init__(self, matrix: RatingMatrix, influence: Influence, fit: Fit) -> None:
        self._matrix, self._influence = matrix, influence
        self._standard, self._noise, self._prior = fit.standard, fit.noise, fit.members.prior
        self._choices, self._places = fit.choices, fit.places
        # By row, as others' forecasts use them. One whom the fit left out is 0 until they rate.
        self.moments: Floats = np.zeros((matrix.height, MOMENTS), np.float32)
        self.loudness: Floats = np.zeros(matrix.height, np.float32)
        self.moments[fit.rows], self.loudness[fit.rows] = (
            fit.members.moments.T,
            fit.members.loudness,
        )
        self._changes: dict[int, int] = {}  # by row, since they were last published
        self.due: set[int] = set()

    def widen(self) -> None:
        height = self._matrix.height
        self.moments, self.loudness = grown(self.moments, height), grown(self.loudness, height)

    def note(self, change: Change) -> None:
        """A member falls due after several changes, so that no one score shows in their taste.

        It takes more for a long list, so that an import is not solved again after every slice.
        """
        if not change.stated:
            return
        row = change.row
        self._changes[row] = self._changes.get(row, 0) + len(change.columns)
        size = self._matrix.sizes[row]
        enough = max(Privacy.CHANGES_AT_ONCE, Fitting.NOTABLE_CHANGE * size)
        if self._changes[row] >= enough or not size or not self.moments[row, 0]:
            self.due.add(row)

    def publish(self, taste: Taste) -> None:
        """Let others' forecasts use this taste."""
        row, influence = taste.row, self._influence
        influence.judge(row)
        ceiling = float(ceilings(influence.shares[row : row + 1])[0])
        self.moments[row] = taste.moments if len(taste.columns) else 0
        self.loudness[row] = influence.credence[row] * min(taste.steadiness, ceiling)
        self._changes.pop(row, None)
        self.due.discard(row)

    def basis(self, own: MemberScores) -> MemberScores:
        """The ratings that a taste is solved from."""
        return self._influence.best_known(
            own.at(own.stated) if self._matrix.items.has_albums else own
        )

    def solve(self, row: int, own: MemberScores, basis: MemberScores, items: Beliefs) -> Taste:
        """From the beliefs about the items of the basis."""
        columns, scores, _ = basis
        standard = self._standard.apply(scores)
        weights = items.steadiness / self._noise
        totals = weights @ items.moments
        scored = (weights * standard) @ items.moments[:, : SIZE + 1]
        curvature, pull = testimony(totals, scored)
        prior, features = self._prior, self._choices.of(self._places.take(columns, mode="clip"))
        expected = prior.precision @ (features @ prior.weights)
        covariance = np.linalg.inv(curvature + prior.precision)
        moments = moments_of(covariance @ (pull + expected), covariance)
        error = float(squared_errors(moments, totals, scored, weights @ (standard * standard)))
        count, level = len(columns), float(standard.sum()) / (len(columns) + 3)
        strayed = standard - level
        return Taste(
            row,
            own,
            columns,
            self._matrix.item_ids.take(columns),
            scores,
            items,
            standard - expected_scores(moments, items.moments),
            moments,
            covariance,
            steadiness=(count + Fitting.MEMBER_NOISE_DOUBT) / (error + Fitting.MEMBER_NOISE_DOUBT),
            level=level,
            stretch=Forecasting.STRETCH * math.log((float(strayed @ strayed) + 5) / (count + 5)),
        )
