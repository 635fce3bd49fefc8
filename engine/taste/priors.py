"""What to expect of a member or an item from its features, learnt from the community itself."""

import numpy as np

from engine.taste.arrays import Floats, Ints
from engine.taste.gaussians import SIZE, TASTES, transform

_USUAL_VARIANCE = 0.075
_USUAL_BIAS_VARIANCE = 0.18
# Pseudo-members behind the usual variances. Communities differ widely in generosity, so the
# bias's variance is learnt almost freely.
_VECTOR_DOUBT = 100
_BIAS_DOUBT = 20
_USUAL_RIDGE = (300, 1000, 25, 25, 25, 30)
_RIDGE_DOUBT = 8
_STEPS = 2
_PARTS = (slice(0, 1), slice(1, SIZE))  # the bias, and the vector


class Prior:
    """A Gaussian over [bias, vector] whose mean is a ridge regression on features.

    Each band of features has its own ridge, set by the evidence (MacKay's update), so features
    that say nothing about this community fade away.
    """

    def __init__(self, bands: Ints) -> None:
        self._bands = bands
        self._ridges = np.array(_USUAL_RIDGE, np.float32)[bands, None].repeat(SIZE, axis=1)
        self.weights: Floats = np.zeros((len(bands), SIZE), np.float32)
        self._set_covariance(np.diag([_USUAL_BIAS_VARIANCE] + [_USUAL_VARIANCE] * TASTES))

    def regress(self, features: Floats, departures: Floats, covariances: Floats) -> Floats:
        """Improve the weights, given how far each posterior mean lies from its prior mean.

        The posterior means move with the weights, which plain alternation follows very slowly
        where most have few ratings; so this takes conjugate-gradient steps with them integrated
        out. Gives the change in the prior means.
        """
        precision = self.precision
        flat = covariances.reshape(SIZE * SIZE, -1)
        doubts = []
        for part in _PARTS:
            pulls = precision[part]
            heard = np.trace(precision[part, part]) - (pulls.T @ pulls).ravel() @ flat
            weighted = features * np.sqrt(np.maximum(heard, 0) / len(pulls))[:, None]
            ridges = np.diag(self._ridges[:, part.start])
            doubts.append(np.linalg.inv(weighted.T @ weighted + ridges))

        slope = (precision @ (departures @ features)).T - self._ridges * self.weights
        moved, direction, last_fall = np.zeros_like(departures), np.zeros_like(slope), 1.0
        for _ in range(_STEPS):
            guess = np.hstack(
                [doubt @ slope[:, p] for doubt, p in zip(doubts, _PARTS, strict=True)]
            )
            if (fall := float(np.vdot(slope, guess))) < 1e-9:
                break
            direction, last_fall = guess + fall / last_fall * direction, fall
            shift = direction.T @ features.T
            resisted = precision @ (shift - transform(covariances, precision @ shift))
            bend = (resisted @ features).T + self._ridges * direction
            length = fall / float(np.vdot(direction, bend))
            self.weights += length * direction
            moved += length * shift
            slope -= length * bend

        for doubt, part in zip(doubts, _PARTS, strict=True):
            weights = self.weights[:, part]
            pinned = (1 - self._ridges[:, part.start] * doubt.diagonal()) * weights.shape[1]
            sizes = np.bincount(self._bands, np.square(weights).sum(axis=1))
            ridges = np.bincount(self._bands, pinned) + _RIDGE_DOUBT
            ridges /= sizes + _RIDGE_DOUBT / np.array(_USUAL_RIDGE[: len(sizes)])
            self._ridges[:, part] = ridges[self._bands, None]
        return moved

    def learn_spread(self, departures: Floats, covariances: Floats) -> None:
        count = departures.shape[1]
        scatter = departures @ departures.T + covariances.sum(axis=2)
        covariance = scatter + _VECTOR_DOUBT * _USUAL_VARIANCE * np.eye(SIZE)
        covariance /= count + _VECTOR_DOUBT
        bias = (scatter[0, 0] + _BIAS_DOUBT * _USUAL_BIAS_VARIANCE) / (count + _BIAS_DOUBT)
        stretch = np.ones(SIZE)
        stretch[0] = np.sqrt(bias / covariance[0, 0])
        self._set_covariance(covariance * np.outer(stretch, stretch))

    def _set_covariance(self, covariance: Floats) -> None:
        self.covariance: Floats = covariance.astype(np.float32)
        self.precision: Floats = np.linalg.inv(self.covariance)
