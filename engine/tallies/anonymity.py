"""Which raters stand out, so that an unsigned review beside their score would point to them."""

import numpy as np

from engine.tallies.scores import Usable
from engine.taste import CROWD, Bools, Ints


def lone_raters(scores: Usable, groups: Ints, sides: Ints | None = None) -> set[tuple[int, int]]:
    """Each is a member and a group of scores, such as an entry's.

    A member whose score can be seen stands out unless a crowd of others can be too, or a batch of
    private scores is beside it. With `sides`, from -1 to 1, so does the only one on their side.
    """
    numbers, places = np.unique(groups, return_inverse=True)
    seen = ~scores.private

    def people(keys: Ints, counted: Bools) -> Ints:
        distinct = np.unique(keys[counted] << 32 | scores.members[counted])
        return np.bincount(distinct >> 32, minlength=3 * len(numbers))[keys]

    stands_out = people(places, seen) < CROWD
    if sides is not None:
        stands_out |= people(3 * places + 1 + sides, seen) == 1
    lone = seen & stands_out & (people(places, scores.private) < CROWD)
    return set(zip(scores.members[lone].tolist(), groups[lone].tolist(), strict=True))
