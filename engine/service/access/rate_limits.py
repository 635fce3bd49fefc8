"""How much one member may do in a while."""

import math
from collections import deque
from collections.abc import Callable
from enum import Enum

from engine.errors import RingoError
from engine.periods import HOUR, is_waiting


class Limit(Enum):
    """What is counted, how many are allowed, and in how many minutes."""

    NAMES = ("new names", 25, 10)
    ALBUMS = ("new albums", 100, 10)
    REVIEWS = ("reviews", 30, 10)
    LOOKUPS = ("look-ups", 60, 10)
    POSTS = ("public cards", 30, 10)
    NOMINATIONS = ("nominations", 10, 60)
    REPORTS = ("notes and reports", 15, 60)
    RECOMMENDATIONS = ("recommendations", 15, 60)
    IMPORTS = ("uploads", 15, 60)
    EXPORTS = ("downloads", 15, 60)


class TooFast(RingoError):
    pass


class RateLimits:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        # When each use stops counting, soonest first.
        self._uses: dict[tuple[int, Limit], deque[float]] = {}

    def left(self, member: int, limit: Limit) -> int:
        _, most, minutes = limit.value
        now, uses = self._now(), self._uses.get((member, limit), ())
        return int(most - sum(is_waiting(until, now, minutes * 60) for until in uses))

    def spend(self, member: int, limit: Limit, count: int = 1) -> None:
        what, most, minutes = limit.value
        if count > self.left(member, limit):
            wait = max(math.ceil((self._uses[member, limit][0] - self._now()) / 60), 1)
            raise TooFast(
                f"That is more than {most} {what} in {minutes} minutes; try again in {wait} min."
            )
        if count:
            uses = self._uses.setdefault((member, limit), deque(maxlen=most))
            uses.extend([self._now() + minutes * 60] * count)

    def forget(self, member: int) -> None:
        for limit in Limit:
            self._uses.pop((member, limit), None)

    def expire(self) -> None:
        now = self._now()
        self._uses = {
            key: uses for key, uses in self._uses.items() if is_waiting(uses[-1], now, HOUR)
        }
