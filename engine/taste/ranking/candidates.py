"""Which items are a member's kind of thing, whatever score they would give them.

The highest predictions alone make a poor list: they are obscure items that a few people loved.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.taste.arrays import Bools, Floats, Ints, filtered, shortlist
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.guessed_genres import guessed_genres
from engine.taste.data.influence import Influence
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.member_scores import MemberScores
from engine.taste.inputs import Hints, Wanted
from engine.taste.ranking.affinity import Affinity, Sources
from engine.taste.ranking.familiarity import Familiarity
from engine.taste.ranking.leads import Leads
from engine.taste.ranking.relevance import Relevance
from engine.taste.tuning import CROWD, Interests, Picking

_LEAST_AUDIENCE = 1e-6


@dataclass(frozen=True, slots=True)
class Interest:
    """By item id, the share of attention that each consideration earns an item."""

    company: Floats  # the same people rated it and the leads
    atlas: Floats  # the atlas ties it to the leads
    genre: Floats
    artist: Floats  # it is an album of one of the leads
    renown: Floats
    fondness: Floats  # by genre
    likes: Sources

    @property
    def parts(self) -> tuple[Floats, ...]:
        return self.company, self.atlas, self.genre, self.artist, self.renown

    @property
    def kinship(self) -> Floats:
        return self.company + self.atlas + self.genre

    @property
    def total(self) -> Floats:
        return self.kinship + self.artist + self.renown


class Candidates:
    def __init__(
        self,
        matrix: RatingMatrix,
        atlas: AtlasMap,
        influence: Influence,
        rows: Ints,
        hints: Hints,
        *,
        quick: bool,
    ) -> None:
        self._matrix, items = matrix, matrix.items
        self._influence, self.atlas, self._affinity = influence, atlas, Affinity(items, atlas)
        table = influence.trimmed(matrix.table(stand_ins=True), rows)
        ids = matrix.item_ids.astype(np.int32)[table.indices]
        layout = (influence.reach[rows].repeat(np.diff(table.indptr)), ids, table.indptr)
        chosen = sparse.csr_array(layout, shape=(len(rows), len(items)))
        if items.genre_count > 1:
            loved = filtered(chosen, table.data >= matrix.scale.favourite)
            items.guessed = guessed_genres(items, loved.astype(bool).astype(np.float32))
        hinted = items.known(hints.items)
        listeners, places = np.unique(hints.listeners[hinted > 0], return_inverse=True)
        cells = (np.ones(len(places), bool), (places, hinted[hinted > 0]))
        favourites = sparse.csr_array(cells, shape=(len(listeners), len(items))).astype(np.float32)
        if len(listeners):
            chosen = sparse.vstack([chosen, favourites], format="csr")
        self._listeners, self._played = len(listeners), favourites.sum(axis=0)
        # Artists and albums are modelled apart, or an artist would be explained by their albums.
        is_album = items.parents[chosen.indices] > 0
        artists = filtered(chosen, ~is_album)
        self._artists = Relevance.learn(artists, quick=quick)
        self._albums = Relevance.learn(filtered(chosen, is_album), quick=quick)
        self.familiarity = Familiarity(items, atlas, artists)

    def leads(self, own: MemberScores, wanted: Wanted | None = None, side: int = 1) -> Leads:
        """From a member's ratings, toward what they like if `side` is 1 and dislike if it is -1."""
        scale, own = self._matrix.scale, self._influence.best_known(own)
        warmth = (own.scores - scale.midpoint) * (2 * side / scale.span)
        weights = 1 + Interests.TILT * np.minimum(warmth, 0)
        ids, items = self._matrix.item_ids[own.columns], self._matrix.items
        if wanted is None or side < 0:
            return Leads(ids, weights, warmth)
        leads = Leads(ids, weights, warmth, wanted.liked_genres)
        for listed, fondness in ((wanted.favourites, 1), (wanted.known, Interests.KNOWN)):
            if len(listed):
                ids = items.known(listed)
                leads = leads.plus(np.append(ids, items.parents[ids]), fondness)
        return leads

    def is_played(self, item: int) -> bool:
        """Whether a crowd of outside listeners has it among their favourites."""
        return item < len(self._played) and bool(self._played[item] >= CROWD)

    def audience(self, guessers: int = Interests.FAME_PEOPLE) -> Floats:
        """By item id, roughly the share of people who know it. The atlas counts as `guessers`."""
        matrix, items = self._matrix, self._matrix.items
        known = guessers * items.fame
        # However many outsiders there are, they weigh no more than a small server does.
        outsiders = min(self._listeners, 3 * guessers)
        if outsiders:
            known[: len(self._played)] += self._played * (outsiders / self._listeners)
        known[matrix.item_ids[: matrix.width]] += self._influence.audiences()
        if items.has_albums:
            known += 0.05 * known[items.parents]
        return known / (matrix.height + outsiders + guessers)

    def of(self, leads: Leads, open_: Bools, *, albums: bool) -> Interest:
        """The atlas's share is spent on the open items alone."""
        items = self._matrix.items
        audience, sources = self.audience(), self._affinity.sources(leads)
        doubt = Interests.TRUSTED_PEOPLE + Interests.ATLAS_PEOPLE * sources.coverage
        company = self._artists.shares(leads.ids, leads.weights, len(items), doubt)
        if (news := self._influence.news) > Interests.NOTABLE_NEWS:
            lately = self._recent_company(leads, doubt)
            company += min(news, 1) * (lately - company * lately.sum())
        atlas = np.zeros(len(items), np.float32)
        if sources.coverage:
            if albums:
                open_ = np.bincount(items.parents[open_], minlength=len(items)) > 0
                open_[leads.ids] = False
            kept = shortlist(company, open_, 2 * Picking.SHORTLIST)
            ids, chances, suits = self._affinity.chances(sources, open_, audience, kept)
            unproven = (1 - float(company.sum())) * sources.coverage
            atlas[ids] = Interests.ATLAS_SHARE * unproven * _shares(chances)
            if len(kept):
                # What a few people rated together is mostly chance, unless it also suits.
                raters = self._matrix.rater_counts(self._matrix.columns(kept))
                few = CROWD / np.maximum(raters, CROWD)
                # Where none of it suits, the least unsuitable must not gain by comparison.
                least = few * Interests.LEAST_SUITING * (suits @ _shares(chances))
                suits = suits[ids.searchsorted(kept)]
                usual = np.maximum(suits @ company[kept] / company[kept].sum(), least)
                company[kept] *= (suits / usual) ** (Interests.SUITABILITY * unproven * few)
        artist = genre = np.zeros(len(items), np.float32)
        if items.has_albums:
            audience *= (items.parents > 0) == albums
        if albums:
            company, atlas, artist = self._of_albums(leads, company, atlas, audience, doubt)
        rest = max(1 - float((company + atlas).sum()), 0.01)
        fondness: Floats = np.zeros(items.genre_count)
        if items.genre_count > 1:
            fondness = self._fondness(leads)
            fit = np.maximum(items.genre_sums(fondness), 0)
            genre = (
                rest
                * Interests.GENRE_SHARE
                * _shares(np.square(fit * (audience + _LEAST_AUDIENCE)))
            )
            rest -= float(genre.sum())
        return Interest(
            company,
            atlas,
            genre,
            artist,
            rest * _shares(audience * audience),
            fondness,
            sources.liked,
        )

    def leaders(self, leads: Leads, targets: Ints, least_warmth: float) -> Ints:
        """For each target, the liked lead that does most to bring it into company, or 0."""
        if not (len(leads.ids) and self._artists.people):
            return np.zeros_like(targets)
        artists = self._matrix.items.families(targets)
        pulls = self._artists.between(leads.ids, artists)
        if (artists != targets).any():
            pulls = 0.1 * pulls + self._albums.between(leads.ids, targets)
        pulls = pulls.T * leads.weights
        liked = pulls * (leads.warmth > 0)
        best, every = liked.argmax(axis=1), np.arange(len(targets))
        # A liked item is no reason if it pulls far less than one that the member did not like.
        telling = 3 * liked[every, best] > np.maximum(pulls[every, pulls.argmax(axis=1)], 0)
        leaders: Ints = leads.ids.take(best) * (telling & (leads.warmth[best] >= least_warmth))
        return leaders

    def _of_albums(
        self, leads: Leads, company: Floats, atlas: Floats, audience: Floats, doubt: float
    ) -> tuple[Floats, Floats, Floats]:
        """Interest by company, atlas and artist. An artist's is shared among their albums."""
        parents = self._matrix.items.parents
        portions = (audience + _LEAST_AUDIENCE) * (parents > 0)
        portions /= np.maximum(
            np.bincount(parents, portions).astype(np.float32)[parents], _LEAST_AUDIENCE
        )
        direct = self._albums.shares(leads.ids, leads.weights, len(parents), doubt)
        lacking = 1 - float(direct.sum())
        liked = np.zeros_like(direct)
        liked[leads.ids] = np.maximum(leads.warmth, 0)
        by_artist = (Interests.ARTIST_SHARE + lacking) * _shares(liked[parents] * portions)
        # The best place to start with an artist is not worth less for their having made others.
        best = np.full(len(parents), _LEAST_AUDIENCE, portions.dtype)
        np.maximum.at(best, parents, portions)
        by_atlas = float(atlas.sum()) * _shares((atlas / best)[parents] * portions)
        return direct + lacking * company[parents] * portions, lacking * by_atlas, by_artist

    def _recent_company(self, leads: Leads, doubt: float) -> Floats:
        """What those who share the leads have rated since the fit."""
        matrix = self._matrix
        columns = matrix.columns(leads.ids)
        rows, places, _ = matrix.raters(columns[columns >= 0])
        shared = np.bincount(rows, leads.weights[columns >= 0][places], matrix.height)
        closeness = shared**2 * self._influence.timely_reach()
        rows, columns = matrix.by_item.recent(closeness > 0)
        ids = matrix.item_ids[columns]
        telling = (matrix.items.parents[ids] == 0) & ~np.isin(ids, leads.ids)
        totals = np.bincount(ids[telling], closeness[rows[telling]], len(matrix.items))
        people = np.count_nonzero(np.bincount(rows[telling]))
        return people / (people + doubt) * _shares(totals.astype(np.float32))

    def _fondness(self, leads: Leads) -> Floats:
        items = self._matrix.items
        picked = np.zeros(items.genre_count)
        picked[[genre for genre in leads.genres if 0 < genre < len(picked)]] = 1
        totals = items.genre_totals(leads.ids, leads.warmth) + picked
        counts = items.genre_totals(leads.ids, np.ones(len(leads.ids))) + picked
        fondness: Floats = totals / np.sqrt(counts + 1)
        return fondness


def _shares(values: Floats) -> Floats:
    total = values.sum()
    return values / total if total > 0 else values
