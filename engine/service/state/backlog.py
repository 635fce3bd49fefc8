"""Scores that a community has yet to hear of."""

from collections.abc import Mapping

from engine.taste import Community

# By member and item. None clears one.
Rescored = Mapping[int, Mapping[int, float | None]]

_MEMBERS_AT_ONCE = 20


class Backlog:
    """A merge may move a score of each of a thousand members, and nobody should wait for that."""

    def __init__(self, community: Community) -> None:
        self._community = community
        self._waiting: dict[int, dict[int, float | None]] = {}

    def rate(self, scores: Rescored) -> None:
        """At once, with any of the same members' that were put off."""
        for member, rated in scores.items():
            self._community.rate_many(member, {**self._waiting.pop(member, {}), **rated})

    def rate_soon(self, scores: Rescored) -> None:
        for member, rated in scores.items():
            self._waiting.setdefault(member, {}).update(rated)
        self.work_off()

    def forget(self, member: int) -> None:
        self._waiting.pop(member, None)
        self._community.forget(member)

    def work_off(self) -> bool:
        """A few milliseconds' worth. Returns whether any are left."""
        for _ in range(min(_MEMBERS_AT_ONCE, len(self._waiting))):
            self._community.rate_many(*self._waiting.popitem())
        return bool(self._waiting)
