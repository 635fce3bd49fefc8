"""What a crowd made of an item, shown only when no one rater can be read off it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from engine.catalogue.item import Item
from engine.scale import Scale
from engine.service.viewer import Viewer
from engine.taste import CROWD, Community


@dataclass(frozen=True, slots=True)
class Verdict:
    raters: int
    mean: float
    # How many gave each whole score, lowest first.
    counts: tuple[int, ...]


def fewest_others(viewer: Viewer) -> int:
    """Anyone in a channel may be one of the raters, so a public figure needs one more."""
    return CROWD + viewer.public


def verdict_on(
    taste: Community, item: Item, scale: Scale, viewer: Viewer, among: Collection[int] | None = None
) -> Verdict | None:
    members, scores = taste.tally(item.id)
    if among is not None:
        counted = np.isin(members, list(among))
        members, scores = members[counted], scores[counted]
    others = len(members) - (not viewer.public and viewer.member in members)
    if others < fewest_others(viewer):
        return None
    counts = np.bincount((scores + 0.5).astype(int), minlength=int(scale.high) + 1)
    return Verdict(len(scores), float(scores.mean()), tuple(counts[1:].tolist()))
