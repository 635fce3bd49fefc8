"""A range of scores, and the way people type one."""

import math
import re
from dataclasses import dataclass

from engine.errors import RingoError

_TYPED_SCORE = re.compile(r"[0-9]{1,3}(?:[.,][0-9]0*)?")


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float

    def __post_init__(self) -> None:
        if not (self.low < self.high and math.isfinite(self.span)):
            raise RingoError(f"A scale runs from a lower number to a higher one, not {self}.")

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    def side(self, score: float | None) -> int:
        """1 for a liking, -1 for a dislike, and 0 within half a point of neutral."""
        if score is None:
            return 0
        return (score >= self.midpoint + 0.5) - (score <= self.midpoint - 0.5)

    def __contains__(self, score: float) -> bool:
        return self.low <= score <= self.high

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def midpoint(self) -> float:
        return (self.low + self.high) / 2

    @property
    def favourite(self) -> float:
        """Where the top quarter begins."""
        return self.high - self.span / 4

    def convert(self, score: float, source: "Scale") -> float:
        """Map a score from another scale onto this one, end to end, to one decimal."""
        exact = self.low + (score - source.low) * self.span / source.span
        return math.floor(exact * 10 + 0.5 + 1e-9) / 10

    def parse(self, typed: str) -> float | None:
        """The score that a member typed, or None for the 0 that clears a rating."""
        typed = typed.strip()
        if _TYPED_SCORE.fullmatch(typed):
            score = float(typed.replace(",", "."))
            if score == 0:
                return None
            if score in self:
                return score
        raise RingoError(
            f"“{typed[:20]}” is not a score: give one number from {self} with at most one "
            f"decimal, such as {self.high - 1:g} or {self.high - 0.5:g}, or 0 to clear a rating. "
            "8/10, 85% and ★★★½ work too."
        )
