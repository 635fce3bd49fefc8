"""Choosing a list that covers a member's tastes, rather than the strongest one eight times."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, shortlist
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.items import Items
from engine.taste.ranking.affinity import Sources
from engine.taste.tuning import Picking


class Chosen(NamedTuple):
    places: Ints
    discounts: Floats  # the share of its merit that each had left when it was chosen


def varied(
    items: Items,
    atlas: AtlasMap,
    ids: Ints,
    merit: Floats,
    count: int,
    familiar: Bools | None = None,
    first: Bools | None = None,
    likes: Sources | None = None,
) -> Chosen:
    """Positions with merit, best first. Each choice lowers the merit of what lies close to it.

    Few are by any one artist, and few are of those marked `familiar`. Those marked `first` are
    sure of a place if they have any merit. A taste among the `likes` gains until it has a pick.
    """
    if first is not None and np.count_nonzero(first):
        merit = merit + 1e6 * (first & (merit > 0))
    if atlas.is_empty and not items.has_albums:
        # Nothing is known to be close to anything.
        places = shortlist(merit, merit > 0, count)
        return Chosen(places, np.ones(len(places)))
    families, positions = items.families(ids), atlas.positions(ids)
    left, chosen, discounts = np.ones(len(ids)), list[int](), []
    near, unserved = np.zeros((len(ids), 0), bool), np.zeros(0)
    if likes and len(likes.ids):
        near = atlas.closeness(ids, likes.ids) > Picking.SERVES
        unserved = likes.weights / likes.weights.sum()
    ceiling = np.inf
    for turn in range(min(count, len(ids))):
        worth = merit * left
        if turn >= Picking.FREE_TURNS:
            worth *= 1 + Picking.COVERING * np.maximum(near @ unserved - Picking.LEAST_TASTE, 0)
        if worth[best := int(worth.argmax())] <= 0:
            break
        chosen.append(best)
        ceiling = min(ceiling, worth[best])
        discounts.append(ceiling / merit[best])
        unserved = unserved * ~near[best]
        left[best] = 0
        if positions.size:
            left *= 1 - Picking.SAME_TASTE * np.maximum(positions @ positions[best], 0) ** 2
        if items.parents[ids[best]]:
            same = families == families[best]
            full = np.count_nonzero(same[chosen]) >= Picking.MOST_BY_ONE_ARTIST
            left[same] *= 0 if full else Picking.SAME_ARTIST
        if familiar is not None and np.count_nonzero(familiar[chosen]) >= Picking.MOST_FAMILIAR:
            left[familiar] = 0
    return Chosen(np.array(chosen, np.intp), np.array(discounts))
