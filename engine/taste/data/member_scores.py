"""One member's scores, and what an edit does to them.

Beside the stated ratings there are stand-ins: the mean of the member's album scores, in the column
of an artist whom they have not rated.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.taste.arrays import Bools, Floats, Ints, inserted, places_in, removed
from engine.taste.data.columns import Change


class MemberScores(NamedTuple):
    columns: Ints  # rising
    scores: Floats
    stated: Bools  # False for a stand-in

    def at(self, where: slice | Bools | Ints) -> "MemberScores":
        return MemberScores(self.columns[where], self.scores[where], self.stated[where])

    def edited(
        self, row: int, columns: Ints, scores: Floats, *, stated: bool
    ) -> tuple["MemberScores", Change]:
        """Put these scores in these rising columns, where NaN clears one."""
        places = places_in(self.columns, columns)
        had, has = places >= 0, ~np.isnan(scores)
        own: Sequence[NDArray[Any]] = removed(self, places[had]) if np.count_nonzero(had) else self
        if count := np.count_nonzero(has):
            own = inserted(own, (columns[has], scores[has], np.full(count, stated)))
        return MemberScores(*own), Change(row, columns, scores, had, has, stated)

    def with_stand_ins(
        self, row: int, artists: Ints, artist_columns: Ints
    ) -> tuple["MemberScores", Change]:
        """Work out afresh the stand-ins of these rising columns."""
        artists = artists[places_in(self.columns[self.stated], artists) < 0]
        # Place 0 takes everything that is not an album of theirs.
        places = places_in(artists, artist_columns.take(self.columns)) + 1
        counts = np.bincount(places, minlength=len(artists) + 1)[1:]
        totals = np.bincount(places, self.scores, len(artists) + 1)[1:]
        means = totals / np.where(counts, counts, np.nan)
        return self.edited(row, artists, means.astype(np.float32), stated=False)
