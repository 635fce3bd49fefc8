"""How far each member's ratings count for others, so that no one library rules a community.

Nearly everyone counts in full. A member with far more ratings than is usual here is *outsized*.
They shape the community's scale and priors no more than an ordinary member does, and their scores
are believed as far as they are seen to have anything to do with other people's. A member of a
bloc counts only as far as their say (see `fake_accounts`).
"""

import numpy as np
from scipy import sparse
from scipy.special import log_ndtr, softmax

from engine.taste.arrays import Floats, Ints, filtered, grown, largest, ranks_within
from engine.taste.data.columns import Change
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.tuning import Blocs, Outsized

_BY_LOT = 2  # its place in Outsized.CHANCES


class Influence:
    """Each array is by row, and runs from 0 to 1."""

    def __init__(self, matrix: RatingMatrix, says: Floats) -> None:
        self._matrix = matrix
        # Those who are set aside are in none of the counts, so nothing is taken off for them.
        self._says: Floats = np.where(matrix.trusted, says, np.float32(1))
        self.shares: Floats = _shares_of(self._says)  # in the scale, noise and priors
        self.credence: Floats = self._says.copy()  # in what is believed of an item
        self.reach: Floats = self._says.copy()  # in what is popular, and what goes with what
        self.doubted: set[int] = set()  # the rows that are very likely junk
        self._lessened: set[int] = set()  # the rows that were ever outsized
        # By column, what the raters' reach falls short of their number.
        rows, columns, _, _ = matrix.entries(np.flatnonzero(self._says < 1))
        lost = np.bincount(columns, 1 - self._says[rows], matrix.width)
        self._shortfall: Floats = lost.astype(np.float32)
        self._measure()
        for row in np.flatnonzero(matrix.sizes[: matrix.height] > self._most).tolist():
            self.judge(row)

    def audiences(self) -> Floats:
        """By column, the number of raters, each counted by their reach."""
        width = self._matrix.width
        counts = self._matrix.counts[:width].astype(np.float32)
        return np.maximum(counts - self._shortfall[:width], 0)

    @property
    def news(self) -> float:
        """The share of all ratings that came after the fit, each counted by its rater's reach."""
        by_item = self._matrix.by_item
        recent, size = float(by_item.recent_count), self._matrix.size + 1.0
        for row in self._lessened:
            lost = 1 - float(_timely(self.reach[row : row + 1])[0])
            recent -= lost * by_item.recent_counts[row]
            size -= lost * int(self._matrix.sizes[row])
        return recent / size

    def timely_reach(self) -> Floats:
        """The reach of ratings that no fit has taken in."""
        return _timely(self.reach[: self._matrix.height])

    def best_known(self, own: MemberScores) -> MemberScores:
        """As many of a member's scores as one answer can afford, of the items with most raters."""
        if len(own.columns) <= Outsized.MOST_OWN:
            return own
        return own.at(np.sort(largest(self._matrix.counts[own.columns], Outsized.MOST_OWN)))

    def widen(self) -> None:
        matrix = self._matrix
        self._shortfall = grown(self._shortfall, matrix.width)
        self.shares, self.credence, self.reach, self._says = (
            grown(array, matrix.height, 1)
            for array in (self.shares, self.credence, self.reach, self._says)
        )

    def note(self, change: Change) -> None:
        if self.reach[change.row] < 1:
            gained = np.subtract(change.has, change.had, dtype=np.float32)
            self._shortfall[change.columns] += (1 - self.reach[change.row]) * gained

    def judge(self, row: int) -> None:
        """Weigh a member afresh."""
        matrix = self._matrix
        size = int(matrix.sizes[row])
        if not matrix.trusted[row] or (size <= self._most and row not in self._lessened):
            return
        # Others may have joined or imported since, which changes what is usual.
        self._measure()
        share = credence = reach = 1.0
        if size > self._most:
            self._lessened.add(row)
            credence = _credence(matrix, row)
            share = max(credence, 0.01) * self._most / size * Outsized.SHARE
            reach = max(credence, Outsized.LEAST_REACH) * min(Outsized.FULL_REACH / size, 1)
        say = float(self._says[row])
        share *= float(_shares_of(self._says[row]))
        credence, reach = credence * say, reach * say
        self._shortfall[matrix.member_scores(row).columns] += self.reach[row] - reach
        self.shares[row], self.credence[row], self.reach[row] = share, credence, reach
        self.doubted = self.doubted | {row} if credence < Outsized.DOUBTED else self.doubted - {row}

    def trimmed(self, table: sparse.csr_array, rows: Ints) -> sparse.csr_array:
        """These rows, less the excess of what one person alone rated, which only slows a fit.

        Albums by artists whom others know are the last to go.
        """
        matrix = self._matrix
        table = table[rows] if len(rows) < matrix.height else table
        if np.diff(table.indptr).max(initial=0) <= Outsized.MOST_LONE:
            return table
        lone = np.flatnonzero(matrix.counts[table.indices] == 1)
        known = matrix.rater_counts(matrix.artist_columns[table.indices[lone]]) > 1
        lone = lone[(~known).argsort(kind="stable")]
        owners = table.indptr.searchsorted(lone, side="right")
        kept = np.ones(table.nnz, bool)
        kept[lone[ranks_within(owners) >= Outsized.MOST_LONE]] = False
        return filtered(table, kept)

    def _measure(self) -> None:
        matrix = self._matrix
        sizes = matrix.sizes[: matrix.height][matrix.trusted[: matrix.height]]
        sizes = sizes[sizes >= Outsized.FEWEST_COUNTED]
        usual = float(np.quantile(sizes, 0.5, method="lower")) if len(sizes) else 0
        usual = max(usual, Outsized.LEAST_USUAL)
        self._most = usual * max(Outsized.TIMES_USUAL, Outsized.OF_COMMUNITY * len(sizes))


def _shares_of(says: Floats) -> Floats:
    """Any share under 1 leaves a member out of the features, which a slight doubt should not do."""
    return np.where(says < Blocs.FAINT, says, np.float32(1))


def _timely(reach: Floats) -> Floats:
    """A faint reach is not worth the time that reading the ratings would add to every answer."""
    return reach * (reach > Outsized.FAINT_REACH)


def _credence(matrix: RatingMatrix, row: int) -> float:
    """The chance that a member's scores tell of the items, less if they hardly vary."""
    own = matrix.member_scores(row)
    counts = matrix.counts[own.columns]
    shared = largest(counts, min(int(np.count_nonzero(counts > 1)), Outsized.MOST_COMPARED))
    # An even sample, where many have rated each.
    own_shared = own.at(shared[:: int(counts[shared].sum()) // Outsized.MOST_PAIRS + 1])
    raters = matrix.raters(own_shared.columns)
    rows, places, theirs = raters.at(raters.rows != row)
    odds = np.log(Outsized.CHANCES)
    spread = float(own.scores.std())
    odds[_BY_LOT] += np.interp(
        spread / matrix.scale.span, Outsized.WIDE_SPREADS, (0, Outsized.WIDE_ODDS)
    )
    if len(rows) > 1:
        # A few shared scores may be alike by chance.
        spread = min(spread, float(own_shared.scores.std()) + 1 / len(shared))
        odds += _evidence(own_shared.scores, rows, places, theirs)
    agrees, takes_sides, _, _ = softmax(odds)
    variety = min(spread / (Outsized.LEAST_SPREAD * matrix.scale.span), 1)
    return float(agrees + takes_sides) * variety**2


def _evidence(mine: Floats, rows: Ints, places: Ints, theirs: Floats) -> Floats:
    """Log likelihoods of agreeing, taking sides, scoring by lot, and scoring in reverse.

    `mine` is by place. The other three hold one entry for each score that someone else gave.
    """
    mine = _standardised(mine)
    common = np.bincount(rows)
    theirs = theirs - theirs.mean()
    theirs = _standardised(theirs - (np.bincount(rows, theirs) / (common + 3))[rows])
    others = np.bincount(places, minlength=len(mine))
    totals = np.bincount(places, theirs, len(mine))
    # How well any two of the others correlate, and so what they lead one to expect of each item.
    products = totals @ totals - theirs @ theirs + Outsized.PAIRS_DOUBT * Outsized.USUAL_CORRELATION
    usual = products / (others @ (others - 1) + Outsized.PAIRS_DOUBT)
    usual = np.clip(usual, *Outsized.CORRELATIONS)
    expected = totals * usual / (1 + usual * (others - 1))
    along, energy = mine @ expected, expected @ expected
    # Taking sides is correlating with each other member on their own, either way.
    precisions = common + Outsized.SIDES_CORRELATION**-2
    leanings = np.bincount(rows, mine[places] * theirs) / np.sqrt(precisions)
    sides = (leanings**2 - np.log(precisions * Outsized.SIDES_CORRELATION**2)).sum() / 2
    against_all = sides + (log_ndtr(-leanings) + np.log(2)).sum()
    return np.array([along - energy / 2, sides, 0, max(-along - energy / 2, against_all)])


def _standardised(values: Floats) -> Floats:
    standard: Floats = (values - values.mean()) / (values.std() + 1e-3)
    return standard
