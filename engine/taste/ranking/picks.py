"""Choosing what to suggest or warn of: interest × P(love), or its mirror image."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, largest, ranks_within, shortlist
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.seen import Opinions
from engine.taste.inputs import Wanted
from engine.taste.model.factors import Model
from engine.taste.model.forecasting import Forecaster, Outlook, chance_above
from engine.taste.model.members import Taste
from engine.taste.model.method import Method
from engine.taste.model.neighbors import WeightedNeighbors
from engine.taste.ranking.affinity import Sources
from engine.taste.ranking.candidates import Candidates, Interest
from engine.taste.ranking.choice import Choice
from engine.taste.ranking.close_neighbors import CloseNeighbors
from engine.taste.ranking.leads import Leads
from engine.taste.ranking.variety import varied
from engine.taste.tuning import CROWD, Picking, Published

# What it cannot predict comes last.
_UNPREDICTED = 1e-6


class Aim(NamedTuple):
    side: int
    strong: float  # the score that a pick is hoped to pass
    faint: float  # and that which its forecast must reach

    def merit(self, weights: Floats, scores: Floats, deviations: Floats) -> Floats:
        chances = chance_above(self.side * self.strong, self.side * scores, deviations)
        return weights * chances * self.is_reached(scores)

    def is_reached(self, scores: Floats) -> Bools:
        return scores >= self.faint if self.side > 0 else scores <= self.faint


class Picker:
    def __init__(
        self, matrix: RatingMatrix, model: Model, forecaster: Forecaster, candidates: Candidates
    ) -> None:
        self._matrix, self._items, self._scale = matrix, matrix.items, matrix.scale
        self._model, self._forecaster, self._candidates = model, forecaster, candidates

    def choose(
        self,
        row: int,
        wanted: Wanted,
        count: int,
        neighbors: Callable[[], WeightedNeighbors],
        *,
        side: int,
    ) -> Choice:
        """What the member would love if `side` is 1, and hate if it is -1."""
        items, atlas, taste = self._items, self._candidates.atlas, self._model.taste(row)
        open_ = items.matching(wanted)
        leads = self._candidates.leads(taste.own, wanted, side)
        open_[self._matrix.item_ids.take(taste.own.columns)] = open_[leads.ids] = False
        familiar = leads.ids if wanted.albums and side > 0 and wanted.like is None else None
        if wanted.like is None:
            interest = self._candidates.of(leads, open_, albums=wanted.albums)
            weights = interest.total
        else:
            leads, interest, weights = self._resembling(wanted.like, open_, albums=wanted.albums)
        if wanted.adventurous:
            weights = self._unfamiliar(leads, open_, albums=wanted.albums)
        rare: dict[int, int] = {}
        # Among hundreds of people, what hardly any have rated is seldom a good pick.
        intimate = side > 0 and self._matrix.height <= Picking.RARITIES_AMONG
        if (intimate or len(interest.likes.ids)) and wanted.like is None and not wanted.adventurous:
            close = CloseNeighbors(
                self._matrix, self._model.influence, neighbors(), atlas, interest.likes, side
            )
            rare = close.rarities(open_, weights) if intimate else {}
            close.endorse(weights, float(interest.atlas.max()))
        if side < 0 and len(interest.likes.ids):
            # The atlas says what they may come across; scores say what to warn of.
            weights = weights ** (1 / Picking.WARNING_DOUBT)
        length = max(Picking.SHORTLIST if side > 0 else Picking.SHORTLIST_TO_AVOID, 4 * count)
        ids = self._shortlist(weights, open_, length, familiar)
        if items.genre_count > 1 and wanted.genre is None:
            weights[ids] *= self._genre_variety(ids, interest)
        kept = np.zeros(len(ids), bool)
        if rare:
            ids = np.append(ids, np.setdiff1d(list(rare), ids).astype(ids.dtype))
            kept = np.isin(ids, list(rare))

        weights = weights.take(ids)
        aim = self._aim(wanted, side)
        merit = self._sketched(taste, ids, weights, aim)
        plain = wanted.like is None and wanted.depth is None and not wanted.albums
        if len(interest.likes.ids) >= CROWD and side > 0 and plain:
            kept[self._deep_cuts(ids, merit, kept, interest.likes)] = True
        marked = None if familiar is None else np.isin(items.parents[ids], familiar)
        # The full forecast may put a finalist on the wrong side; then more of them are tried.
        for length in (count + 2, 6 * count):
            places, discounts = varied(
                items, atlas, ids, merit, length, marked, kept, interest.likes
            )
            outlook = self._forecaster.outlook(taste, ids[places], wanted.seen)
            order = self._final_order(outlook, weights[places] * discounts, aim)
            order = _keeping_places(order, kept[places], count)
            if len(order) == count or len(places) < length:
                break
        return Choice(row, wanted, side, ids[places[order]], outlook, order, leads, interest, rare)

    def related(self, item: int, allowed: Bools | None, count: int) -> list[int]:
        albums = bool(self._items.parents[item])
        open_ = self._items.matching(Wanted(allowed, albums))
        _, _, weights = self._resembling(item, open_, albums=albums)
        ids = shortlist(weights, open_, 10 * count)
        chosen = varied(self._items, self._candidates.atlas, ids, weights[ids], count)
        related: list[int] = ids[chosen.places].tolist()
        return related

    def _aim(self, wanted: Wanted, side: int) -> Aim:
        midpoint, span = self._scale.midpoint, self._scale.span
        leeway = Picking.LEEWAY * (side > 0 and wanted.is_particular)
        return Aim(side, midpoint + side * span / 4, midpoint - leeway * span)

    def _shortlist(self, weights: Floats, open_: Bools, length: int, familiar: Ints | None) -> Ints:
        """Albums by familiar artists get few places, so they must not crowd out the rest."""
        if familiar is None:
            return shortlist(weights, open_, length)
        theirs = np.isin(self._items.parents, familiar, kind="table")
        new = shortlist(weights, open_ & ~theirs, length)
        ids = np.append(new, shortlist(weights, open_ & theirs, length // 4))
        return ids[largest(weights[ids], len(ids))]

    def _deep_cuts(self, ids: Ints, merit: Floats, kept: Bools, likes: Sources) -> Ints:
        """Someone who keeps to one taste knows its big names, so some places go to lesser ones."""
        centre = likes.weights @ self._candidates.atlas.positions(likes.ids) / likes.weights.sum()
        if centre @ centre < Picking.ONE_TASTE:
            return ids[:0]
        lesser = ~kept & (self._items.fame[ids] < Picking.RARE_FAME)
        return shortlist(merit, lesser, Picking.DEEP_CUTS - int(kept.sum()))

    def _sketched(self, taste: Taste, ids: Ints, weights: Floats, aim: Aim) -> Floats:
        """The merit of a shortlist, by forecasts that are quick to make."""
        scores, deviations = self._forecaster.sketch(taste, ids)
        if method := self._forecaster.method:
            scores, predicted = self._published_scores(method, taste, ids, scores)
            weights = np.where(predicted, weights, _UNPREDICTED * weights)
        return aim.merit(weights, scores, deviations)

    def _final_order(self, outlook: Outlook, weights: Floats, aim: Aim) -> Ints:
        """The finalists that are on the right side, best first by their full forecasts."""
        scores = outlook.forecasts.scores
        order: Ints = np.arange(len(scores))
        if not self._forecaster.method:
            order = largest(aim.merit(weights, scores, outlook.deviations), len(order))
        return order[aim.is_reached(scores[order])]

    def _genre_variety(self, ids: Ints, interest: Interest) -> Floats:
        """Of items in order that are there for one genre alone, each next one counts for less."""
        genres = self._fondest_genres(ids, interest) * (
            interest.genre[ids] > interest.company[ids] + interest.atlas[ids]
        )
        return 1 / (1 + ranks_within(genres) * (genres > 0) / 2)

    def _fondest_genres(self, ids: Ints, interest: Interest) -> Ints:
        genres = self._items.genres[ids]
        fondest: Ints = genres[np.arange(len(ids)), interest.fondness[genres].argmax(axis=1)]
        return fondest

    def _resembling(
        self, item: int, open_: Bools, *, albums: bool
    ) -> tuple[Leads, Interest, Floats]:
        """Items that share an item's audience or genres, and divide opinion the way it does.

        Closes all the others.
        """
        ids = self._items.known([item])
        ids = np.unique([ids, self._items.families(ids)])
        leads, open_[ids] = Leads.loved(ids), False
        interest = self._candidates.of(leads, open_, albums=albums)
        weights = interest.kinship + 0.1 * interest.artist
        weights /= (self._candidates.audience() + 1e-3) ** 0.3
        if (column := self._matrix.columns(self._items.known([item]))[0]) >= 0:
            vectors = self._model.items.vectors()
            lengths = np.sqrt(np.square(vectors).sum(axis=1) + 0.05)
            cosines = vectors @ vectors[column] / (lengths * lengths[column])
            weights[self._matrix.item_ids[: self._matrix.width]] *= (1 + cosines) ** 2
        likely = shortlist(weights, open_, Picking.RESEMBLING)
        open_[:] = False
        open_[likely[~self._candidates.atlas.are_distant(likely, ids[:1])]] = True
        return leads, interest, weights

    def _unfamiliar(self, leads: Leads, open_: Bools, *, albums: bool) -> Floats:
        """Well-known items, of the fifth to which the member's ratings lead least."""
        interest = self._candidates.of(Leads.loved(leads.ids), open_, albums=albums)
        audience = self._candidates.audience()
        ids = shortlist(audience, open_ & (interest.artist == 0), 6 * Picking.SHORTLIST)
        nearness = interest.kinship[ids] / audience[ids]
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


def _keeping_places(order: Ints, kept: Bools, count: int) -> Ints:
    """The first `count` in this order, but with all of those whose places are kept."""
    if places := int(np.count_nonzero(kept := kept[order])):
        order = order[kept | ((~kept).cumsum() <= count - places)]
    return order[:count]
