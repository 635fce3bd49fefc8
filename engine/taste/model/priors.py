"""What to expect of a member or an item from its features, learnt from the community itself."""

import numpy as np

from engine.taste.arrays import Floats, Ints
from engine.taste.model.gaussians import SIZE, transform
from engine.taste.tuning import Priors

_PARTS = (slice(0, 1), slice(1, SIZE))  # the bias, and the vector


class Prior:
    """A Gaussian over [bias, vector] whose mean is a ridge regression on features.

    Each band of features has its own ridge, set by the evidence (MacKay's update), so features
    that say nothing about this community fade away.
    """

    def __init__(self, bands: Ints, shares: Floats) -> None:
        """`shares` says how far each member or item counts in what is learnt."""
        self._bands, self._shares = bands, shares
        self._ridges = np.array(Priors.RIDGES, np.float32)[bands, None].repeat(SIZE, axis=1)
        self._usual: Floats = np.zeros((len(bands), SIZE), np.float32)
        if (traits := bands == len(Priors.RIDGES) - 1).any():
            self._usual[traits, 0] = Priors.TRAITS
        self.weights = self._usual.copy()
        self._set_covariance(np.diag(np.maximum(Priors.VARIANCES, Priors.WARM_VARIANCE)))

    def regress(self, features: Floats, departures: Floats, covariances: Floats) -> Floats:
        """Improve the weights, given how far each posterior mean lies from its prior mean.

        The posterior means move with the weights, which plain alternation follows very slowly
        where most have few ratings; so this takes a Newton-like step with them integrated out.
        Gives the change in the prior means.
        """
        precision = self.precision
        doubts = [self._doubt(features, covariances, part) for part in _PARTS]
        slope = (precision @ ((departures * self._shares) @ features)).T - self._ridges * (
            self.weights - self._usual
        )
        step = np.hstack([doubt @ slope[:, p] for doubt, p in zip(doubts, _PARTS, strict=True)])
        shift: Floats = step.T @ features.T
        resisted = precision @ (shift - transform(covariances, precision @ shift))
        bend = ((resisted * self._shares) @ features).T + self._ridges * step
        fall = float(np.vdot(slope, step))
        length = fall / float(np.vdot(step, bend)) if fall > 1e-9 else 0.0
        self.weights += length * step
        for doubt, part in zip(doubts, _PARTS, strict=True):
            self._learn_ridges(doubt, part)
        return length * shift

    def learn_spread(self, departures: Floats, covariances: Floats) -> None:
        scatter = (departures * self._shares) @ departures.T + covariances @ self._shares
        usual = Priors.VARIANCE_DOUBT * np.diag(Priors.VARIANCES)
        self._set_covariance((scatter + usual) / (self._shares.sum() + Priors.VARIANCE_DOUBT))

    def _doubt(self, features: Floats, covariances: Floats, part: slice) -> Floats:
        """Roughly the posterior covariance of any one column of weights in this part."""
        pulls = self.precision[part]
        unheard = (pulls.T @ pulls).ravel() @ covariances.reshape(SIZE * SIZE, -1)
        heard = np.maximum(np.trace(pulls[:, part]) - unheard, 0) / len(pulls)
        weighted = features * np.sqrt(heard * self._shares)[:, None]
        return np.linalg.inv(weighted.T @ weighted + np.diag(self._ridges[:, part.start]))

    def _learn_ridges(self, doubt: Floats, part: slice) -> None:
        weights = (self.weights - self._usual)[:, part]
        pinned = (1 - self._ridges[:, part.start] * doubt.diagonal()) * weights.shape[1]
        sizes = np.bincount(self._bands, np.square(weights).sum(axis=1))
        usual_sizes = Priors.RIDGE_DOUBT / np.array(Priors.RIDGES, np.float32)[: len(sizes)]
        ridges = (np.bincount(self._bands, pinned) + Priors.RIDGE_DOUBT) / (sizes + usual_sizes)
        self._ridges[:, part] = ridges[self._bands, None]

    def _set_covariance(self, covariance: Floats) -> None:
        self.covariance: Floats = covariance.astype(np.float32)
        self.precision: Floats = np.linalg.inv(self.covariance)
