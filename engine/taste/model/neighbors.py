"""Constrained Pearson: who shares a member's taste (Shardanand 1994, section 4.8)."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Floats, Ints, largest
from engine.taste.data.matrix import MemberScores, RatingMatrix
from engine.taste.tuning import (
    CROWD,
    Neighbors,
)


class Pairs(NamedTuple):
    """One entry for each item on which a member is compared with another."""

    rows: Ints  # the other member
    mine: Floats
    theirs: Floats


class Agreement(NamedTuple):
    """By row, how like one member each other member is."""

    similarity: Floats  # 0 where it is undefined
    common: Ints | Floats

    @property
    def discounted(self) -> Floats:
        """Agreement on a few items says little."""
        return self.similarity * self.common / (self.common + Neighbors.DISCOUNT)


class WeightedNeighbors(NamedTuple):
    """A member's neighbours, best first."""

    rows: Ints
    weights: Floats
    agreement: Agreement


def shared_scores(matrix: RatingMatrix, row: int, profile: MemberScores) -> Pairs:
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


def constrained_pearson(pairs: Pairs, midpoint: float, height: int) -> Agreement:
    """β = Σ(x − m)(y − m) / √(Σ(x − m)² Σ(y − m)²), for each of `height` rows.

    Centred on the scale's midpoint, so only shared likes and shared dislikes count as agreement.
    """
    mine = np.subtract(pairs.mine, midpoint, dtype=np.float64)
    theirs = np.subtract(pairs.theirs, midpoint, dtype=np.float64)
    sums = (np.bincount(pairs.rows, terms, height) for terms in (mine * theirs, mine**2, theirs**2))
    return Agreement(beta(*sums), np.bincount(pairs.rows, minlength=height))


def beta(
    products: Floats | Ints, my_squares: Floats | Ints, their_squares: Floats | Ints
) -> Floats:
    """β from its three sums, and 0 where either member gave nothing but the midpoint."""
    return products / np.sqrt(my_squares * their_squares + 1e-12, dtype=np.float64)


def agreement_with(matrix: RatingMatrix, row: int, profile: MemberScores) -> Agreement:
    pairs = shared_scores(matrix, row, profile)
    return constrained_pearson(pairs, matrix.scale.midpoint, matrix.height)


def weights_above(similarity: Floats, threshold: float) -> Floats:
    """((β − L) / (1 − L))² where β > L, and otherwise 0."""
    excess: Floats = np.maximum(similarity - threshold, 0) / (1 - threshold)
    return excess * excess


def neighbors_of(matrix: RatingMatrix, row: int) -> WeightedNeighbors:
    """Those who pass the thesis's threshold, which is relaxed when too few do."""
    agreement = agreement_with(matrix, row, matrix.profile(row))
    similarity = np.where(agreement.common >= Neighbors.LEAST_COMMON, agreement.similarity, 0)
    for threshold in Neighbors.RELAXED_THRESHOLDS:
        rows = np.flatnonzero(similarity > threshold)
        if len(rows) >= Neighbors.ENOUGH:
            break
    rows = rows[largest(agreement.discounted[rows], len(rows))]
    return WeightedNeighbors(rows, weights_above(similarity[rows], threshold), agreement)


def verdict(
    matrix: RatingMatrix, neighbors: WeightedNeighbors, column: int
) -> tuple[float | None, int]:
    """The neighbours' weighted mean score, if enough of them rated the item, and their number."""
    if column < 0:
        return None, 0
    by_row = np.zeros(matrix.height)
    by_row[neighbors.rows] = neighbors.weights
    raters = matrix.raters(np.array([column]))
    weights = by_row[raters.rows]
    count = int(np.count_nonzero(weights))
    return (float(weights @ raters.scores / weights.sum()) if count >= CROWD else None), count
