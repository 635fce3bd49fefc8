"""Next steps that wait in memory for one member's press."""

import secrets
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from engine.errors import RingoError

KEPT_SECONDS = 3_600
MOST_EACH = 500


Screen = TypeVar("Screen")


class _Step(NamedTuple, Generic[Screen]):
    screen: Screen
    expires: float
    quoting: bool


class Pending(Generic[Screen]):
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        # By account, then token; oldest first.
        self._steps: dict[int, dict[str, _Step[Screen]]] = {}

    def keep(self, account: int, screen: Screen, quoting: bool) -> str:
        steps, token = self._steps.setdefault(account, {}), secrets.token_hex(6)
        steps[token] = _Step(screen, self._now() + KEPT_SECONDS, quoting)
        if len(steps) > MOST_EACH:
            del steps[next(iter(steps))]
        return token

    def get(self, account: int, token: str) -> Screen:
        if not (step := self._steps.get(account, {}).get(token)):
            raise RingoError("That choice has expired or was someone else's; please ask again.")
        return step.screen

    def forget(self, account: int) -> None:
        """Drop the member's own steps, and anyone's that may hold their words."""
        self._steps.pop(account, None)
        self._keep_only(lambda step: not step.quoting)

    def expire(self) -> None:
        now = self._now()
        self._keep_only(lambda step: step.expires > now)

    def _keep_only(self, wanted: Callable[[_Step[Screen]], bool]) -> None:
        self._steps = {
            account: kept
            for account, steps in self._steps.items()
            if (kept := {token: step for token, step in steps.items() if wanted(step)})
        }
