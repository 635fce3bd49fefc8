"""Who knows this also knows that: linear item-to-item models of who rated what.

The model is EASE (Steck 2019), a ridge regression of each item's ticks on all the others'. It is
solved on whichever side of the matrix is small; where neither is, pruned cosines take its place.
"""

from typing import Protocol

import numpy as np
from scipy import sparse

from engine.taste.arrays import Floats, Ints, largest, weighted_rows
from engine.taste.ranking.gram import inverse_gram
from engine.taste.tuning import Linking

_PAIR_BUDGET = 400_000_000
_BLOCK_CELLS = 1 << 22


class Links(Protocol):
    def spread(self, sources: Ints, weights: Floats) -> Floats:
        """For every item but the sources, the weighted sum of its links from them."""
        ...

    def between(self, sources: Ints, targets: Ints) -> Floats: ...


class ItemLinks:
    """EASE solved over the items."""

    def __init__(self, chosen: sparse.csr_array) -> None:
        self._links = inverse_gram(chosen, Linking.RIDGE)
        self._links /= -self._links.diagonal()
        np.fill_diagonal(self._links, 0)

    def spread(self, sources: Ints, weights: Floats) -> Floats:
        return weights.astype(np.float32) @ self._links.take(sources, axis=0)

    def between(self, sources: Ints, targets: Ints) -> Floats:
        return self._links[sources[:, None], targets]


class PeopleLinks:
    """The same EASE, solved over the people by Woodbury's identity."""

    def __init__(self, chosen: sparse.csr_array) -> None:
        self._audiences = chosen.T.tocsr()
        self._inverse = inverse_gram(self._audiences, Linking.RIDGE)
        leverages = [
            block.multiply(block @ self._inverse).sum(axis=1) for block in _blocks(self._audiences)
        ]
        self._gains = 1 / (1 - np.concatenate(leverages))

    def spread(self, sources: Ints, weights: Floats) -> Floats:
        people = weighted_rows(self._audiences, sources, weights).astype(np.float32)
        totals: Floats = self._audiences @ (self._inverse @ people) * self._gains
        return totals

    def between(self, sources: Ints, targets: Ints) -> Floats:
        people = self._audiences[targets] @ self._inverse
        links: Floats = self._audiences[sources] @ people.T * self._gains[targets]
        return links


class SparseLinks:
    def __init__(self, links: sparse.csr_array) -> None:
        self._links = links

    @classmethod
    def strongest(cls, chosen: sparse.csr_array) -> "SparseLinks":
        """Each item's closest by the cosine of their audiences."""
        chosen = _thinned(chosen)
        sizes = chosen.power(2).sum(axis=0) + 10
        audiences = chosen.T.tocsr()
        kept = min(Linking.KEPT_LINKS, chosen.shape[1] - 1)
        targets, strengths = [], []
        for block in _blocks(audiences, chosen.shape[1]):
            shared = (block @ chosen).toarray() * -(sizes**-0.5)
            targets.append(shared.argpartition(kept, axis=1)[:, :kept].astype(np.int32))
            strengths.append(-np.take_along_axis(shared, targets[-1], axis=1))
        data = np.concatenate(strengths) * sizes[:, None] ** -0.5
        starts = np.arange(len(sizes) + 1) * kept
        layout = (data.ravel(), np.concatenate(targets).ravel(), starts)
        return cls(sparse.csr_array(layout, shape=(len(sizes), len(sizes))))

    def spread(self, sources: Ints, weights: Floats) -> Floats:
        return weighted_rows(self._links, sources, weights)

    def between(self, sources: Ints, targets: Ints) -> Floats:
        links: Floats = self._links[sources][:, targets].toarray()
        return links


class Relevance:
    """Links between some items, addressed by item id."""

    def __init__(self, ids: Ints, links: Links, people: int, audiences: Ints) -> None:
        self._ids, self._links, self.people, self._audiences = ids, links, people, audiences
        self._places = np.full(ids.max(initial=0) + 2, -1)
        self._places[ids] = np.arange(len(ids))

    @classmethod
    def learn(cls, chosen: sparse.csr_array, *, quick: bool) -> "Relevance":
        """From people's ticks, each as heavy as its owner's reach, with item ids for columns."""
        counts = np.bincount(chosen.indices)
        ids = largest(counts, int(np.count_nonzero(counts)))
        places = np.zeros(chosen.shape[1], np.int32)
        places[ids] = np.arange(len(ids))
        starts = np.unique(chosen.indptr)
        people = len(starts) - 1
        # Two items say less about each other in the list of someone who rates everything.
        lengths, reach = np.diff(starts), chosen.data[starts[:-1]]
        usual = (lengths @ reach + 1e-9) / (reach.sum() + 1e-9)
        ticks = (np.sqrt(reach) * (lengths / usual) ** -0.25).astype(np.float32).repeat(lengths)
        chosen = sparse.csr_array((ticks, places[chosen.indices], starts), (people, len(ids)))
        return cls(ids, _linked(chosen, quick=quick), people, counts[ids])

    def shares(self, sources: Ints, weights: Floats, size: int, doubt: float) -> Floats:
        """By item id, its share of what the sources lead to.

        They sum to a half where `doubt` others know the sources, and to 0 if those lead nowhere.
        """
        shares = np.zeros(size, np.float32)
        places = self._places.take(sources, mode="clip")
        known = (places >= 0).nonzero()[0]
        if len(places := places.take(known)):
            totals = np.maximum(self._links.spread(places, weights.take(known)), 0)
            totals[places] = 0
            if (total := totals.sum()) > 1e-6:
                # Those who know none of the sources say nothing of where they lead.
                others = min(self.people - 1, int(self._audiences.take(places).sum()))
                shares[self._ids] = totals * (others / (others + doubt) / total)
        return shares

    def between(self, sources: Ints, targets: Ints) -> Floats:
        if not len(self._ids):
            return np.zeros((len(sources), len(targets)))
        left, right = (self._places.take(ids, mode="clip") for ids in (sources, targets))
        return self._links.between(left, right) * ((left >= 0)[:, None] & (right >= 0))


def _linked(chosen: sparse.csr_array, *, quick: bool) -> Links:
    people, items = chosen.shape
    largest_side = Linking.CHEAP_SIDE if quick else Linking.LARGEST_SIDE
    # Solving over items gives the quicker answers, unless people are far fewer.
    if items <= max(min(Linking.CHEAP_SIDE, 4 * people + 500), min(people, largest_side)):
        return ItemLinks(chosen)
    if people <= largest_side:
        return PeopleLinks(chosen)
    if quick:
        return PeopleLinks(chosen[:: people // 1000])
    return SparseLinks.strongest(chosen)


def _blocks(matrix: sparse.csr_array, width: int = 0) -> list[sparse.csr_array]:
    """Runs of rows that are small enough to make dense at their own width, or at `width`."""
    step = max(1, _BLOCK_CELLS // max(1, width or matrix.shape[1]))
    return [matrix[start : start + step] for start in range(0, matrix.shape[0], step)]


def _thinned(chosen: sparse.csr_array) -> sparse.csr_array:
    """With the longest rows sampled down, until the pairs within rows are few enough to count."""
    lengths = np.diff(chosen.indptr).astype(np.float64)
    most = lengths.max()
    while most > 2 and np.square(np.minimum(lengths, most)).sum() > _PAIR_BUDGET:
        most *= 0.9
    chances = (most / lengths).astype(np.float32).repeat(np.diff(chosen.indptr))
    thinned = chosen.copy()
    thinned.data *= np.random.default_rng(0).random(chosen.nnz, np.float32) < chances
    thinned.eliminate_zeros()
    return thinned
