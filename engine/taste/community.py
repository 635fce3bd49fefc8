"""One domain's ratings, and everything that can be worked out from them."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Self

import numpy as np

from engine.scale import Scale
from engine.taste.arrays import Bools, Floats, Ints, largest
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.columns import Change
from engine.taste.data.fake_accounts import says
from engine.taste.data.influence import Influence
from engine.taste.data.items import Items
from engine.taste.data.matrix import RatingMatrix
from engine.taste.inputs import Hints, ItemTable, Ratings, SeenScores, Wanted
from engine.taste.model import member_stats
from engine.taste.model.factors import Model
from engine.taste.model.fitting import Progress
from engine.taste.model.forecasting import Forecaster
from engine.taste.model.neighbors import WeightedNeighbors, neighbors_of, verdict
from engine.taste.model.published import METHODS
from engine.taste.model.training import train
from engine.taste.pairs import SideBySide, Stated
from engine.taste.ranking import groups
from engine.taste.ranking.candidates import Candidates
from engine.taste.ranking.choice import Choice
from engine.taste.ranking.interview import Interview
from engine.taste.ranking.picks import Picker
from engine.taste.ranking.reasons import Explainer
from engine.taste.results import (
    Comparison,
    Evidence,
    Forecast,
    Forecasts,
    GroupPick,
    MemberStats,
    Neighbor,
    Neighborhood,
    Pick,
)
from engine.taste.tuning import Fitting, Forecasting

ALGORITHMS = ("ringo", *METHODS)


class Community:
    """Not for two threads at once. Any member or item may be asked about, known or not."""

    def __init__(
        self, matrix: RatingMatrix, model: Model, candidates: Candidates, algorithm: str
    ) -> None:
        self._matrix, self._items = matrix, matrix.items
        self._model, self._candidates = model, candidates
        self._forecaster = Forecaster(matrix, model, algorithm)
        self._picker = Picker(matrix, model, self._forecaster, candidates)
        self._interview = Interview(matrix, model, candidates)
        # One reply asks about the same member's neighbours several times.
        self._last_neighbors: tuple[int, WeightedNeighbors] | None = None

    @classmethod
    def fit(
        cls,
        scale: Scale,
        ratings: Ratings,
        item_table: ItemTable,
        hints: Hints,
        algorithm: str = "ringo",
        *,
        quick: bool = False,
        progress: Progress | None = None,
    ) -> Self:
        """Learn from scratch. `quick` gives a rough model of a large community in a few seconds."""
        matrix = RatingMatrix(scale, ratings, Items(item_table, ratings.items))
        stride = matrix.size // Fitting.QUICK_RATINGS + 1 if quick else 1
        atlas = AtlasMap(matrix.items, hints)
        say = says(matrix, atlas) if stride == 1 else np.ones(matrix.height, np.float32)
        matrix.distrust(say == 0)
        rows = np.flatnonzero(matrix.trusted)[::stride]
        influence = Influence(matrix, say)
        fit = train(matrix, atlas, influence, rows, quick=quick, progress=progress)
        candidates = Candidates(matrix, atlas, influence, rows, hints, quick=quick)
        return cls(matrix, Model(matrix, influence, fit), candidates, algorithm)

    @property
    def size(self) -> int:
        return self._matrix.size

    def add_item(self, item: int, parent: int = 0, genres: Sequence[int] = ()) -> None:
        """List an item. One that is known already takes this artist and these genres."""
        moved = item < len(self._items) and self._items.parents[item] != parent
        self._items.add(item, parent, genres)
        if moved:
            self._note(self._matrix.refile(item))

    def remove_item(self, item: int) -> None:
        """Stop offering an item, whose ratings have been cleared."""
        if item in self._items:
            self._items.listed[item] = False

    def distrusted(self) -> Ints:
        """The ids of the members whose ratings inform nobody else."""
        ids = self._matrix.member_ids[np.flatnonzero(~self._matrix.trusted)]
        return ids[ids > 0]

    def rate(self, member: int, item: int, score: float | None) -> None:
        """Set a rating, or clear it with None."""
        self.rate_many(member, {item: score})

    def rate_many(self, member: int, scores: Mapping[int, float | None]) -> None:
        ids = np.fromiter(scores, np.int64, len(scores))
        values = np.array(list(scores.values()), np.float32)  # None becomes NaN
        self._items.include([item for item, score in scores.items() if score is not None])
        if None in scores.values():
            kept = ~np.isnan(values)
            if self._matrix.row(member) >= 0:
                kept |= self._matrix.columns(self._items.known(ids)) >= 0
            ids, values = ids[kept], values[kept]
        if len(ids):
            self._note(self._matrix.rate(member, ids, values))

    def forget(self, member: int) -> None:
        if self._matrix.row(member) >= 0:
            self._note(self._matrix.forget(member))

    def scores(self, member: int) -> dict[int, float]:
        """The member's stated ratings."""
        ids, scores = self.stated(member)
        return dict(zip(ids.tolist(), scores.tolist(), strict=True))

    def stated(self, member: int) -> Stated:
        """As `scores`, in arrays."""
        columns, scores, stated = self._matrix.member_scores(self._matrix.row(member))
        return Stated(self._matrix.item_ids[columns[stated]], _as_typed(scores[stated]))

    def side_by_side(self, member: int, other: int) -> SideBySide:
        return SideBySide(self.stated(member), self.stated(other), self._matrix.scale)

    def forecast(
        self, member: int, items: Ints | Sequence[int], seen: SeenScores | None = None
    ) -> list[Forecast]:
        """To be shown. With `seen`, here and below, the figures rest on those scores alone."""
        row, ids = self._matrix.row(member), self._items.known(items)
        return self._forecaster.forecasts(row, ids, seen, shown=True).listed()

    def forecasts(self, member: int, items: Ints | Sequence[int]) -> Forecasts:
        """As arrays, for evaluation: a published figure is given however few it rests on."""
        return self._forecaster.forecasts(self._matrix.row(member), self._items.known(items))

    def neighbor_ids(self, member: int) -> Ints:
        """The ids of all the member's neighbours, best first."""
        return self._matrix.member_ids[self._neighbors(member).rows]

    def neighbors(self, member: int, count: int | None = None) -> Neighborhood:
        """How closely the best `count` of them agree."""
        rows, _, (similarity, common) = self._neighbors(member)
        rows = rows[:count]
        columns = (self._matrix.member_ids[rows], np.minimum(similarity[rows], 1), common[rows])
        neighbors = tuple(map(Neighbor, *(column.tolist() for column in columns)))
        return Neighborhood(int(np.count_nonzero(common)), neighbors)

    def evidence(self, member: int, item: int, seen: SeenScores | None = None) -> Evidence:
        matrix = self._matrix
        grounds = self._forecaster.grounds(matrix.row(member), self._items.known([item]), seen)
        figure, count, rounded = verdict(matrix, self._neighbors(member), grounds.opinions(matrix))
        taste, weights = grounds.taste, np.abs(self._forecaster.influences(grounds))
        most = largest(weights, 3)
        most = most[weights[most] > Forecasting.LEAST_INFLUENCE]
        because = zip(taste.ids[most].tolist(), _as_typed(taste.scores[most]).tolist(), strict=True)
        return Evidence(figure, count, tuple(because), rounded)

    def suggest(self, member: int, wanted: Wanted, count: int = 8) -> list[Pick]:
        return self._explained(self._choice(member, wanted, count, side=1))

    def avoid(self, member: int, wanted: Wanted, count: int = 8) -> list[Pick]:
        return self._explained(self._choice(member, wanted, count, side=-1))

    def top(self, member: int, wanted: Wanted, count: int = 8) -> list[int]:
        """The ids of the same items as `suggest` gives, without their reasons."""
        ids: list[int] = self._choice(member, wanted, count, side=1).ids.tolist()
        return ids

    def together(
        self,
        members: Collection[int],
        wanted: Wanted,
        count: int = 8,
        favourites: Mapping[int, Sequence[int]] | None = None,
    ) -> list[GroupPick]:
        """`favourites` are by member."""
        members = sorted(set(members)) or [0]
        tastes = [self._model.taste(self._matrix.row(member)) for member in members]
        loved = [(favourites or {}).get(member, ()) for member in members]
        return groups.picks_for_all(
            self._matrix, self._forecaster, self._candidates, tastes, loved, wanted, count
        )

    def questions(
        self,
        member: int,
        wanted: Wanted,
        unknown: Collection[int] = (),
        seeds: Collection[int] = (),
        count: int = 1,
    ) -> list[int]:
        """What to ask next: `seeds` first, and never what they said they do not know."""
        skipped, first = np.unique(self._items.known(list(unknown))), self._items.known(list(seeds))
        return self._interview.questions(self._matrix.row(member), wanted, skipped, first, count)

    def screenful(
        self, member: int, wanted: Wanted, unknown: Collection[int] = (), count: int = 24
    ) -> list[int]:
        """Names to tick as known: likely ones, but from all over."""
        skipped = self._items.known(list(unknown))
        return self._interview.screenful(
            self._matrix.row(member), wanted, np.unique(skipped), count
        )

    def matching(self, wanted: Wanted) -> Ints:
        """The ids of the items that a list may hold."""
        return np.flatnonzero(self._items.matching(wanted))

    def related(self, item: int, allowed: Bools | None, count: int = 6) -> list[int]:
        return self._picker.related(item, allowed, count) if item in self._items else []

    def stats(self, member: int, seen: SeenScores | None = None) -> MemberStats:
        return member_stats.stats(self._matrix, self._forecaster, self._matrix.row(member), seen)

    def genre_averages(self, member: int) -> tuple[tuple[int, float, int], ...]:
        return member_stats.genre_averages(self._matrix, *self.stated(member))

    def compare(self, member: int, other: int) -> Comparison:
        return member_stats.comparison(
            self._matrix, self._matrix.row(member), self._matrix.row(other)
        )

    def _choice(self, member: int, wanted: Wanted, count: int, side: int) -> Choice:
        row, neighbors = self._matrix.row(member), partial(self._neighbors, member)
        return self._picker.choose(row, wanted, count, neighbors, side=side)

    def _explained(self, choice: Choice) -> list[Pick]:
        return Explainer(self._matrix, self._candidates, choice).picks()

    def _note(self, changes: list[Change]) -> None:
        self._last_neighbors = None
        self._forecaster.note(changes)

    def _neighbors(self, member: int) -> WeightedNeighbors:
        if self._last_neighbors is None or self._last_neighbors[0] != member:
            self._last_neighbors = member, neighbors_of(self._matrix, self._matrix.row(member))
        return self._last_neighbors[1]


def _as_typed(scores: Floats) -> Floats:
    """Without the error that single precision adds to 5.3."""
    return scores.astype(np.float64).round(4)
