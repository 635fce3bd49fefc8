"""Why each pick is on a list, in terms that are true of the calculation."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, cells_of, dense_part
from engine.taste.data.matrix import RatingMatrix
from engine.taste.data.seen import opinions_of
from engine.taste.ranking.candidates import Candidates
from engine.taste.ranking.choice import Choice
from engine.taste.results import Match, Pick, Reason
from engine.taste.tuning import CROWD, Explaining, Picking


class Why(NamedTuple):
    reason: Reason
    because: int | None = None
    genre: int | None = None
    scene: int | None = None


class Explainer:
    """For the picks of one list."""

    def __init__(self, matrix: RatingMatrix, candidates: Candidates, choice: Choice) -> None:
        self._matrix, self._items, self._atlas = matrix, matrix.items, candidates.atlas
        self._candidates, self._choice = candidates, choice
        leads, ids = choice.leads, choice.ids
        self._leads, self._interest, self._ids = leads, choice.interest, ids
        # What they merely know, or only just like, is never given as a reason.
        liked = (leads.warmth >= Explaining.LEAST_WARMTH) & (self._items.parents[leads.ids] == 0)
        self._liked, self._warmth = leads.ids[liked], leads.warmth[liked]
        atlas, rows = self._atlas, self._atlas.rows(ids)
        own = atlas.rows(self._liked)
        # Picks by scenes, and liked leads by the same scenes.
        scenes = atlas.scenes.of_items
        self._scenes = np.unique(scenes.indices[cells_of(scenes, rows)[0]])
        self._in_scenes = dense_part(scenes, rows, self._scenes)
        self._liked_in_scenes = dense_part(scenes, own, self._scenes)
        # Picks by liked leads.
        self._links = (
            dense_part(atlas.backlinks, rows, own) + dense_part(atlas.links, rows, own) / 2
        )
        self._shared = self._in_scenes @ (self._liked_in_scenes > 0).T

    def picks(self) -> list[Pick]:
        choice = self._choice
        outlook, places = choice.outlook, choice.places
        backed = choice.side * outlook.backing[places] > Picking.NOTABLE_BACKING
        backed &= outlook.forecasts.personal[places]
        reasons: Iterable[Why] = [Why(Reason.ADVENTURE)] * len(places)
        if not choice.wanted.adventurous:
            reasons = self._reasons(backed, outlook.raters[places] >= CROWD)
        shown = outlook.shown.at(places).listed()
        return [
            Pick(item, forecast, *why, match, self._open_neighbor(item))
            for item, forecast, why, match in zip(
                self._ids.tolist(), shown, reasons, self._matches(backed), strict=True
            )
        ]

    def _matches(self, backed: Bools) -> list[Match]:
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

    def _reasons(self, backed: Bools, heard: Bools) -> Iterator[Why]:
        """Name a consideration that did much for each pick, the more particular ones first."""
        items, resembling = self._items, self._choice.wanted.like is not None
        parts = np.array([part.take(self._ids) for part in self._interest.parts]).T.tolist()
        for at, item in enumerate(self._ids.tolist()):
            company, atlas, genre, artist, renown = parts[at]
            notable = max(company, atlas, genre, artist, 0 if resembling else renown) / 3
            if artist > notable:
                yield Why(Reason.SAME_ARTIST, int(items.parents[item]))
            elif backed[at] and not resembling:
                yield Why(Reason.NEIGHBORS)
            elif atlas > notable / 3 and (why := self._by_atlas(at)):
                yield why
            elif (
                company > notable
                and (heard[at] or self._candidates.is_played(item))
                and self._leaders[at]
            ):
                yield Why(Reason.SIMILAR_TO, self._leaders[at])
            elif max(genre, atlas) > notable and (fondest := self._fondest_genre(item)):
                yield Why(Reason.GENRE, genre=fondest)
            elif heard[at] and self._raters_agree[at]:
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
        among = self._liked_in_scenes[mates] * self._warmth[mates, None]
        best = int((among.sum(axis=0) * self._in_scenes[at]).argmax())
        mate = self._liked[mates[among[:, best].argmax()]]
        return Why(Reason.SCENE, int(mate), scene=int(self._scenes[best]))

    @cached_property
    def _leaders(self) -> list[int]:
        """For each pick, the well-liked item that brought it into company, or 0."""
        atlas, ids = self._atlas, self._ids
        leaders = self._candidates.leaders(self._leads, ids, Explaining.LEAST_WARMTH)
        leaders[atlas.are_distant(leaders, ids)] = 0
        named: list[int] = leaders.tolist()
        return named

    @cached_property
    def _raters_agree(self) -> Bools:
        """Whether the average that the viewer may be shown is clearly on the side of the advice."""
        choice, scale = self._choice, self._matrix.scale
        opinions = opinions_of(self._matrix, choice.row, self._ids, choice.wanted.seen)
        _, places, scores = opinions.raters
        felt = choice.side * (scores - scale.midpoint) / scale.span
        return np.bincount(places, felt - Explaining.CLEARLY_FELT, len(self._ids)) > 0

    def _open_neighbor(self, item: int) -> int | None:
        """Whose rarity it is, if the viewer may be shown that they love it."""
        matrix, choice = self._matrix, self._choice
        if (other := choice.rarities.get(item)) is None:
            return None
        opinions = opinions_of(matrix, choice.row, np.array([item]), choice.wanted.seen)
        (rows, _, scores), private = opinions
        shown = (rows == other) & ~private & (scores >= matrix.scale.favourite)
        return int(matrix.member_ids[other]) if shown.any() else None

    def _fondest_genre(self, item: int) -> int:
        """The narrowest of its genres that the member is nearly as fond of as of any."""
        genres = self._items.genres[item]
        fondness = self._interest.fondness[genres]
        fond = genres[(fondness > 0) & (fondness >= fondness.max(initial=0) / 2)]
        return int(fond[0]) if len(fond) else 0
