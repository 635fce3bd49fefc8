"""One member's scores, and what an edit does to them.

Beside the stated ratings there are stand-ins: the mean of the member's album scores, in the column
of an artist whom they have not rated.
"""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, inserted, places_in


class MemberScores(NamedTuple):
    columns: Ints  # rising
    scores: Floats
    stated: Bools  # False for a stand-in

    def at(self, where: slice | Bools | Ints) -> "MemberScores":
        return MemberScores(self.columns[where], self.scores[where], self.stated[where])

    def scores_in(self, columns: Ints) -> Floats:
        """With NaN where there is none."""
        places = places_in(self.columns, columns)
        scores = np.full(len(columns), np.nan, np.float32)
        scores[places >= 0] = self.scores[places[places >= 0]]
        return scores

    def rewritten(self, columns: Ints, scores: Floats, *, stated: bool) -> "MemberScores":
        """With these scores in these rising columns, where NaN clears one."""
        rest, places = self, places_in(self.columns, columns)
        if len(places := places[places >= 0]):
            rest = MemberScores._make(np.delete(array, places) for array in self)
        given = ~np.isnan(scores)
        new = MemberScores(columns, scores, np.full(len(columns), stated)).at(given)
        return MemberScores(*inserted(rest, new))

    def with_stand_ins(self, artists: Ints, artist_columns: Ints) -> "MemberScores":
        """With the stand-ins of these rising columns worked out afresh."""
        artists = artists[places_in(self.columns[self.stated], artists) < 0]
        # One spare place at the end takes the −1 of everything that is not an album.
        place_of = np.full(len(artist_columns) + 1, len(artists))
        place_of[artists] = np.arange(len(artists))
        places = place_of[artist_columns[self.columns]]
        counts = np.bincount(places, minlength=len(artists))[: len(artists)]
        totals = np.bincount(places, self.scores, len(artists))[: len(artists)]
        means = np.where(counts > 0, totals / np.maximum(counts, 1), np.nan)
        return self.rewritten(artists, means.astype(np.float32), stated=False)
