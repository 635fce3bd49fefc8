"""Constrained Pearson: who shares a member's taste (Shardanand 1994, section 4.8)."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Floats, Ints, largest
from engine.taste.matrix import Profile, RatingMatrix
from engine.taste.results import CROWD

THRESHOLD = 0.6
_RELAXED_THRESHOLDS = (THRESHOLD, 0.45, 0.3, 0.15)
_ENOUGH_NEIGHBORS = 10
LEAST_COMMON = 3
_DISCOUNT = 25


class Pairs(NamedTuple):
    """One entry for each item on which a member is compared with another."""

    rows: Ints  # the other member
    mine: Floats
    theirs: Floats


class Likeness(NamedTuple):
    """By row, how like one member each other member is."""

    similarity: Floats  # 0 where it is undefined
    common: Ints | Floats

    @property
    def discounted(self) -> Floats:
        """Agreement on a few items says little."""
        return self.similarity * self.common / (self.common + _DISCOUNT)


class Circle(NamedTuple):
    """A member's neighbours, best first."""

    rows: Ints
    weights: Floats
    likeness: Likeness


def shared_scores(matrix: RatingMatrix, row: int, profile: Profile) -> Pairs:
    """The scores that the member in `row` can be compared on, with everyone else at once.

    Two members who rated the same albums of an artist are compared on those, not on the artist.
    """
    rows, places, theirs = matrix.raters(profile.columns)
    kept = rows != row
    artists = matrix.artist_columns[profile.columns]
    if (is_album := artists >= 0).any():
        _, families = np.unique(np.where(is_album, artists, profile.columns), return_inverse=True)
        meetings, on_album = families[places] * matrix.height + rows, is_album[places]
        met_on_albums = np.zeros((families.max() + 1) * matrix.height, bool)
        met_on_albums[meetings[on_album]] = True
        kept &= on_album | ~met_on_albums[meetings]
    where = kept.nonzero()[0]
    return Pairs(rows.take(where), profile.scores.take(places.take(where)), theirs.take(where))


def constrained_pearson(pairs: Pairs, midpoint: float, height: int) -> Likeness:
    """β = Σ(x − m)(y − m) / √(Σ(x − m)² Σ(y − m)²), for each of `height` rows.

    Centred on the scale's midpoint, so only shared likes and shared dislikes count as agreement.
    """
    mine = np.subtract(pairs.mine, midpoint, dtype=np.float64)
    theirs = np.subtract(pairs.theirs, midpoint, dtype=np.float64)
    sums = (np.bincount(pairs.rows, terms, height) for terms in (mine * theirs, mine**2, theirs**2))
    return Likeness(beta(*sums), np.bincount(pairs.rows, minlength=height))


def beta(
    products: Floats | Ints, my_squares: Floats | Ints, their_squares: Floats | Ints
) -> Floats:
    """β from its three sums, and 0 where either member gave nothing but the midpoint."""
    return products / np.sqrt(my_squares * their_squares + 1e-12, dtype=np.float64)


def likeness_to(matrix: RatingMatrix, row: int, profile: Profile) -> Likeness:
    pairs = shared_scores(matrix, row, profile)
    return constrained_pearson(pairs, matrix.scale.midpoint, matrix.height)


def weights_above(similarity: Floats, threshold: float) -> Floats:
    """((β − L) / (1 − L))² where β > L, and otherwise 0."""
    excess: Floats = np.maximum(similarity - threshold, 0) / (1 - threshold)
    return excess * excess


def circle_of(matrix: RatingMatrix, row: int) -> Circle:
    """Those who pass the thesis's threshold, which is relaxed when too few do."""
    likeness = likeness_to(matrix, row, matrix.profile(row))
    similarity = np.where(likeness.common >= LEAST_COMMON, likeness.similarity, 0)
    for threshold in _RELAXED_THRESHOLDS:
        rows = np.flatnonzero(similarity > threshold)
        if len(rows) >= _ENOUGH_NEIGHBORS:
            break
    rows = rows[largest(likeness.discounted[rows], len(rows))]
    return Circle(rows, weights_above(similarity[rows], threshold), likeness)


def verdict(matrix: RatingMatrix, circle: Circle, column: int) -> tuple[float | None, int]:
    """The neighbours' weighted mean score, if enough of them rated the item, and their number."""
    if column < 0:
        return None, 0
    by_row = np.zeros(matrix.height)
    by_row[circle.rows] = circle.weights
    raters = matrix.raters(np.array([column]))
    weights = by_row[raters.rows]
    count = int(np.count_nonzero(weights))
    return (float(weights @ raters.scores / weights.sum()) if count >= CROWD else None), count
