"""What a member's ratings say about them, alone or beside another's."""

import numpy as np

from engine.taste.arrays import Floats, Ints, largest
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.seen import opinions_of
from engine.taste.inputs import SeenScores
from engine.taste.model.forecasting import Forecaster
from engine.taste.model.neighbors import Pairs, constrained_pearson
from engine.taste.results import Comparison, MemberStats
from engine.taste.tuning import CROWD, Neighbors, Stats

# Each held-out rating is compared with all the rest, so fewer are tried for the very prolific.
_MOST_PAIRS = 1_000_000


def stats(
    matrix: RatingMatrix, forecaster: Forecaster, row: int, seen: SeenScores | None
) -> MemberStats:
    own = matrix.member_scores(row)
    columns, scores, _ = own.at(own.stated)
    ids = matrix.item_ids[columns]

    most = min(Stats.MOST_HELD_OUT, max(_MOST_PAIRS // (len(ids) + 1), 2 * Stats.LEAST_RATINGS))
    sample = _evenly(ids, most)
    held_out = forecaster.forecasts(row, ids[sample], seen, shown=seen is not None)
    answered = held_out.personal & ~np.isnan(held_out.scores)
    correlation = _correlation(scores[sample][answered], held_out.scores[answered])

    sample = np.flatnonzero(matrix.counts[columns] >= CROWD)
    sample = sample[_evenly(ids[sample], Stats.MOST_COMPARED)]
    _, places, theirs = opinions_of(matrix, row, ids[sample], seen).raters
    others = np.bincount(places, minlength=len(sample))
    known = others >= CROWD
    means = np.bincount(places, theirs, len(sample))[known] / others[known]

    mainstream = _correlation(scores[sample][known], means)
    return MemberStats(correlation, mainstream, genre_averages(matrix, ids, scores))


def genre_averages(
    matrix: RatingMatrix, ids: Ints, scores: Floats
) -> tuple[tuple[int, float, int], ...]:
    """Each genre with its mean and count, the most rated first."""
    counts = matrix.items.genre_totals(ids, np.ones(len(ids)))
    totals = matrix.items.genre_totals(ids, scores)
    return tuple(
        (genre, float(totals[genre] / counts[genre]), int(counts[genre]))
        for genre in largest(counts, int(np.count_nonzero(counts))).tolist()
    )


def _evenly(ids: Ints, most: int) -> Ints:
    """The positions of a sample that does not depend on the ids' order."""
    return ids.argsort()[:: len(ids) // (most + 1) + 1]


def comparison(matrix: RatingMatrix, row: int, other: int) -> Comparison:
    if row < 0 or other < 0:
        return Comparison(None, 0, ())
    mine, theirs = matrix.member_scores(row), matrix.member_scores(other)
    shared, left, right = np.intersect1d(mine.columns, theirs.columns, return_indices=True)
    # As among neighbours, two who share albums of an artist are not compared on the artist too.
    kept = ~np.isin(shared, matrix.artist_columns[shared])
    pairs = Pairs(
        np.zeros(kept.sum(), np.int32), mine.scores[left][kept], theirs.scores[right][kept]
    )
    agreement = constrained_pearson(pairs, matrix.scale.midpoint, 1)
    common = int(agreement.common[0])
    similarity = float(agreement.similarity[0]) if common >= Neighbors.LEAST_COMMON else None
    loved = np.minimum(mine.scores[left], theirs.scores[right]) >= matrix.scale.favourite
    # Ordered by the asker's scores alone, so that the order gives away none of the other's.
    favourites = shared[loved][largest(mine.scores[left][loved], len(shared))]
    return Comparison(similarity, common, tuple(matrix.item_ids[favourites].tolist()))


def _correlation(left: Floats, right: Floats) -> float | None:
    if len(left) < Stats.LEAST_RATINGS or min(np.ptp(left), np.ptp(right)) < 1e-4:
        return None
    return float(np.corrcoef(left, right)[0, 1])
