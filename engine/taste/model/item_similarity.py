"""How closely two items are related: by the raters they share, their artist and their genres."""

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, with_room
from engine.taste.data.columns import Change, Raters
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.model.carry_over import CarryOver
from engine.taste.tuning import RelatedItems

_CACHED_WORDS = 1 << 16
_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)

# For each of some items, one bit for each member who rated it.
Audiences = Ints


class ItemSimilarity:
    def __init__(self, matrix: RatingMatrix, influence: Influence, carried: CarryOver) -> None:
        self._matrix, self._influence, self._carried = matrix, influence, carried
        # With room for the members who join before the next fit.
        self._words = min(matrix.height + 128, RelatedItems.MOST_RATERS) // 64
        self._people = min(matrix.height + RelatedItems.SHRINK, RelatedItems.MOST_RATERS)
        # By column. The first line serves unrated items.
        self._audiences: Audiences = np.zeros((matrix.width + 1, self._words), np.uint64)
        table = matrix.table(stand_ins=True)
        for word in range(min(self._words, -(-matrix.height // 64))):
            starts = table.indptr[64 * word : 64 * word + 65]
            bits = _BITS[: len(starts) - 1].repeat(np.diff(starts))
            # Each bit comes once, so adding sets it.
            np.add.at(self._audiences[1:, word], table.indices[starts[0] : starts[-1]], bits)

    def widen(self) -> None:
        self._audiences = with_room(self._audiences, self._matrix.width + 1)

    def note(self, change: Change) -> None:
        if (word := change.row >> 6) < self._words:
            self._audiences[1:, word][change.columns[change.has != change.had]] ^= _bit(change.row)

    def audiences(self, columns: Ints) -> Audiences:
        return self._audiences.take(columns + 1, axis=0)

    def audiences_of(self, raters: Raters, count: int) -> Audiences:
        """Of `count` items, as if these were their only raters."""
        rated = np.zeros((count, 64 * self._words), bool)
        rows, places, _ = raters.at(raters.rows < rated.shape[1])
        rated[places, rows] = True
        return np.packbits(rated, axis=1, bitorder="little").view("<u8")

    def by_raters(self, row: int, targets: Audiences, sources: Audiences) -> tuple[Floats, Bools]:
        """0.7c³ + 90c⁷ between items; c = (common raters − chance) / √((nᵢ + 5)(nⱼ + 5)).

        Popular items share raters by chance alone, which says nothing. The second term lets a very
        close item, such as a sequel, outweigh many distant ones. The member in `row` is not
        counted as a rater of the targets. Also gives whether each target shares any rater at all.
        """
        bits = np.concatenate([targets, sources]).T.copy()
        for doubted in self._influence.doubted:
            if doubted >> 6 < self._words:
                bits[doubted >> 6] &= ~_bit(doubted)
        across, down = bits[:, : len(targets)], bits[:, len(targets) :]
        if 0 <= row >> 6 < self._words:
            across[row >> 6] &= ~_bit(row)
            down[row >> 6] |= _bit(row)
        common = np.empty((len(targets), len(sources)), np.float32)
        step = max(1, _CACHED_WORDS // max(1, down.size))
        for start in range(0, len(targets), step):
            both = np.bitwise_count(across[:, start : start + step, None] & down[:, None, :])
            common[start : start + step] = both.sum(axis=0, dtype=np.uint16)
        linked = np.logical_or.reduce(common, axis=1)
        sizes = np.bitwise_count(bits).sum(axis=0, dtype=np.float32)
        sizes, other_sizes = sizes[: len(targets), None], sizes[len(targets) :]
        common -= sizes * (other_sizes / self._people)
        shrink = RelatedItems.SHRINK
        common = np.maximum(common, 0) / np.sqrt((sizes + shrink) * (other_sizes + shrink))
        cubes: Floats = common * common * common
        return cubes * (RelatedItems.BROAD + RelatedItems.SHARP * cubes * common), linked

    def by_nature(self, targets: Ints, sources: Ints, raters: Ints, rivals: Floats) -> Floats:
        """Between item ids. Genres matter only until the target has `raters` to speak for it.

        An artist keeps their say beside `rivals`, each target's total weight by shared raters.
        """
        items = self._matrix.items
        weights = np.zeros((len(targets), len(sources)), np.float32)
        if items.has_albums:
            same_artist = items.families(targets)[:, None] == items.families(sources)
            weight = self._carried.same_artist * (1 + rivals / RelatedItems.DOUBT)
            weights += weight[:, None] * same_artist
        if items.genres.shape[1]:
            unheard = self._carried.same_genres * 5 / (raters + 5)
            weights += unheard[:, None] * items.genre_overlap(targets, sources) ** 2
        return weights


def _bit(row: int) -> np.uint64:
    bit: np.uint64 = _BITS[row & 63]
    return bit
