"""The interface of a published prediction method."""

from typing import NamedTuple, Protocol

from engine.taste.arrays import Floats, Ints


class Estimates(NamedTuple):
    scores: Floats  # NaN where there is nobody to consult
    support: Floats  # the total weight behind each score


class Method(Protocol):
    """Built from a `RatingMatrix`, which goes on changing, so it reads it afresh for each call."""

    def predict(self, row: int, columns: Ints) -> Estimates:
        """Scores for distinct columns, none from the member's own rating of the same column."""
        ...
