"""What follows from the atlas's scenes and links: where each entry lies, its era and standing."""

import numpy as np
from scipy import sparse

from engine.taste.arrays import Bools, Floats, Ints, orthonormal
from engine.taste.data.items import Items
from engine.taste.inputs import Hints
from engine.taste.tuning import Knowing


class AtlasMap:
    """Its arrays are indexed by `rows`. An album is where its artist is."""

    def __init__(self, items: Items, hints: Hints) -> None:
        self._items, self.scenes = items, items.scenes
        size = self.scenes.of_items.shape[0]
        pairs = items.known(hints.links.ravel()).reshape(-1, 2)
        strengths = np.ones(len(pairs)) if hints.strengths is None else hints.strengths
        kept = pairs.all(axis=1) & (pairs[:, 0] != pairs[:, 1])
        cells = strengths[kept].astype(np.float32), tuple(pairs[kept].T.astype(np.int32))
        self.links = sparse.csr_array(cells, (size, size))
        self.backlinks = self.links.T.tocsr()
        self.linked: Bools = np.diff(self.links.indptr) > 0
        self.followers: Floats = self.backlinks.sum(axis=1)
        self.scene_counts: Ints = np.diff(self.scenes.of_items.indptr)
        self.is_empty = not (self.links.nnz or self.scenes.count or items.acclaim.any())
        self._places, self._positions = self._drawn()

        graded = np.flatnonzero(items.acclaim)
        families = items.families(graded)
        works = np.bincount(families, minlength=size)
        acclaim = np.bincount(families, items.acclaim[graded] - Knowing.USUAL_ACCLAIM, size)
        # How far above the usual a work, or an artist's albums, are graded.
        self.regard: Floats = (acclaim / np.maximum(works, 1)).astype(np.float32)
        self.eras = self._dated(size)
        # Grades of fame are coarse; how much the atlas has to say of someone is finer.
        albums = np.bincount(items.parents[graded], minlength=size)
        prominence = self.scenes.of_items.sum(axis=1)
        # Among artists of one grade, those who head their scenes are the better known.
        lead = prominence / np.maximum(self.scene_counts, 1) - Knowing.USUAL_PROMINENCE
        standing = (prominence + 0.5) ** Knowing.BY_SCENES
        standing *= np.exp(Knowing.BY_PLACE * lead * self.linked)
        self.standing: Floats = (standing * (1 + albums) ** Knowing.BY_ALBUMS).astype(np.float32)

    def rows(self, ids: Ints) -> Ints:
        return self.scenes.rows(self._items.families(ids))

    def holds(self, ids: Ints) -> Bools:
        held: Bools = self._places[self.rows(ids)] > 0
        return held

    def positions(self, ids: Ints) -> Floats:
        """Of length 1, and close for those whom the same people love; 0 outside the atlas."""
        return self._positions.take(self._places[self.rows(ids)], axis=0)

    def closeness(self, left: Ints, right: Ints) -> Floats:
        """From 0 to 1, between each left item and each right one."""
        cosines: Floats = self.positions(left) @ self.positions(right).T
        return np.maximum(cosines, 0, out=cosines)

    def are_distant(self, left: Ints, right: Ints) -> Bools:
        """Pair by pair. A few people who happen to know both do not make such things alike."""
        cosines = (self.positions(left) * self.positions(right)).sum(axis=1)
        distant: Bools = (cosines < Knowing.LEAST_CLOSENESS) & self.holds(left) & self.holds(right)
        return distant

    def traits(self, ids: Ints) -> Floats:
        """What bears on anyone's score: acclaim, that of the artist, having a grade, and fame."""
        if self.is_empty:
            return np.zeros((len(ids), 0), np.float32)
        items, rows = self._items, self.rows(ids)
        graded = items.acclaim[ids] > 0
        own = graded * (items.acclaim[ids] - Knowing.USUAL_ACCLAIM)
        fame = np.sqrt(items.fame[items.families(ids)]) - 0.5
        return np.array([own, ~graded * self.regard[rows], graded - 0.5, fame], np.float32).T

    def _drawn(self) -> tuple[Ints, Floats]:
        """Takes each scene, and each artist with their links, for a listener, and factors those."""
        selves = sparse.diags_array(Knowing.OWN_WEIGHT * self.linked.astype(np.float32))
        lists = sparse.vstack(
            [Knowing.SCENE_WEIGHT * self.scenes.members, (self.links + selves)[self.linked]],
            format="csr",
        )
        totals = lists.sum(axis=0)
        ids = np.flatnonzero(totals)
        places = np.zeros(len(totals), np.int32)
        places[ids] = np.arange(len(ids)) + 1
        if not len(ids):
            return places, np.zeros((1, 0), np.float32)
        weights = lists.data * (totals[lists.indices] + 2) ** -Knowing.DAMPING
        layout = weights.astype(np.float32), places[lists.indices], lists.indptr
        lists = sparse.csr_array(layout, (lists.shape[0], len(ids) + 1))
        shape = lists.shape[0], Knowing.DIMENSIONS
        basis: Floats = np.random.default_rng(0).standard_normal(shape, np.float32)
        for _ in range(Knowing.STEPS):
            basis = orthonormal(lists @ (lists.T @ basis))
        positions = lists.T @ basis
        positions /= np.sqrt(np.einsum("ij,ij->i", positions, positions) + 1e-12)[:, None]
        return places, positions

    def _dated(self, size: int) -> Floats:
        """The mean year of each one's works, or else of their scenes' works, or else 0."""
        dated = np.flatnonzero((self._items.years > 0) & (self._items.acclaim > 0))
        families = self._items.families(dated)
        counts = np.bincount(families, minlength=size)
        own = np.bincount(families, self._items.years[dated], size) / np.maximum(counts, 1)
        known = self.scenes.members @ (counts > 0)
        by_scene = self.scenes.members @ own / np.where(known, known, np.nan)
        return np.where(counts, own, self.scenes.mean(by_scene, np.arange(size))).astype(np.float32)
