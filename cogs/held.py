"""Next steps that wait in memory for one member's press."""

import secrets
import time

from cogs.visit import Screen
from engine.errors import RingoError

KEPT_SECONDS = 3_600
MOST_EACH = 500


class Held:
    def __init__(self) -> None:
        # By account, then token; oldest first.
        self._steps: dict[int, dict[str, tuple[float, Screen]]] = {}

    def keep(self, account: int, screen: Screen) -> str:
        steps, token = self._steps.setdefault(account, {}), secrets.token_hex(6)
        steps[token] = (time.monotonic() + KEPT_SECONDS, screen)
        if len(steps) > MOST_EACH:
            del steps[next(iter(steps))]
        return token

    def get(self, account: int, token: str) -> Screen:
        if not (step := self._steps.get(account, {}).get(token)):
            raise RingoError("That choice has expired or was someone else's; please ask again.")
        return step[1]

    def forget(self, account: int) -> None:
        self._steps.pop(account, None)

    def expire(self) -> None:
        now = time.monotonic()
        self._steps = {
            account: fresh
            for account, steps in self._steps.items()
            if (fresh := {token: step for token, step in steps.items() if step[0] > now})
        }
