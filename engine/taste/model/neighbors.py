"""Constrained Pearson: who shares a member's taste (Shardanand 1994, section 4.8)."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Floats, Ints, among, largest
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.data.seen import Opinions
from engine.taste.tuning import CROWD, Neighbors, Outsized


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


def shared_scores(matrix: RatingMatrix, row: int, own: MemberScores) -> Pairs:
    """The scores that the member in `row` can be compared on, with everyone else at once.

    Two members who rated the same albums of an artist are compared on those, not on the artist.
    """
    if len(own.columns) > Outsized.MOST_OWN:
        own = own.at(matrix.counts[own.columns] > matrix.trusted[row])
    rows, places, theirs = matrix.raters(own.columns)
    kept = rows != row
    artists = matrix.artist_columns[own.columns]
    if (is_album := artists >= 0).any():
        _, families = np.unique(np.where(is_album, artists, own.columns), return_inverse=True)
        meetings, on_album = families[places] * matrix.height + rows, is_album[places]
        kept &= on_album | ~among(meetings, meetings[on_album])
    where = kept.nonzero()[0]
    return Pairs(rows.take(where), own.scores.take(places.take(where)), theirs.take(where))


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


def agreement_with(matrix: RatingMatrix, row: int, own: MemberScores) -> Agreement:
    pairs = shared_scores(matrix, row, own)
    return constrained_pearson(pairs, matrix.scale.midpoint, matrix.height)


def weights_above(similarity: Floats, threshold: float) -> Floats:
    """((β − L) / (1 − L))² where β > L, and otherwise 0."""
    excess: Floats = np.maximum(similarity - threshold, 0) / (1 - threshold)
    return excess * excess


def neighbors_of(matrix: RatingMatrix, row: int) -> WeightedNeighbors:
    """Those who pass the thesis's threshold, which is relaxed when too few do."""
    agreement = agreement_with(matrix, row, matrix.member_scores(row))
    similarity = np.where(agreement.common >= Neighbors.LEAST_COMMON, agreement.similarity, 0)
    for threshold in Neighbors.RELAXED_THRESHOLDS:
        rows = np.flatnonzero(similarity > threshold)
        if len(rows) >= Neighbors.ENOUGH:
            break
    rows = rows[largest(agreement.discounted[rows], len(rows))]
    return WeightedNeighbors(rows, weights_above(similarity[rows], threshold), agreement)


def verdict(
    matrix: RatingMatrix, neighbors: WeightedNeighbors, opinions: Opinions
) -> tuple[float | None, int, bool]:
    """The neighbours' weighted mean score for one item, if enough of them rated it.

    Also gives the number of them who are not private, and whether the mean was rounded to hide
    those who are.
    """
    by_row = np.zeros(matrix.height)
    by_row[neighbors.rows] = neighbors.weights
    weights = opinions.pooled(by_row[opinions.raters.rows])
    count = int(np.count_nonzero(weights[~opinions.private]))
    if np.count_nonzero(weights) < CROWD:
        return None, count, False
    figure = float(weights @ opinions.raters.scores / weights.sum())
    if not weights[opinions.private].any():
        return figure, count, False
    whole = float(np.floor(figure + 0.5).clip(matrix.scale.low, matrix.scale.high))
    return whole, count, True
