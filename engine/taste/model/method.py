"""The interface of a published prediction method."""

from typing import NamedTuple, Protocol

from engine.taste.arrays import Floats, Ints
from engine.taste.data.seen import Opinions


class Estimates(NamedTuple):
    scores: Floats  # NaN where there is nobody to consult
    support: Floats  # the total weight behind each score


class Method(Protocol):
    """Built from a `RatingMatrix`, which goes on changing, so it reads it afresh for each call."""

    def predict(self, row: int, columns: Ints, opinions: Opinions) -> Estimates:
        """Scores for distinct columns, of whose own scores only the `opinions` may be used."""
        ...
