"""How much one member may do in a while."""

import math
from collections import deque
from collections.abc import Callable
from enum import Enum

from engine.errors import RingoError


class Allowance(Enum):
    """What is counted, how many are allowed, and in how many minutes."""

    NAMES = ("new names", 25, 10)
    ALBUMS = ("new albums", 100, 10)
    REVIEWS = ("reviews", 30, 10)
    LOOKUPS = ("look-ups", 60, 10)
    POSTS = ("public cards", 30, 10)
    REPORTS = ("notes and reports", 15, 60)
    IMPORTS = ("uploads", 15, 60)
    EXPORTS = ("downloads", 15, 60)


class TooFast(RingoError):
    pass


class Allowances:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        # When each use stops counting, soonest first.
        self._uses: dict[tuple[int, Allowance], deque[float]] = {}

    def spend(self, member: int, allowance: Allowance) -> None:
        what, most, minutes = allowance.value
        now = self._now()
        uses = self._uses.setdefault((member, allowance), deque(maxlen=most))
        if len(uses) == most and uses[0] > now:
            wait = math.ceil((uses[0] - now) / 60)
            raise TooFast(
                f"That is more than {most} {what} in {minutes} minutes; try again in {wait} min."
            )
        uses.append(now + minutes * 60)

    def forget(self, member: int) -> None:
        for allowance in Allowance:
            self._uses.pop((member, allowance), None)

    def expire(self) -> None:
        now = self._now()
        self._uses = {key: uses for key, uses in self._uses.items() if uses[-1] > now}
