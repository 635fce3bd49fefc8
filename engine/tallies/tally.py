"""What people made of one entry."""

from dataclasses import dataclass

import numpy as np

from engine.scale import Scale
from engine.tallies.scores import BATCH, Usable
from engine.taste import Ints

# Fewer private scores than this, blurred, would make a misleading picture.
_FEWEST_DRAWN = 3 * BATCH


@dataclass(frozen=True, slots=True)
class Tally:
    ratings: int
    mean: float
    # How many of those that can be drawn are at each whole score, lowest first.
    counts: tuple[int, ...]
    # Private scores are among the counts, each moved by up to a point.
    blurred: bool


def tally(usable: Usable, scale: Scale, viewer: int, secret: int) -> Tally | None:
    """None unless somebody other than the viewer stands behind it."""
    if (usable.members == viewer).all():
        return None
    blurred = int(np.count_nonzero(usable.private)) >= _FEWEST_DRAWN
    drawn = blur(usable, scale, secret) if blurred else usable.tenths[~usable.private]
    counts = np.bincount((drawn + 5) // 10, minlength=int(scale.high) + 1)
    mean = int(usable.tenths.sum()) / len(usable.tenths) / 10
    return Tally(len(usable.tenths), mean, tuple(counts[1:].tolist()), blurred)


def blur(usable: Usable, scale: Scale, secret: int) -> Ints:
    """The tenths, with each private one a point lower, the same or a point higher.

    An exact spread would give away a batch's scores, though not their owners. The same score
    always moves the same way, so looking again tells nothing more.
    """
    mixed = usable.members.astype(np.uint64) << np.uint64(39)
    mixed |= usable.items.astype(np.uint64) << np.uint64(7) | usable.tenths.astype(np.uint64)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's
        mixed = (mixed ^ mixed >> np.uint64(29) ^ np.uint64(secret)) * np.uint64(multiplier)
    steps = (mixed >> np.uint64(40)).astype(np.int32) % 3 - 1
    moved: Ints = np.clip(usable.tenths + 10 * steps * usable.private, 10, int(10 * scale.high))
    return moved
