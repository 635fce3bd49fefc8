"""How far a member's surprise at one item carries over to others of its artist, or its genres.

In some communities genres say much about taste, and in others nothing, so each fit measures it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints
from engine.taste.data.items import Items
from engine.taste.model.fitting import Side
from engine.taste.tuning import RelatedItems


class CarryOver(NamedTuple):
    """The weight of one rating in the correction by related items."""

    same_artist: float
    same_genres: float


def measure(
    items: Items, ids: Ints, scores: sparse.csr_array, members: Side, rated: Side
) -> CarryOver:
    """From a fit's standardised scores, whose columns are the items `ids`."""
    if not items.has_relations:
        return CarryOver(*map(_weight, (RelatedItems.SAME_ARTIST, RelatedItems.SAME_GENRES)))
    stride = scores.nnz // RelatedItems.MOST_MEASURED + 1
    sample = scores[::stride].tocoo()
    rows, ids = sample.row.astype(np.int64) * stride, ids[sample.col]
    own, theirs = members.means[:, rows], rated.means[:, sample.col]
    surprises = sample.data - own[0] - theirs[0] - (own[1:] * theirs[1:]).sum(axis=0)
    counts = np.maximum(np.bincount(rows), 1)[rows]
    surprises -= np.bincount(rows, surprises)[rows] / counts
    surprises /= np.sqrt(np.bincount(rows, surprises**2)[rows] / counts + 1e-3)

    def correlation(groups: Ints, entries: Ints, usual: float) -> float:
        """Between one member's surprises within a group. Each entry is in the group beside it."""
        _, cells, sizes = np.unique(
            rows[entries] << 32 | groups, return_inverse=True, return_counts=True
        )
        values, partners = surprises[entries], sizes[cells] - 1
        others = (np.bincount(cells, values)[cells] - values) / np.maximum(partners, 1)
        # Surprises that sum to zero correlate a little below zero by themselves.
        products = values * others + 1 / np.maximum(counts[entries] - 1, 1)
        say: Floats = members.weights.shares[rows[entries]] * np.sqrt(partners)
        doubt = RelatedItems.CORRELATION_DOUBT
        return float(products @ say + doubt * usual) / float(say.sum() + doubt)

    genres = items.genres[ids]
    return CarryOver(
        _weight(correlation(items.families(ids), np.arange(len(ids)), RelatedItems.SAME_ARTIST)),
        _weight(correlation(genres[genres > 0], genres.nonzero()[0], RelatedItems.SAME_GENRES)),
    )


def _weight(correlation: float) -> float:
    """The weight at which one rating carries over by just that correlation."""
    least, most = RelatedItems.CORRELATIONS
    correlation = min(max(correlation * RelatedItems.GAIN, least), most)
    return RelatedItems.DOUBT * correlation / (1 - correlation)
