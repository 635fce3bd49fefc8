"""What to ask next: something the member is likely to know, whose score would teach the most."""

from dataclasses import replace

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, shortlist
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.inputs import Wanted
from engine.taste.model.factors import Model
from engine.taste.model.gaussians import INPUTS
from engine.taste.ranking.candidates import Candidates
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

        ids, chances = self._likely_known(open_, wanted, taste.own, unknown, count)
        columns = matrix.columns(ids)
        raters = matrix.rater_counts(columns)
        little_rated = raters < CROWD
        # That someone knows what everybody knows says little about them.
        telling = np.isin(ids, wanted.known) / (raters + Asking.RATERS_DOUBT) ** Asking.COMMONPLACE
        moments, steadiness = self._model.items.current(row, ids, columns)
        inputs = moments[:, INPUTS] * np.sqrt(steadiness / self._model.noise)[:, None]
        # A question is worth the doubt that it removes from the other items they may know.
        usage, covariance = (inputs.T * chances) @ inputs, taste.covariance
        # Where nothing is known of the items, other genres are what teaches most.
        freshness = (1 + items.genre_overlap(known, ids).sum(axis=0) * little_rated) ** -0.5
        if len(unknown):
            near = self._candidates.atlas.closeness(unknown[-Asking.MOST_ANSWERS :], ids)
            freshness /= np.sqrt(1 + (near * near).sum(axis=0))

        for _ in range(min(count - len(asked), len(ids))):
            spreads = inputs @ covariance
            doubts = 1 + (spreads * inputs).sum(axis=1)
            worth = chances * freshness * ((spreads @ usage) * spreads).sum(axis=1) / doubts
            if (worth * telling).any():
                worth *= telling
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
            freshness *= self._staleness(ids[best : best + 1], ids)
            chances[best] = 0
        return asked

    def screenful(self, row: int, wanted: Wanted, unknown: Ints, count: int) -> list[int]:
        """Names that the member is likely to know, from all over, and has not answered about."""
        matrix, items = self._matrix, self._matrix.items
        own, open_ = matrix.member_scores(row), items.matching(wanted)
        open_[matrix.item_ids[own.columns]] = open_[unknown] = False
        open_[items.known([*wanted.favourites, *wanted.known])] = False
        ids, chances = self._likely_known(open_, wanted, own, unknown, count)
        shown = []
        for _ in range(min(count, len(ids))):
            best = int(chances.argmax())
            shown.append(int(ids[best]))
            chances *= self._staleness(ids[best : best + 1], ids)
            chances[best] = -1
        return shown

    def _staleness(self, asked: Ints, ids: Ints) -> Floats:
        """What is left of each item's worth once one like it has been asked about."""
        by_genre = Asking.SAME_GENRE_AGAIN ** self._matrix.items.genre_overlap(asked, ids)[0]
        near = self._candidates.atlas.closeness(asked, ids)[0]
        left: Floats = by_genre * Asking.SAME_TASTE_AGAIN ** (near * near)
        return left

    def _likely_known(
        self, open_: Bools, wanted: Wanted, own: MemberScores, unknown: Ints, count: int
    ) -> tuple[Ints, Floats]:
        """Items worth considering, some little-rated among them, and the chance each is known."""
        matrix, candidates = self._matrix, self._candidates
        usual = candidates.audience() + 1e-6
        leads = candidates.leads(own, wanted)
        known = leads.ids
        # Even a dislike shows where they have been listening.
        leads = replace(leads, weights=np.ones(len(known)), warmth=np.maximum(leads.warmth, 0.3))
        led = Asking.INTEREST_TO_CHANCE * candidates.of(leads, open_, albums=wanted.albums).kinship
        boost = np.ones(len(usual), np.float32)
        if len(wanted.liked_genres):
            boost[~matrix.items.of_genres(wanted.liked_genres)] = Asking.OTHER_GENRES
        little_rated = open_.copy()
        little_rated[matrix.item_ids[np.flatnonzero(matrix.counts >= CROWD)]] = False
        likely = (usual + led) * boost
        ids = np.union1d(
            shortlist(likely, open_, Asking.SHORTLIST), shortlist(likely, little_rated, count)
        )
        ticked = matrix.items.known(wanted.known)
        ids = np.union1d(ids, ticked := ticked[open_[ticked]][: Asking.SHORTLIST])
        chances = candidates.familiarity.chances(ids, usual, known, unknown) + led[ids]
        return ids, np.where(
            np.isin(ids, ticked), 1, np.minimum(chances, Asking.UNTICKED) * boost[ids]
        )
