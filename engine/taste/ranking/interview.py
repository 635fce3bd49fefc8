"""What to ask next: something the member is likely to know, whose score would teach the most."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from engine.taste.arrays import Bools, Floats, Ints, places_in, shortlist
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.inputs import Wanted
from engine.taste.model.factors import Model
from engine.taste.model.gaussians import INPUTS
from engine.taste.ranking.candidates import Candidates
from engine.taste.tuning import CROWD, Asking

_KEPT_POOLS = 100


class _Pool(NamedTuple):
    """The items worth asking one member about. They are slow to find, and change slowly."""

    genres: Sequence[int]  # that the member had picked
    choice: int  # how many items were open
    answers: int  # how many the member had given when it was drawn
    ids: Ints  # rising
    chances: Floats  # that the member knows each
    raters: Ints
    inputs: Floats  # how a score of each would bear on their bias and taste
    positions: Floats  # in the atlas
    nearness: Floats  # to what they did not know

    def holds(self, ids: Ints) -> Ints:
        """The places of those that it holds."""
        places = places_in(self.ids, ids)
        return places[places >= 0]


class Interview:
    def __init__(self, matrix: RatingMatrix, model: Model, candidates: Candidates) -> None:
        self._matrix, self._model, self._candidates = matrix, model, candidates
        self._pools: LRUCache[int, _Pool] = LRUCache(_KEPT_POOLS)  # by row

    def questions(
        self, row: int, wanted: Wanted, unknown: Ints, seeds: Ints, count: int
    ) -> list[int]:
        matrix, items = self._matrix, self._matrix.items
        taste = self._model.taste(row)
        rated = matrix.item_ids[taste.own.columns[taste.own.stated]]
        open_ = items.matching(wanted)
        open_[rated] = open_[unknown] = False
        asked = list(dict.fromkeys(seeds[open_[seeds]].tolist()))[:count]
        if len(asked) == count:
            return asked
        open_[asked] = False

        pool = self._pool(row, open_, wanted, taste.own, unknown, count)
        ids, inputs, positions = pool.ids, pool.inputs, pool.positions
        chances, little_rated = pool.chances * open_[ids], pool.raters < CROWD
        # That someone knows what everybody knows says little about them.
        telling, ticked = np.zeros(len(ids)), pool.holds(items.known(wanted.known))
        telling[ticked] = (pool.raters[ticked] + Asking.RATERS_DOUBT) ** -Asking.COMMONPLACE
        # A question is worth the doubt that it removes from the other items they may know.
        usage, covariance = (inputs.T * chances) @ inputs, taste.covariance
        # Where nothing is known of the items, other genres are what teaches most.
        overlap = items.total_overlap(matrix.item_ids.take(taste.own.columns), ids)
        nearness = pool.nearness + _nearness(positions[pool.holds(unknown)], positions)
        freshness = ((1 + overlap * little_rated) * (1 + nearness)) ** -0.5

        for _ in range(min(count - len(asked), int(np.count_nonzero(chances)))):
            spreads = inputs @ covariance
            doubts = 1 + np.einsum("ij,ij->i", spreads, inputs)
            worth = chances * freshness * np.einsum("ij,ij->i", spreads @ usage, spreads) / doubts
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
            if len(asked) < count:
                # Later questions in one survey allow for what this one is likely to teach.
                taught = np.outer(spreads[best], spreads[best]) / doubts[best]
                covariance = covariance - chances[best] * taught
                freshness *= self._staleness(ids, positions, best)
                chances[best] = 0
        return asked

    def screenful(self, row: int, wanted: Wanted, unknown: Ints, count: int) -> list[int]:
        """Names that the member is likely to know, from all over, and has not answered about."""
        matrix, items = self._matrix, self._matrix.items
        own, open_ = matrix.member_scores(row), items.matching(wanted)
        open_[matrix.item_ids[own.columns]] = open_[unknown] = False
        open_[items.known([*wanted.favourites, *wanted.known])] = False
        ids, chances = self._likely_known(open_, wanted, own, unknown, count)
        positions, shown = self._candidates.atlas.positions(ids), []
        for _ in range(min(count, len(ids))):
            best = int(chances.argmax())
            shown.append(int(ids[best]))
            chances *= self._staleness(ids, positions, best)
            chances[best] = -1
        return shown

    def _pool(
        self, row: int, open_: Bools, wanted: Wanted, own: MemberScores, unknown: Ints, count: int
    ) -> _Pool:
        """The member's last pool, unless enough has changed to draw it again."""
        matrix, items = self._matrix, self._matrix.items
        ticked = items.known(wanted.known)
        ticked = ticked[open_[ticked]][: Asking.SHORTLIST]
        answers = int(np.count_nonzero(own.stated)) + len(unknown) + len(ticked)
        choice, atlas = int(np.count_nonzero(open_)), self._candidates.atlas
        if (
            (pool := self._pools.get(row))
            and pool.genres == wanted.liked_genres
            and abs(choice - pool.choice) <= Asking.POOL_TURNS
            and 0 <= answers - pool.answers <= Asking.NOTABLE_ANSWERS * pool.answers
            and np.count_nonzero(~open_[pool.ids]) <= Asking.POOL_TURNS
            # A short pool may lack entries that have been added since.
            and len(pool.ids) >= Asking.SHORTLIST
            and (pool.chances[pool.holds(ticked)] == 1).sum() == len(ticked)
        ):
            return pool
        ids, chances = self._likely_known(open_, wanted, own, unknown, count)
        columns, positions = matrix.columns(ids), atlas.positions(ids)
        moments, steadiness = self._model.items.current(row, ids, columns)
        pool = _Pool(
            wanted.liked_genres,
            choice,
            answers,
            ids,
            chances,
            matrix.rater_counts(columns),
            moments[:, INPUTS] * np.sqrt(steadiness / self._model.noise)[:, None],
            positions,
            _nearness(atlas.positions(unknown[-Asking.MOST_ANSWERS :]), positions),
        )
        # Everyone who has yet to rate has the same row.
        if row >= 0:
            self._pools[row] = pool
        return pool

    def _staleness(self, ids: Ints, positions: Floats, asked: int) -> Floats:
        """What is left of each item's worth once the one in this place has been asked about."""
        one = slice(asked, asked + 1)
        by_genre = Asking.SAME_GENRE_AGAIN ** self._matrix.items.total_overlap(ids[one], ids)
        left: Floats = by_genre * Asking.SAME_TASTE_AGAIN ** _nearness(positions[one], positions)
        return left

    def _likely_known(
        self, open_: Bools, wanted: Wanted, own: MemberScores, unknown: Ints, count: int
    ) -> tuple[Ints, Floats]:
        """Items worth considering, some little-rated among them, and the chance each is known."""
        matrix, candidates = self._matrix, self._candidates
        usual = candidates.audience(Asking.FAME_PEOPLE) + 1e-6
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


def _nearness(left: Floats, right: Floats) -> Floats:
    """For each right position, the sum of its squared closeness to the left ones."""
    near: Floats = np.square(np.maximum(left @ right.T, 0)).sum(axis=0)
    return near
