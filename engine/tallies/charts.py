"""The best, the worst, the most rated and the most divisive."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.scale import Scale
from engine.tallies.scores import Usable
from engine.tallies.tally import blur
from engine.taste import CROWD, Bools, Floats, Ints, largest

PLACES = 30
# Every item is ranked as if this many more raters had given it the usual score and spread.
_DOUBT = 8


class Chart(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    MOST_RATED = "most_rated"
    DIVISIVE = "divisive"


@dataclass(frozen=True, slots=True)
class Standing:
    item: int
    mean: float
    spread: float
    ratings: int


def chart(
    which: Chart,
    usable: Usable,
    toward: Ints,
    also: Ints,
    allowed: Bools,
    scale: Scale,
    viewer: int,
    secret: int,
) -> list[Standing]:
    """`toward` gives, by item id, the item that its scores count for: its artist, say.

    `also` has rows of an item and a further one that they count for, as in a joint credit.
    """
    size = len(toward)
    if usable.items.max(initial=0) >= size:
        usable = Usable._make(column[usable.items < size] for column in usable)
    # An artist has at least as many raters as their most rated album.
    people = np.zeros(size, np.int64)
    raters = np.bincount(usable.items[usable.members != viewer], None, size)
    np.maximum.at(people, toward, raters)
    np.maximum.at(people, also[:, 1], raters[also[:, 0]])
    ids = np.flatnonzero(allowed & (people >= CROWD))
    if not len(ids):
        return []

    def total(values: Floats | Ints | None) -> Floats:
        by_item = np.bincount(usable.items, values, size)
        sums = np.bincount(toward, by_item, size) + np.bincount(
            also[:, 1], by_item[also[:, 0]], size
        )
        return sums[ids].astype(np.float64)

    counts = total(None)
    means, variances = total(usable.tenths) / counts / 10, np.zeros(len(ids))
    trust = people[ids] / (people[ids] + _DOUBT)
    merits = trust * (means - means.mean())
    # A short chart is split at the usual score, but never has the loved last or the disliked first.
    good = means >= np.clip(means.mean() - 1e-9, scale.midpoint, scale.favourite)
    order = _best(merits, good)
    if which is Chart.BOTTOM:
        order = _best(-merits, ~good)
    elif which is Chart.MOST_RATED:
        order = largest(counts, PLACES)
    elif which is Chart.DIVISIVE:
        drawn = blur(usable, scale, secret) / 10
        # Blurring adds about two thirds of a point's variance to each private score.
        variances = (total(drawn * drawn) - total(usable.private * (2 / 3))) / counts
        variances -= (total(drawn) / counts) ** 2
        order = _best(trust * (variances - variances.mean()), variances > 1e-6)
    return [
        Standing(int(ids[k]), float(means[k]), float(variances[k] ** 0.5), int(counts[k]))
        for k in order
    ]


def _best(merits: Floats, among: Bools) -> Ints:
    places = np.flatnonzero(among)
    return places[largest(merits[places], PLACES)]
