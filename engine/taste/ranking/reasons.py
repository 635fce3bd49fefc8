"""Why each pick is on a list, in terms that are true of the calculation."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints
from engine.taste.data.matrix import RatingMatrix
from engine.taste.ranking.candidates import Candidates, Interest
from engine.taste.ranking.leads import Leads
from engine.taste.results import Match, Reason
from engine.taste.tuning import CROWD, Explaining


class Why(NamedTuple):
    reason: Reason
    because: int | None = None
    genre: int | None = None
    scene: int | None = None


class Explainer:
    """For the picks of one list."""

    def __init__(
        self,
        matrix: RatingMatrix,
        candidates: Candidates,
        leads: Leads,
        interest: Interest,
        ids: Ints,
    ) -> None:
        self._matrix, self._items, self._atlas = matrix, matrix.items, candidates.atlas
        self._candidates, self._leads, self._interest, self._ids = candidates, leads, interest, ids
        # What they merely know, or only just like, is never given as a reason.
        liked = (leads.warmth >= Explaining.LEAST_WARMTH) & (self._items.parents[leads.ids] == 0)
        self._liked, self._warmth = leads.ids[liked], leads.warmth[liked]
        atlas, rows = self._atlas, self._atlas.rows(ids)
        own = atlas.rows(self._liked)
        # Picks by liked leads.
        self._links: Floats = np.zeros((len(ids), len(own)))
        self._shared: Floats = np.zeros((len(ids), len(own)))
        if len(own) and not atlas.is_empty:
            self._links = (atlas.backlinks[rows] + atlas.links[rows] / 2)[:, own].toarray()
            self._shared = (atlas.scenes.of_items[rows] @ atlas.scenes.holding[own].T).toarray()

    def matches(self, backed: Bools) -> list[Match]:
        """By how many liked things are linked to each or lie near it, and by neighbours."""
        near = self._atlas.closeness(self._ids, self._liked)
        # For what has no links of its own, a scene is the closest tie that there is.
        linked = self._atlas.linked[self._atlas.rows(self._liked)]
        by_scene = np.where(linked, Explaining.SCENE_TIE, 1) * np.minimum(self._shared, 1)
        ties = np.maximum(self._links > 0, np.maximum(by_scene, Explaining.SCENE_TIE * near))
        support = ties @ np.sqrt(self._warmth) + Explaining.BACKING * backed
        support += self._interest.artist[self._ids] > 0
        # More is asked of a long library, which has some tie to nearly everything.
        length = max(len(self._liked), 1) / Explaining.USUAL_LIKES
        support /= max(length, 1) ** 0.5
        # Less is asked of a short one: a tie to one of four favourites is no long shot.
        strong = support >= Explaining.STRONG * min(length, 1) ** Explaining.FEW_LIKES_STRONG
        # Nor is a name that many love, on a weaker tie.
        fame = self._items.fame[self._items.families(self._ids)]
        support *= np.maximum(fame / Explaining.FAMOUS, 1) ** Explaining.SAFE_BET
        good = support >= Explaining.GOOD * min(length, 1) ** Explaining.FEW_LIKES_GOOD
        return [
            Match.STRONG if is_strong else Match.GOOD if is_good else Match.LONG_SHOT
            for is_strong, is_good in zip(strong, good, strict=True)
        ]

    def reasons(
        self, backed: Bools, raters: Ints, agreed: Bools, *, resembling: bool
    ) -> Iterator[Why]:
        """Name a consideration that did much for each pick, the more particular ones first."""
        items, interest = self._items, self._interest
        leaders = self._candidates.leaders(self._leads, self._ids)
        for at, item in enumerate(self._ids.tolist()):
            company, atlas, genre, artist, renown = (float(part[item]) for part in interest.parts)
            notable = max(company, atlas, genre, artist, 0 if resembling else renown) / 3
            heard = raters[at] >= CROWD
            if artist > notable:
                yield Why(Reason.SAME_ARTIST, int(items.parents[item]))
            elif backed[at] and not resembling:
                yield Why(Reason.NEIGHBORS)
            elif atlas > notable / 3 and (why := self._by_atlas(at)):
                yield why
            elif (
                company > notable
                and (heard or self._candidates.is_played(item))
                and self._go_together(int(leaders[at]), item)
            ):
                yield Why(Reason.SIMILAR_TO, int(leaders[at]))
            elif max(genre, atlas) > notable and (fondest := self._fondest_genre(item)):
                yield Why(Reason.GENRE, genre=fondest)
            elif heard and agreed[at]:
                yield Why(Reason.POPULAR)
            elif items.fame[item] >= Explaining.FAMOUS:
                yield Why(Reason.FAMOUS)
            else:
                yield Why(
                    Reason.ACCLAIMED
                    if items.acclaim[item] >= Explaining.ACCLAIMED
                    else Reason.OTHER
                )

    def _by_atlas(self, at: int) -> Why | None:
        """The strongest link from something liked, or else the scene that holds most of those."""
        if self._links[at].any():
            return Why(
                Reason.SIMILAR_TO, int(self._liked[(self._links[at] * self._warmth).argmax()])
            )
        if not len(mates := self._shared[at].nonzero()[0]):
            return None
        scenes = self._atlas.scenes.of_items
        own = scenes[self._atlas.rows(self._ids[at : at + 1])]
        among = scenes[self._liked[mates]][:, own.indices].toarray() * self._warmth[mates, None]
        best = int((among.sum(axis=0) * own.data).argmax())
        mate = self._liked[mates[among[:, best].argmax()]]
        return Why(Reason.SCENE, int(mate), scene=int(own.indices[best]))

    def _go_together(self, leader: int, item: int) -> bool:
        """A few people who happen to know both do not make two distant things alike."""
        pair = np.array([leader, item])
        if not leader or self._leads.warmth[self._leads.ids == leader][0] < Explaining.LEAST_WARMTH:
            return False
        if self._atlas.holds(pair).all():
            return bool(
                self._atlas.closeness(pair[:1], pair[1:])[0, 0] >= Explaining.LEAST_CLOSENESS
            )
        return True

    def _fondest_genre(self, item: int) -> int:
        """The narrowest of its genres that the member is nearly as fond of as of any."""
        genres = self._items.genres[item]
        fondness = self._interest.fondness[genres]
        fond = genres[(fondness > 0) & (fondness >= fondness.max(initial=0) / 2)]
        return int(fond[0]) if len(fond) else 0
