"""What forecasts for some items rest on: every score, or only those that a viewer may use."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, largest, places_in
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.data.seen import Opinions, SeenTable, with_families
from engine.taste.inputs import SeenScores
from engine.taste.model.factors import Model
from engine.taste.model.gaussians import Beliefs
from engine.taste.model.item_similarity import Audiences, ItemSimilarity
from engine.taste.model.members import Taste
from engine.taste.tuning import CROWD, Forecasting, Privacy


class Grounds(NamedTuple):
    taste: Taste
    ids: Ints  # distinct, and not among the taste's ratings
    columns: Ints
    beliefs: Beliefs
    raters: Ints  # how many others rated each
    table: SeenTable | None = None  # with None, every score counts

    def opinions(self, matrix: RatingMatrix) -> Opinions:
        if self.table:
            return self.table.opinions(self.ids)
        return Opinions.of_everyone(matrix, self.taste.row, self.columns)


class Grounding:
    def __init__(self, matrix: RatingMatrix, model: Model, similarity: ItemSimilarity) -> None:
        self._matrix, self._model, self._similarity = matrix, model, similarity

    def unrated(self, taste: Taste, ids: Ints, seen: SeenScores | None) -> Grounds:
        columns = self._matrix.columns(ids)
        if seen and len(ids):
            return self._as_seen(taste, ids, columns, seen)
        raters = self._matrix.rater_counts(columns)
        heard = (
            columns
            if _is_established(taste)
            else np.where(_are_ignored(taste, raters), -1, columns)
        )
        return Grounds(
            taste, ids, columns, self._model.items.current(taste.row, ids, heard), raters
        )

    def held_out(self, taste: Taste, ids: Ints, seen: SeenScores | None) -> Grounds:
        """For items that the member has rated, as if they had not."""
        matrix, items, own = self._matrix, self._model.items, taste.own
        columns = matrix.columns(ids)
        hidden = np.isin(own.columns, columns)
        hidden |= ~own.stated & np.isin(own.columns, matrix.artist_columns[columns])
        taste = self._model.taste(taste.row, own.at(~hidden))
        if seen:
            return self._as_seen(taste, ids, columns, seen)
        raters = matrix.counts[columns] - matrix.trusted[taste.row]
        ignored = _are_ignored(taste, raters)
        beliefs = items.current(taste.row, ids, np.where(ignored, -1, columns))
        solved = ~ignored & ~items.are_settled(columns)
        beliefs.moments[solved] = items.without(taste.row, columns[solved])
        return Grounds(taste, ids, columns, beliefs, raters)

    def related(self, grounds: Grounds) -> tuple[Floats, Bools]:
        """How close each item is to each of the member's, and whether any rater links them."""
        taste, table = grounds.taste, grounds.table
        targets = self._audiences(grounds.ids, grounds.columns, table)
        sources = self._audiences(taste.ids, taste.columns, table)
        related, linked = self._similarity.by_raters(taste.row, targets, sources)
        if self._matrix.items.has_relations:
            related += self._similarity.by_nature(
                grounds.ids, taste.ids, grounds.raters, related.sum(axis=1)
            )
        return related, linked

    def _audiences(self, ids: Ints, columns: Ints, table: SeenTable | None) -> Audiences:
        audiences = self._similarity.audiences(columns)
        # An artist's raters include those of their albums, which the table may lack.
        if table and (whole := table.holds_family(ids)).any():
            raters = table.opinions(ids[whole]).raters
            audiences[whole] = self._similarity.audiences_of(raters, int(whole.sum()))
        return audiences

    def _as_seen(self, taste: Taste, ids: Ints, columns: Ints, seen: SeenScores) -> Grounds:
        """An unseen score could also show through the item's family and the viewer's own ratings.

        So those are solved again too, and then the viewer's taste.
        """
        matrix, model, row = self._matrix, self._model, taste.row
        family, own = with_families(matrix, ids), self._closest_own(taste, ids)
        table = SeenTable(matrix, row, seen, family, own)
        raters = np.bincount(table.opinions(ids).raters.places, minlength=len(ids))
        scores = table.stated(
            silent=ids[_are_ignored(taste, raters)], own=(taste.ids, taste.scores)
        )
        solved = model.items.from_scores(table.ids, scores, table.holds_family(table.ids))

        places, sources = places_in(table.ids, taste.ids), taste.items.at(np.arange(len(taste.ids)))
        sources.put(places >= 0, solved.at(places[places >= 0]))
        basis = MemberScores(taste.columns, taste.scores, np.ones(len(taste.ids), bool))
        taste = model.members.solve(row, taste.own, basis, sources)
        return Grounds(taste, ids, columns, solved.at(table.ids.searchsorted(ids)), raters, table)

    def _closest_own(self, taste: Taste, ids: Ints) -> Ints:
        """The viewer's rated items through which one score could move these forecasts most."""
        movable = np.flatnonzero(~self._model.items.are_settled(taste.columns))
        if len(movable) > Privacy.MOST_OWN:
            related, _ = self.related(self.unrated(taste, ids, None))
            movable = movable[largest(related.max(axis=0)[movable], Privacy.MOST_OWN)]
        return taste.ids[movable]


def _is_established(taste: Taste) -> bool:
    return len(taste.ids) >= Forecasting.ENOUGH_RATINGS


def _are_ignored(taste: Taste, raters: Ints) -> Bools:
    """A newcomer's forecast is nearly the item's mean, so it ignores one or two raters."""
    return (raters < CROWD) & (not _is_established(taste))
