"""How closely two items are related: by the raters they share, their artist and their genres."""

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, grown
from engine.taste.data.matrix import RatingMatrix
from engine.taste.tuning import (
    RelatedItems,
)

_ALL_BITS = 2**64 - 1
_CACHED_WORDS = 1 << 16


class ItemSimilarity:
    def __init__(self, matrix: RatingMatrix) -> None:
        self._matrix = matrix
        # One bit for each rater, with room for the members who join before the next fit.
        words = min(matrix.height + 128, RelatedItems.MOST_RATERS) // 64
        self._raters = np.zeros((matrix.width + 1, words), np.uint64)
        active = matrix.table(stand_ins=True)[: 64 * words]
        for row in range(active.shape[0]):
            columns = active.indices[active.indptr[row] : active.indptr[row + 1]]
            self._raters[columns + 1, row >> 6] |= np.uint64(1 << (row & 63))

    def note(self, row: int, column: int, *, rated: bool) -> None:
        self._raters = grown(self._raters, self._matrix.width + 1)
        if row >> 6 < self._raters.shape[1]:
            word, bit = int(self._raters[column + 1, row >> 6]), 1 << (row & 63)
            self._raters[column + 1, row >> 6] = word | bit if rated else word & ~bit

    def by_raters(self, row: int, targets: Ints, sources: Ints) -> tuple[Floats, Bools]:
        """0.7c³ + 90c⁷ between columns; c = (common raters − chance) / √((nᵢ + 5)(nⱼ + 5)).

        Popular items share raters by chance alone, which says nothing. The second term lets a very
        close item, such as a sequel, outweigh many distant ones. The member in `row` is not
        counted as a rater of the targets. Also gives whether each target shares any rater at all.
        """
        self._raters = grown(self._raters, self._matrix.width + 1)
        bits = self._raters.take(np.concatenate([targets, sources]) + 1, axis=0).T.copy()
        across, down = bits[:, : len(targets)], bits[:, len(targets) :]
        if 0 <= row >> 6 < len(bits):
            across[row >> 6] &= _ALL_BITS ^ 1 << (row & 63)
        common = np.empty((len(targets), len(sources)), np.float32)
        step = max(1, _CACHED_WORDS // max(1, down.size))
        for start in range(0, len(targets), step):
            both = np.bitwise_count(across[:, start : start + step, None] & down[:, None, :])
            common[start : start + step] = both.sum(axis=0, dtype=np.uint16)
        linked = common.sum(axis=1) > 0
        sizes = np.bitwise_count(bits).sum(axis=0, dtype=np.float32)
        sizes, other_sizes = sizes[: len(targets), None], sizes[len(targets) :]
        common -= sizes * (
            other_sizes / min(self._matrix.height + RelatedItems.SHRINK, RelatedItems.MOST_RATERS)
        )
        common = np.maximum(common, 0) / np.sqrt(
            (sizes + RelatedItems.SHRINK) * (other_sizes + RelatedItems.SHRINK)
        )
        cubes: Floats = common * common * common
        return cubes * (RelatedItems.BROAD + RelatedItems.SHARP * cubes * common), linked

    def by_nature(self, targets: Ints, sources: Ints, raters: Ints) -> Floats:
        """Between item ids. Genres matter only until the target has `raters` to speak for it."""
        items = self._matrix.items
        weights = np.zeros((len(targets), len(sources)), np.float32)
        if items.has_albums:
            weights += RelatedItems.SAME_ARTIST * (
                items.families(targets)[:, None] == items.families(sources)
            )
        if items.genres.shape[1]:
            unheard = RelatedItems.SAME_GENRES * 5 / (raters + 5)
            weights += unheard[:, None] * items.genre_overlap(targets, sources) ** 2
        return weights
