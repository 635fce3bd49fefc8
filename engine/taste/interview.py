"""What to ask next: something the member is likely to know, whose score would teach the most."""

from collections.abc import Sequence

import numpy as np

from engine.taste.appeal import Appeals, Leads
from engine.taste.arrays import Floats, Ints
from engine.taste.gaussians import INPUTS
from engine.taste.inputs import Wanted
from engine.taste.matrix import RatingMatrix
from engine.taste.model import Model
from engine.taste.picks import shortlist
from engine.taste.results import CROWD

_SHORTLIST = 400
# Past the opening questions, one in eight goes to a little-rated item, to cover the catalogue.
_OPENING, _COVER_EVERY = 20, 8
_SAME_GENRE_AGAIN = 0.85
_ANSWER_DOUBT = 3
_GAIN_POWER = 1


class Interview:
    def __init__(self, matrix: RatingMatrix, model: Model, appeals: Appeals) -> None:
        self._matrix, self._model, self._appeals = matrix, model, appeals

    def questions(
        self, row: int, wanted: Wanted, unknown: Ints, seeds: Ints, count: int
    ) -> list[int]:
        matrix, items = self._matrix, self._matrix.items
        taste = self._model.taste(row)
        known = matrix.item_ids[taste.profile.columns]
        open_ = items.matching(wanted)
        open_[taste.ids] = open_[unknown] = False
        asked = list(dict.fromkeys(seeds[open_[seeds]].tolist()))[:count]
        open_[asked] = False

        chances = self._chances_known(known, unknown, wanted)
        little_rated = open_.copy()
        little_rated[matrix.item_ids[: matrix.width][matrix.counts[: matrix.width] >= CROWD]] = (
            False
        )
        ids = np.union1d(
            shortlist(chances, open_, _SHORTLIST), shortlist(chances, little_rated, count)
        )
        moments, steadiness = self._model.beliefs(ids, matrix.columns(ids))
        inputs = moments[:, INPUTS] * np.sqrt(steadiness / self._model.noise)[:, None]
        chances, covariance = chances[ids], taste.covariance.astype(np.float64)
        # Where nothing is known of the items, other genres are what teaches most.
        overlap = items.genre_overlap(ids, known) * little_rated[ids, None]
        freshness = (1 + overlap.sum(axis=1)) ** -0.5

        for _ in range(min(count - len(asked), len(ids))):
            spreads = inputs @ covariance
            doubts = (spreads * inputs).sum(axis=1)
            worth = chances * freshness * np.log1p(doubts) ** _GAIN_POWER
            turn = len(taste.ids) + len(unknown) + len(asked)
            if turn >= _OPENING and turn % _COVER_EVERY == 0 and worth[little_rated[ids]].any():
                worth *= little_rated[ids]
            best = int(worth.argmax())
            asked.append(int(ids[best]))
            # Later questions in one survey allow for what this one is likely to teach.
            covariance -= (
                chances[best] * np.outer(spreads[best], spreads[best]) / (1 + doubts[best])
            )
            freshness *= _SAME_GENRE_AGAIN ** items.genre_overlap(ids[best : best + 1], ids)[0]
            chances[best] = 0
        return asked

    def _chances_known(self, known: Ints, unknown: Ints, wanted: Wanted) -> Floats:
        """By item id: its audience, with the odds moved by what the member did and did not know."""
        audience = np.minimum(self._appeals.audience(), 0.95) + 1e-6
        usual = audience / audience.sum()

        def lift(ids: Ints, genres: Sequence[int] = ()) -> Floats:
            leads = Leads(ids, np.ones(len(ids)), np.ones(len(ids)), genres)
            appeal = self._appeals.of(leads, albums=wanted.albums)
            answers = len(ids) + 3 * len(genres)
            pointed = (appeal.company + appeal.genre) / usual
            return 1 + pointed * (answers / (answers + 10) * 10 / _ANSWER_DOUBT)

        odds = audience / (1 - audience) * lift(known, wanted.liked_genres) / lift(unknown)
        return odds / (1 + odds)
