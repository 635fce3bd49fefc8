"""A bound on what fake accounts can do to one item, without deciding who is fake.

A member becomes *established* by rating what other people rate, or what the atlas links together.
Those who are not, and who give one item a top score or a low one, are a *bloc*. A bloc has an
allowance of a few voices, and its members count for less once it outgrows that.
"""

import numpy as np
from scipy import sparse

from engine.taste.arrays import Bools, Floats, Ints, filtered, with_data
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.matrix import RatingMatrix
from engine.taste.tuning import Blocs


def says(matrix: RatingMatrix, atlas: AtlasMap) -> Floats:
    """By row, from 0 to 1, how far the member's ratings may count for others. 0 is set aside."""
    scores, scale = matrix.table(), matrix.scale
    if not scores.nnz:
        return np.ones(matrix.height, np.float32)
    top = scores.data >= scale.low + Blocs.TOP * scale.span
    bottom = scores.data <= scale.low + Blocs.BOTTOM * scale.span
    rated = with_data(scores, np.ones(scores.nnz, np.float32))
    votes, mild = _Votes(rated, top, bottom), filtered(rated, ~(top | bottom))

    # Accounts in one fold cannot vouch for each other. Those that push the same item fall into one
    # in the first dealing, and those that rate the same items do in the second.
    _, pushed = votes.worst_blocs(np.ones(matrix.height))
    last_rated = rated.indices[rated.indptr[1:] - 1]
    evidence = np.minimum(_evidence(rated, mild, pushed), _evidence(rated, mild, last_rated))
    unsure = np.flatnonzero(evidence < Blocs.ESTABLISHED)
    evidence[unsure] = np.maximum(evidence[unsure], _coherence(matrix, atlas, unsure))
    established = np.clip(evidence / Blocs.ESTABLISHED, 0, 1)

    excess, blocs = votes.worst_blocs(1 - established)
    over = np.flatnonzero((excess > 1) & (established < 1))
    powers = np.interp(
        _in_common(rated[over], mild[over], blocs[over]),
        (Blocs.STRANGERS_ITEMS, Blocs.FRIENDS_ITEMS),
        (Blocs.STRANGERS_POWER, Blocs.FRIENDS_POWER),
    )
    say = np.ones(matrix.height, np.float32)
    say[over] = established[over] + (1 - established[over]) / excess[over] ** powers
    # Where most are in a bloc, as on a new server with one favourite, they are the community.
    relative: Floats = np.minimum(say / np.median(say), 1)
    if np.count_nonzero(relative == 1) >= Blocs.FEWEST_TO_SET_ASIDE:
        relative[relative < Blocs.SET_ASIDE] = 0
    return relative


class _Votes:
    """Who gave what a top score or a low one."""

    def __init__(self, rated: sparse.csr_array, *sides: Bools) -> None:
        self._sides = [filtered(rated, side) for side in sides]
        self._raters, self._sizes = rated.sum(axis=0), np.diff(rated.indptr)

    def worst_blocs(self, doubts: Floats) -> tuple[Floats, Ints]:
        """By row, the largest ratio of a bloc to its allowance among their votes, and its item.

        `doubts` is by row: how far each member is from being established.
        """
        worst, items = np.zeros(len(doubts)), np.arange(len(doubts))
        for votes in self._sides:
            excess = self._excess(votes, doubts)
            rising = excess.argsort()
            voters = np.flatnonzero(np.diff(votes.indptr))
            ranks = np.maximum.reduceat(rising.argsort()[votes.indices], votes.indptr[voters])
            theirs = rising[ranks]
            worse = excess[theirs] > worst[voters]
            worst[voters[worse]], items[voters[worse]] = excess[theirs[worse]], theirs[worse]
        return worst, items

    def _excess(self, votes: sparse.csr_array, doubts: Floats) -> Floats:
        """By column, the size of the bloc over its allowance."""
        blocs, cast = votes.T @ doubts, doubts * np.diff(votes.indptr)
        weights = _evened(self._sizes)
        # A bloc's own votes do not make such votes usual.
        usual = np.maximum(weights @ cast - blocs, 0) / max(weights @ (self._sizes - cast), 1)
        excess: Floats = blocs / (
            max(Blocs.LEAST_ALLOWED, Blocs.ALLOWED_BY_ROOT * doubts.sum() ** 0.5)
            + usual * (self._raters - blocs)
            + Blocs.BY_BACKER * (votes.T @ (1 - doubts))
        )
        return excess


def _evidence(rated: sparse.csr_array, mild: sparse.csr_array, keys: Ints) -> Floats:
    """By row, the log odds that they chose their items as other folds do, and not by lot.

    Votes earn nothing, or praising the best-known items would do. Nor does an item that no other
    fold has rated count either way.
    """
    folds, width, sizes = keys % Blocs.FOLDS, rated.shape[1], np.diff(rated.indptr)
    cells = (folds * width).repeat(sizes) + rated.indices
    inside = np.bincount(cells, minlength=Blocs.FOLDS * width).reshape(-1, width)
    outside = (inside.sum(axis=0) - inside).astype(np.float32)
    known, logs = outside > 0, np.log(np.maximum(outside, 1))
    weights = np.minimum(rated.T @ _evened(sizes), 1).astype(np.float32)
    # The log of the raters that an item has, if it is drawn by lot and if a member chose it.
    ratings = outside @ weights + 1e-6
    by_lot = np.log(ratings / (known @ weights + 1e-6))
    chosen = (outside * logs) @ weights / ratings
    bar = np.maximum(np.minimum(by_lot, chosen - Blocs.USUAL_EVIDENCE), 0)
    odds = (logs - bar[:, None]) * known
    cells = (folds * width).repeat(np.diff(mild.indptr)) + mild.indices
    totals: Floats = with_data(mild, odds.take(cells)).sum(axis=1)
    return totals


def _coherence(matrix: RatingMatrix, atlas: AtlasMap, rows: Ints) -> Floats:
    """For each row, how many more of their artists or works are linked together than by lot.

    Where tastes lie far apart, nobody else rates what they do, and only this speaks for them.
    """
    owners, columns, _, _ = matrix.entries(rows)
    cells = rows.searchsorted(owners), atlas.rows(matrix.item_ids[columns])
    shape = len(rows), atlas.links.shape[0]
    rated = sparse.csr_array((np.ones(len(owners), bool), cells), shape)
    linked = (rated @ (atlas.links + atlas.backlinks)).multiply(rated)
    surplus: Floats = (linked > 0).sum(axis=1) - Blocs.LINKED_BY_LOT * np.diff(rated.indptr)
    return surplus


def _in_common(rated: sparse.csr_array, mild: sparse.csr_array, blocs: Ints) -> Floats:
    """By row, how many of their items, votes apart, most others in their bloc have rated too."""
    items, places = np.unique(blocs, return_inverse=True)
    members = rated[:, items]
    raters = (members.T @ rated).tocsr()
    most = 1 + np.maximum(Blocs.MOST * (members.sum(axis=0) - 1), 1)
    common = filtered(raters, raters.data >= most.repeat(np.diff(raters.indptr))).astype(bool)
    counts: Floats = mild.multiply(common[places]).sum(axis=1)
    return counts


def _evened(sizes: Ints) -> Floats:
    """By row, weights under which one huge import does not decide what is usual."""
    most = np.quantile(sizes, Blocs.LARGEST_USUAL, method="lower")
    weights: Floats = most / np.maximum(sizes, most)
    return weights
