"""Choosing what to suggest or warn of: interest × P(love), or its mirror image."""

from collections.abc import Iterable, Iterator

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, largest, ranks_within
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.seen import Opinions
from engine.taste.inputs import SeenScores, Wanted
from engine.taste.model.factors import Model
from engine.taste.model.forecasting import Forecaster, Outlook, chance_above
from engine.taste.model.members import Taste
from engine.taste.model.method import Method
from engine.taste.ranking.candidates import Candidates, Interest, Leads
from engine.taste.results import Pick, Reason
from engine.taste.tuning import CROWD, Picking, Published

# What it cannot predict comes last.
_UNPREDICTED = 1e-6

# A reason, and the item or the genre that it names.
Why = tuple[Reason, int | None, int | None]


class Picker:
    def __init__(
        self, matrix: RatingMatrix, model: Model, forecaster: Forecaster, candidates: Candidates
    ) -> None:
        self._matrix, self._items, self._scale = matrix, matrix.items, matrix.scale
        self._model, self._forecaster, self._candidates = model, forecaster, candidates

    def pick(self, row: int, wanted: Wanted, count: int, *, side: int) -> list[Pick]:
        """What the member would love if `side` is 1, and hate if it is -1."""
        taste = self._model.taste(row)
        open_ = self._items.matching(wanted)
        open_[self._matrix.item_ids[taste.own.columns]] = False
        open_[self._items.known([*wanted.favourites, *wanted.known])] = False
        leads = self._candidates.leads(taste.own, wanted.liked_genres if side > 0 else (), side)
        if wanted.like is None:
            interest = self._candidates.of(leads, albums=wanted.albums)
            weights = interest.total
        else:
            leads, interest, weights = self._resembling(wanted.like, albums=wanted.albums)
            open_[leads.ids] = False
        if wanted.adventurous:
            weights = self._unfamiliar(taste, open_, albums=wanted.albums)
        length = max(Picking.SHORTLIST if side > 0 else Picking.SHORTLIST_TO_AVOID, 4 * count)
        ids = shortlist(weights, open_, length)

        if self._items.genre_count > 1 and wanted.genre is None:
            weights[ids] *= self._genre_variety(ids, interest)
        ids, outlook, order = self._ranked(taste, ids, weights, count, side, wanted.seen)
        picked, places = ids.take(order), order.tolist()
        forecasts = outlook.shown.listed()
        if wanted.adventurous:
            reasons: Iterable[Why] = [(Reason.ADVENTURE, None, None)] * len(places)
        else:
            backed = (side * outlook.backing > Picking.NOTABLE_BACKING) & outlook.forecasts.personal
            reasons = self._reasons(
                picked, leads, interest, wanted, backed.take(order), outlook.raters.take(order)
            )
        rows = zip(picked.tolist(), places, reasons, strict=True)
        return [Pick(item, forecasts[place], *why) for item, place, why in rows]

    def related(self, item: int, allowed: Bools | None, count: int) -> list[int]:
        albums = bool(self._items.parents[item])
        leads, _, weights = self._resembling(item, albums=albums)
        open_ = self._items.matching(Wanted(allowed, albums))
        open_[leads.ids] = False
        ids = shortlist(weights, open_, 10 * count)
        related: list[int] = ids[varied(self._items.families(ids), weights[ids], count)].tolist()
        return related

    def _ranked(
        self,
        taste: Taste,
        ids: Ints,
        weights: Floats,
        count: int,
        side: int,
        seen: SeenScores | None,
    ) -> tuple[Ints, Outlook, Ints]:
        """The finalists of a shortlist, their full forecasts, and the positions of the best."""
        method = self._forecaster.method
        scores, deviations = self._forecaster.sketch(taste, ids)
        if method:
            scores, predicted = self._published_scores(method, taste, ids, scores)
            weights = weights.copy()
            weights[ids[~predicted]] *= _UNPREDICTED
        merit = self._merit(weights[ids], scores, deviations, side)
        # The full forecast may put a finalist on the wrong side; then more of them are tried.
        for length in (count + 2, 6 * count):
            finalists = ids[varied(self._items.families(ids), merit, length)]
            outlook = self._forecaster.outlook(taste, finalists, seen)
            scores = outlook.forecasts.scores
            order: Ints = np.arange(len(finalists))
            if not method:
                final = self._merit(weights[finalists], scores, outlook.deviations, side)
                order = largest(final, len(final))
            order = order[~self._is_wrong_side(scores[order], side)][:count]
            if len(order) == count or len(finalists) < length:
                break
        return finalists, outlook, order

    def _genre_variety(self, ids: Ints, interest: Interest) -> Floats:
        """Of items in order that are there for one genre alone, each next one counts for less."""
        genres = self._fondest_genres(ids, interest) * (interest.genre[ids] > interest.company[ids])
        return 1 / (1 + ranks_within(genres) * (genres > 0) / 2)

    def _fondest_genres(self, ids: Ints, interest: Interest) -> Ints:
        genres = self._items.genres[ids]
        fondest: Ints = genres[np.arange(len(ids)), interest.fondness[genres].argmax(axis=1)]
        return fondest

    def _resembling(self, item: int, *, albums: bool) -> tuple[Leads, Interest, Floats]:
        """Items that share an item's audience or genres, and divide opinion the way it does."""
        ids = self._items.known([item])
        ids = np.unique([ids, self._items.families(ids)])
        leads = Leads(ids, np.ones(len(ids)), np.ones(len(ids)))
        interest = self._candidates.of(leads, albums=albums)
        weights = interest.company + interest.genre + 0.1 * interest.artist
        weights /= (self._candidates.audience() + 1e-3) ** 0.3
        if (column := self._matrix.columns(self._items.known([item]))[0]) >= 0:
            vectors = self._model.items.vectors()
            lengths = np.sqrt(np.square(vectors).sum(axis=1) + 0.05)
            cosines = vectors @ vectors[column] / (lengths * lengths[column])
            weights[self._matrix.item_ids[: self._matrix.width]] *= (1 + cosines) ** 2
        return leads, interest, weights

    def _unfamiliar(self, taste: Taste, open_: Bools, *, albums: bool) -> Floats:
        """Well-known items, of the fifth to which the member's ratings lead least."""
        rated = self._matrix.item_ids[taste.own.columns]
        interest = self._candidates.of(Leads(rated, *np.ones((2, len(rated)))), albums=albums)
        audience = self._candidates.audience()
        ids = shortlist(audience, open_ & (interest.artist == 0), 6 * Picking.SHORTLIST)
        nearness = (interest.company[ids] + interest.genre[ids]) / audience[ids]
        ids = ids[largest(-nearness, len(ids) // 5 + 1)]
        weights = np.zeros_like(audience)
        weights[ids] = np.sqrt(audience[ids])
        return weights

    def _published_scores(
        self, method: Method, taste: Taste, ids: Ints, otherwise: Floats
    ) -> tuple[Floats, Bools]:
        """The method's scores, shrunk toward the item's and the member's means by their weight."""
        matrix, mean = self._matrix, self._model.standard.mean
        columns = matrix.columns(ids)
        rated, columns = columns >= 0, columns[columns >= 0]
        opinions = Opinions.of_everyone(matrix, taste.row, columns)
        scores, support = method.predict(taste.row, columns, opinions)
        totals = np.bincount(opinions.raters.places, opinions.raters.scores, len(columns))
        usual = (totals + 5 * mean) / (matrix.counts[columns] + 5)
        usual += (taste.scores - mean).sum() / (len(taste.scores) + 5)
        support = np.where(np.isnan(scores), 0, support)
        shrunk, trust = otherwise.copy(), support / (support + Published.DOUBT)
        shrunk[rated] = usual + trust * np.nan_to_num(scores - usual)
        predicted = rated.copy()
        predicted[rated] = (support > 0) & (matrix.counts[columns] >= CROWD)
        return shrunk, predicted

    def _merit(self, weights: Floats, scores: Floats, deviations: Floats, side: int) -> Floats:
        bar = self._scale.midpoint + side * self._scale.span / 4
        merit = weights * chance_above(side * bar, side * scores, deviations)
        return merit * ~self._is_wrong_side(scores, side)

    def _is_wrong_side(self, scores: Floats, side: int) -> Bools:
        """Whether an item is not worth suggesting, or not worth a warning."""
        if side > 0:
            return scores < self._scale.midpoint
        return scores > self._scale.midpoint + self._scale.span / 20

    def _reasons(
        self,
        ids: Ints,
        leads: Leads,
        interest: Interest,
        wanted: Wanted,
        backed: Bools,
        raters: Ints,
    ) -> Iterator[Why]:
        """Name a consideration that did much for each pick, the more particular ones first."""
        items = self._items
        leaders = self._candidates.leaders(leads, ids, albums=wanted.albums)
        parts = (
            part.take(ids).tolist()
            for part in (interest.company, interest.genre, interest.artist, interest.renown)
        )
        for item, leader, is_backed, heard, company, genre, artist, renown in zip(
            ids.tolist(), leaders.tolist(), backed.tolist(), raters.tolist(), *parts, strict=True
        ):
            notable = max(company, genre, artist, 0 if wanted.like else renown) / 3
            if artist > notable:
                yield Reason.SAME_ARTIST, int(items.parents[item]), None
            elif is_backed and wanted.like is None:
                yield Reason.NEIGHBORS, None, None
            elif company > notable and leader:
                yield Reason.SIMILAR_TO, leader, None
            elif genre > notable:
                yield Reason.GENRE, None, int(self._fondest_genres(np.array([item]), interest)[0])
            else:
                famous = heard < CROWD and (items.fame[item] or items.fame[items.parents[item]])
                yield Reason.FAMOUS if famous else Reason.POPULAR, None, None


def shortlist(weights: Floats, open_: Bools, length: int) -> Ints:
    """The ids of the open items with most weight, if they have any."""
    ids = (open_ & (weights > 0)).nonzero()[0]
    return ids[largest(weights[ids], length)]


def varied(families: Ints, merit: Floats, count: int) -> Ints:
    """The positions with most merit, if they have any, and few from any one family."""
    order = (-merit).argsort(kind="stable")[: np.count_nonzero(merit > 0)]
    taken: dict[int, int] = {}
    chosen: list[int] = []
    for position, family in zip(order.tolist(), families.take(order).tolist(), strict=True):
        if len(chosen) == count:
            break
        taken[family] = taken.get(family, 0) + 1
        if taken[family] <= Picking.MOST_BY_ONE_ARTIST:
            chosen.append(position)
    return np.array(chosen, np.intp)
