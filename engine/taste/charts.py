"""The best, the worst, the most rated and the most divisive."""

import numpy as np

from engine.taste.arrays import Floats, Ints, largest
from engine.taste.inputs import Wanted
from engine.taste.matrix import RatingMatrix
from engine.taste.results import Charts, Standing

# Every item is ranked as if this many more raters had given it the usual score and spread.
_DOUBT = 8


def chart(
    matrix: RatingMatrix, wanted: Wanted, rows: Ints | None, viewer: int, least: int, count: int
) -> Charts:
    """Over the members in `rows`, or everyone; an item needs `least` raters besides the viewer."""
    counts, sums, squares = _totals(matrix, rows)
    others = counts.copy()
    if viewer >= 0 and matrix.trusted[viewer] and (rows is None or viewer in rows):
        others[matrix.profile(viewer).columns] -= 1
    ids = matrix.item_ids[: matrix.width]
    shown = matrix.items.matching(wanted)[ids] & (others >= max(least, 1))
    if not shown.any():
        return Charts((), (), (), ())
    ids, counts, sums, squares = ids[shown], counts[shown], sums[shown], squares[shown]
    means = sums / counts
    variances = np.maximum(squares / counts - means * means, 0)
    trust = counts / (counts + _DOUBT)
    standings = trust * (means - means.mean())

    def listed(merit: Floats | Ints, among: Ints) -> tuple[Standing, ...]:
        return tuple(
            Standing(int(ids[k]), float(means[k]), float(variances[k] ** 0.5), int(counts[k]))
            for k in among[largest(merit[among], count)]
        )

    # Split at the usual score, so that a short chart never has one item at both ends.
    return Charts(
        top=listed(standings, np.flatnonzero(standings >= -1e-9)),
        bottom=listed(-standings, np.flatnonzero(standings < -1e-9)),
        most_rated=listed(counts, np.arange(len(ids))),
        divisive=listed(trust * (variances - variances.mean()), np.flatnonzero(variances > 1e-6)),
    )


def _totals(matrix: RatingMatrix, rows: Ints | None) -> tuple[Ints, Floats, Floats]:
    """By column: the number of scores, their sum and the sum of their squares."""
    width = matrix.width
    everyone = matrix.counts[:width], matrix.sums[:width], matrix.squares[:width]
    if rows is None:
        return everyone
    inside = np.zeros(matrix.height, bool)
    inside[rows] = True
    # For most of the community it is quicker to take away the rest.
    is_most = 2 * len(rows) > matrix.height
    entries = matrix.entries(np.flatnonzero((inside ^ is_most) & matrix.trusted[: matrix.height]))
    columns, scores = entries.columns.astype(np.intp), entries.scores.astype(np.float64)
    counts = np.bincount(columns, minlength=width)
    sums, squares = np.bincount(columns, scores, width), np.bincount(columns, scores**2, width)
    if is_most:
        return everyone[0] - counts, everyone[1] - sums, everyone[2] - squares
    return counts, sums.astype(np.float64), squares.astype(np.float64)
