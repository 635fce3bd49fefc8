"""The fitted virtual users: beliefs about members and items, and the scores that follow."""

import math

from engine.taste.arrays import Floats, Ints
from engine.taste.data.columns import Change
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.model.gaussians import Beliefs, expected_scores, expected_squares
from engine.taste.model.item_beliefs import ItemBeliefs
from engine.taste.model.members import MemberBeliefs, Taste
from engine.taste.model.training import Fit
from engine.taste.tuning import Forecasting


class Model:
    def __init__(self, matrix: RatingMatrix, influence: Influence, fit: Fit) -> None:
        self._matrix, self.influence, self.atlas = matrix, influence, fit.atlas
        self.standard, self.noise, self.carried = fit.standard, fit.noise, fit.carried
        # Where neither side's tastes are known, the fit adds their variance to a noise that already
        # holds it, and a forecast adds it again. A sparse community's ranges would be too wide.
        unknown = float((fit.members.usual_doubt * fit.items.usual_doubt)[1:, 1:].sum())
        self.narrowing = math.sqrt(fit.noise / (fit.noise + Forecasting.OVERCOUNT * unknown))
        self.members = MemberBeliefs(matrix, influence, fit)
        self.items = ItemBeliefs(matrix, influence, self.members, fit)

    def widen(self) -> None:
        """Make room for new members and items."""
        self.influence.widen()
        self.members.widen()
        self.items.widen()

    def note(self, change: Change) -> None:
        """Scores have changed. The solving waits until somebody asks."""
        self.influence.note(change)
        self.members.note(change)
        self.items.note(change)

    def catch_up(self) -> None:
        """Solve the members whose changes others should now feel."""
        for row in list(self.members.due):
            own = self._matrix.member_scores(row)
            basis = self.members.basis(own)
            items = self.items.stored(basis.columns)
            self.members.publish(self.members.solve(row, own, basis, items))

    def taste(self, row: int, own: MemberScores | None = None) -> Taste:
        """The member's taste now, or as it would be if `own` held all their ratings."""
        self.catch_up()
        own = own or self._matrix.member_scores(row)
        basis = self.members.basis(own)
        ids: Ints = self._matrix.item_ids.take(basis.columns)
        return self.members.solve(row, own, basis, self.items.current(row, ids, basis.columns))

    def predict(self, taste: Taste, items: Beliefs) -> tuple[Floats, Floats]:
        """The mean and the variance of the member's standardised score for each item."""
        means = expected_scores(taste.moments, items.moments)
        doubt = expected_squares(taste.moments, items.moments) - means * means
        means += taste.stretch * (means - taste.level)
        return means, doubt + self.noise / taste.steadiness / items.steadiness
