"""The scores of a few items that one viewer's figures may rest on."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, among, places_in, ranks_within
from engine.taste.data.columns import Raters
from engine.taste.data.matrix import RatingMatrix
from engine.taste.inputs import SeenScores
from engine.taste.tuning import CROWD, Privacy


class Opinions(NamedTuple):
    """Other members' scores of some items."""

    raters: Raters
    private: Bools

    @classmethod
    def of_everyone(cls, matrix: RatingMatrix, row: int, columns: Ints) -> "Opinions":
        raters = matrix.raters(columns)
        raters = raters.at(raters.rows != row)
        return cls(raters, np.zeros(len(raters.rows), bool))

    def pooled(self, weights: Floats) -> Floats:
        """These weights, one for each score, made safe for the private scores among them.

        An item's private scores count equally, or not at all if fewer than three would count.
        """
        pooled = np.flatnonzero(self.private & (weights != 0))
        places = self.raters.places[pooled]
        counts, totals = np.bincount(places), np.bincount(places, abs(weights[pooled]))
        weights = weights.astype(np.float64)
        each = totals / np.maximum(counts, 1) * (counts >= CROWD)
        weights[pooled] = np.sign(weights[pooled]) * each[places]
        return weights


class SeenTable:
    """Holds the scores of trusted members other than the viewer, fetched in one call."""

    def __init__(
        self, matrix: RatingMatrix, viewer: int, seen: SeenScores, families: Ints, singles: Ints
    ) -> None:
        """`families` are items with all their relatives, and `singles` are any others."""
        self._items, self._viewer, self._families = matrix.items, viewer, np.unique(families)
        self.ids = np.union1d(families, singles).astype(np.int64)
        # Id 0 stands for any unknown item, about which there is nothing to ask.
        unknown = np.count_nonzero(self.ids == 0)
        found = seen(self.ids[unknown:])
        rows = matrix.rows(np.asarray(found.members, np.int64))
        kept = np.flatnonzero((rows >= 0) & (rows != viewer))
        kept = kept[matrix.trusted[rows[kept]]]
        places, scores = np.asarray(found.places, np.int64), np.asarray(found.scores, np.float32)
        self._stated = Raters(rows, places + unknown, scores).at(kept)
        self._all = Opinions(self._stated, np.asarray(found.private, bool)[kept])
        if self._items.has_albums:
            self._all = self._with_stand_ins(max(matrix.height, 1))

    def holds(self, ids: Ints) -> Bools:
        return places_in(self.ids, ids) >= 0

    def holds_family(self, ids: Ints) -> Bools:
        return places_in(self._families, ids) >= 0

    def stated(self, silent: Ints, own: tuple[Ints, Floats]) -> Raters:
        """By place among `ids`, with the viewer's `own` items and scores, less the `silent` ids."""
        others = self._stated
        if len(silent):
            others = others.at(~np.isin(self.ids, silent)[others.places])
        places = places_in(self.ids, own[0])
        return others.plus(
            Raters(np.full(len(places), self._viewer), places, own[1]).at(places >= 0)
        )

    def opinions(self, ids: Ints) -> Opinions:
        """Of distinct items, with stand-ins. An item that the table does not hold has none."""
        held = places_in(self.ids, ids)
        place_of = np.full(len(self.ids) + 1, -1)
        place_of[held] = np.arange(len(ids))
        (rows, places, scores), private = self._all
        places = place_of[places]
        kept = np.flatnonzero(places >= 0)
        return Opinions(Raters(rows, places, scores).at(kept), private[kept])

    def _with_stand_ins(self, height: int) -> Opinions:
        """A stand-in is private if any album behind it is."""
        (rows, places, scores), private = self._all
        artists = self._items.artists_among(self.ids)[places]
        albums = artists >= 0
        cells, groups = np.unique(artists[albums] * height + rows[albums], return_inverse=True)
        means = np.bincount(groups, scores[albums]) / np.bincount(groups)
        hidden = np.bincount(groups, private[albums]) > 0
        lacking = ~among(cells, places[~albums] * height + rows[~albums])
        extra = Raters(cells % height, cells // height, means.astype(np.float32)).at(lacking)
        return Opinions(self._stated.plus(extra), np.append(private, hidden[lacking]))


def opinions_of(matrix: RatingMatrix, row: int, ids: Ints, seen: SeenScores | None) -> Opinions:
    """What everyone but the member in `row` gave some distinct items, as far as it may be used."""
    if seen is None or not len(ids):
        return Opinions.of_everyone(matrix, row, matrix.columns(ids))
    artists = ids[matrix.items.parents[ids] == 0]
    return SeenTable(matrix, row, seen, with_families(matrix, artists), ids).opinions(ids)


def with_families(matrix: RatingMatrix, ids: Ints) -> Ints:
    """The items, their artists, and those artists' rated albums, the earliest known first."""
    if not matrix.items.has_albums:
        return ids
    artists = matrix.items.families(ids)
    # The spare place at the end is what a column of −1 reads.
    wanted = np.zeros(matrix.width + 1, bool)
    wanted[matrix.columns(artists)] = True
    wanted[-1] = False
    albums = np.flatnonzero(wanted[matrix.artist_columns[: matrix.width]])
    albums = albums[ranks_within(matrix.artist_columns[albums]) < Privacy.MOST_ALBUMS]
    return np.concatenate([ids, artists, matrix.item_ids[albums]])
