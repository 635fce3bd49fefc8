"""One algorithm, fitted as the bot fits it and asked about the held-out ratings."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np

from engine.evaluation.splits import Split, by_member, joined, pick
from engine.taste import Community, Forecasts, Ints, Ratings, Wanted

PICKS = 8
# Top-eight precision has settled long before this, and some methods take long over each list.
MOST_LISTS_JUDGED = 2000

Picks = dict[int, list[int]]
Progress = Callable[[float], None]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What an algorithm said about one kind of item."""

    truth: Ratings
    forecasts: Forecasts
    picks: Picks


@dataclass(frozen=True, slots=True)
class Trial:
    forecasts: Forecasts  # one for each test row
    outcomes: dict[str, Outcome]  # by kind: items alone, or artists and albums


def fit(split: Split, algorithm: str = "ringo") -> Community:
    return Community.fit(split.scale, split.train, split.item_table, split.hints, algorithm)


def forecast(community: Community, asked: Ratings) -> Forecasts:
    """A forecast for each row's member and item. The scores are not looked at."""
    count = len(asked.members)
    scores, lows, highs = np.full((3, count), np.nan)
    whole = Forecasts(scores, lows, highs, np.zeros(count, np.int64), np.zeros(count, bool))
    for member, rows in by_member(asked):
        items, places = np.unique(asked.items[rows], return_inverse=True)
        part = community.forecasts(member, items)
        for column in fields(Forecasts):
            getattr(whole, column.name)[rows] = getattr(part, column.name)[places]
    return whole


def top_eight(community: Community, member: int, wanted: Wanted) -> list[int]:
    return community.top(member, wanted, PICKS)


def judged_members(split: Split, truth: Ratings) -> Ints:
    """Those with a held-out favourite, or a fixed sample of them."""
    members = np.unique(truth.members[truth.scores >= split.scale.favourite])
    return np.random.default_rng(0).permutation(members)[:MOST_LISTS_JUDGED]


def run_trial(
    split: Split, algorithm: str, *, list_everyone: bool = False, advance: Progress = lambda _: None
) -> Trial:
    """`advance` is given shares of the work, which add up to 1."""
    community = fit(split, algorithm)
    advance(0.2)
    asked = joined(split.test, split.implied_artists())
    forecasts = forecast(community, asked)
    advance(0.2)
    parents, outcomes = split.parents, {}
    kinds = {"artists": False, "albums": True} if parents.any() else {"items": False}
    for kind, albums in kinds.items():
        rows = np.flatnonzero((parents[asked.items] > 0) == albums)
        truth, picks = pick(asked, rows), {}
        members = split.members if list_everyone else judged_members(split, truth)
        for member in members.tolist():
            picks[member] = top_eight(community, member, Wanted(split.candidates, albums))
            advance(0.6 / len(kinds) / len(members))
        outcomes[kind] = Outcome(truth, _rows_of(forecasts, rows), picks)
    return Trial(_rows_of(forecasts, np.arange(len(split.test.scores))), outcomes)


def _rows_of(forecasts: Forecasts, rows: Ints) -> Forecasts:
    return Forecasts(*(getattr(forecasts, column.name)[rows] for column in fields(Forecasts)))
