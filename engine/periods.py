"""Lengths of time, in the seconds that every clock here counts."""

HOUR = 3_600
DAY = 24 * HOUR
WEEK = 7 * DAY


def is_waiting(until: float, now: float, longest: float) -> bool:
    """Whether a wait is still running. One longer than any that is set came from a wrong clock."""
    return now < until <= now + longest


def next_weekly(anchor: float, after: float) -> float:
    """The first moment after `after` that is a whole number of weeks from `anchor`."""
    return after + WEEK - (after - anchor) % WEEK
