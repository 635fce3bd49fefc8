"""How closely two items are related: by the raters they share, their artist and their genres."""

import numpy as np

from engine.taste.arrays import Floats, Ints, grown
from engine.taste.matrix import RatingMatrix

# Shared raters are counted among this many of the most active members, which bounds the memory.
_PANEL = 4096
_CACHED_WORDS = 1 << 16
_SAME_ARTIST = 0.3
_SAME_GENRES = 0.15
_SHRINK = 5


class Kinship:
    def __init__(self, matrix: RatingMatrix) -> None:
        self._matrix = matrix
        # One bit for each rater, with room for the members who join before the next fit.
        words = min(matrix.height + 128, _PANEL) // 64
        self._raters = np.zeros((matrix.width + 1, words), np.uint64)
        panel = matrix.table(stand_ins=True)[: 64 * words]
        for row in range(panel.shape[0]):
            columns = panel.indices[panel.indptr[row] : panel.indptr[row + 1]]
            self._raters[columns + 1, row >> 6] |= np.uint64(1 << (row & 63))

    def note(self, row: int, column: int, *, rated: bool) -> None:
        self._raters = grown(self._raters, self._matrix.width + 1)
        if row >> 6 < self._raters.shape[1]:
            word, bit = int(self._raters[column + 1, row >> 6]), 1 << (row & 63)
            self._raters[column + 1, row >> 6] = word | bit if rated else word & ~bit

    def by_raters(self, row: int, targets: Ints, sources: Ints) -> Floats:
        """0.4c³ + 24c⁷ between columns, where c = common raters / √((nᵢ + 5)(nⱼ + 5)).

        The second term lets a very close item, such as a sequel, outweigh many distant ones. The
        member in `row` is not counted as a rater of the targets.
        """
        self._raters = grown(self._raters, self._matrix.width + 1)
        left, right = self._raters.take(targets + 1, axis=0), self._raters.take(sources + 1, axis=0)
        across, down = left.T.copy(), right.T.copy()
        if 0 <= row >> 6 < left.shape[1]:
            across[row >> 6] &= ~np.uint64(1 << (row & 63))
        common = np.empty((len(left), len(right)), np.float32)
        step = max(1, _CACHED_WORDS // max(1, right.size))
        for start in range(0, len(left), step):
            both = np.bitwise_count(across[:, start : start + step, None] & down[:, None, :])
            common[start : start + step] = both.sum(axis=0, dtype=np.uint16)
        common *= _shrunk_norms(across)[:, None]
        common *= _shrunk_norms(down)
        cubes = common * common * common
        return cubes * (0.4 + 24 * cubes * common)

    def by_nature(self, targets: Ints, sources: Ints, raters: Ints) -> Floats:
        """Between item ids. Genres matter only until the target has `raters` to speak for it."""
        items = self._matrix.items
        weights = np.zeros((len(targets), len(sources)), np.float32)
        if items.has_albums:
            weights += _SAME_ARTIST * (items.families(targets)[:, None] == items.families(sources))
        if items.genres.shape[1]:
            unheard = _SAME_GENRES * 5 / (raters + 5)
            weights += unheard[:, None] * items.genre_overlap(targets, sources) ** 2
        return weights


def _shrunk_norms(bits: Ints) -> Floats:
    norms: Floats = (np.bitwise_count(bits).sum(axis=0, dtype=np.float32) + _SHRINK) ** -0.5
    return norms
