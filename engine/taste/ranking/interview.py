"""What to ask next: something the member is likely to know, whose score would teach the most."""

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints
from engine.taste.data.matrix import RatingMatrix
from engine.taste.inputs import Wanted
from engine.taste.model.factors import Model
from engine.taste.model.gaussians import INPUTS
from engine.taste.ranking.candidates import Candidates, Leads
from engine.taste.ranking.picks import shortlist
from engine.taste.tuning import CROWD, Asking


class Interview:
    def __init__(self, matrix: RatingMatrix, model: Model, candidates: Candidates) -> None:
        self._matrix, self._model, self._candidates = matrix, model, candidates

    def questions(
        self, row: int, wanted: Wanted, unknown: Ints, seeds: Ints, count: int
    ) -> list[int]:
        matrix, items = self._matrix, self._matrix.items
        taste = self._model.taste(row)
        known = matrix.item_ids[taste.own.columns]
        open_ = items.matching(wanted)
        open_[known[taste.own.stated]] = open_[unknown] = False
        asked = list(dict.fromkeys(seeds[open_[seeds]].tolist()))[:count]
        open_[asked] = False

        ids, chances = self._likely_known(open_, wanted, known, unknown, count)
        columns = matrix.columns(ids)
        little_rated = matrix.rater_counts(columns) < CROWD
        moments, steadiness = self._model.items.current(row, ids, columns)
        inputs = moments[:, INPUTS] * np.sqrt(steadiness / self._model.noise)[:, None]
        # A question is worth the doubt that it removes from the other items they may know.
        usage, covariance = (inputs.T * chances) @ inputs, taste.covariance
        # Where nothing is known of the items, other genres are what teaches most.
        freshness = (1 + items.genre_overlap(known, ids).sum(axis=0) * little_rated) ** -0.5

        for _ in range(min(count - len(asked), len(ids))):
            spreads = inputs @ covariance
            doubts = 1 + (spreads * inputs).sum(axis=1)
            worth = chances * freshness * ((spreads @ usage) * spreads).sum(axis=1) / doubts
            turn = len(taste.ids) + len(unknown) + len(asked)
            if (
                turn >= Asking.OPENING
                and turn % Asking.COVER_EVERY == 0
                and worth[little_rated].any()
            ):
                worth *= little_rated
            best = int(worth.argmax())
            asked.append(int(ids[best]))
            # Later questions in one survey allow for what this one is likely to teach.
            taught = np.outer(spreads[best], spreads[best]) / doubts[best]
            covariance = covariance - chances[best] * taught
            freshness *= (
                Asking.SAME_GENRE_AGAIN ** items.genre_overlap(ids[best : best + 1], ids)[0]
            )
            chances[best] = 0
        return asked

    def _likely_known(
        self, open_: Bools, wanted: Wanted, known: Ints, unknown: Ints, count: int
    ) -> tuple[Ints, Floats]:
        """Items worth considering, some little-rated among them, and the chance each is known."""
        matrix, candidates = self._matrix, self._candidates
        usual = candidates.audience() + 1e-6
        leads = Leads(known, np.ones(len(known)), np.ones(len(known)), wanted.liked_genres)
        interest = candidates.of(leads, albums=wanted.albums)
        led = Asking.INTEREST_TO_CHANCE * (interest.company + interest.genre)
        boost = np.ones(len(usual), np.float32)
        if len(wanted.liked_genres):
            boost[~np.isin(matrix.items.genres, wanted.liked_genres).any(axis=1)] = (
                Asking.OTHER_GENRES
            )
        little_rated = open_.copy()
        little_rated[matrix.item_ids[np.flatnonzero(matrix.counts >= CROWD)]] = False
        likely = (usual + led) * boost
        ids = np.union1d(
            shortlist(likely, open_, Asking.SHORTLIST), shortlist(likely, little_rated, count)
        )
        chances = candidates.familiarity.chances(ids, usual, known, unknown) + led[ids]
        return ids, np.minimum(chances, 1) * boost[ids]
