"""What the atlas says a member is likely to love, given what they love already."""

from typing import NamedTuple

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints, among, largest, shortlist, weighted_rows
from engine.taste.data.atlas_map import AtlasMap
from engine.taste.data.items import Items
from engine.taste.ranking.leads import Leads
from engine.taste.tuning import Drawing


class Sources(NamedTuple):
    """The artists or works among some leads, as far as the atlas has them."""

    ids: Ints
    weights: Floats  # below 0 for a dislike
    # Their share of all the liking in the leads.
    coverage: float

    @property
    def liked(self) -> "Sources":
        if not self.coverage:
            return self
        kept = largest(self.weights, min(int((self.weights > 0).sum()), Drawing.MOST_SOURCES))
        return Sources(self.ids[kept], self.weights[kept], self.coverage)


class Affinity:
    def __init__(self, items: Items, atlas: AtlasMap) -> None:
        self._items, self._atlas = items, atlas

    def sources(self, leads: Leads) -> Sources:
        """An artist stands for their albums, as they do among the leads."""
        if self._atlas.is_empty:
            return Sources(leads.ids[:0], leads.weights[:0], 0)
        warmth = leads.warmth * (self._items.parents[leads.ids] == 0)
        weights = warmth * np.where(warmth > 0, np.sqrt(abs(warmth)), Drawing.DISLIKE)
        held = self._atlas.holds(leads.ids) & (weights != 0)
        liking = np.maximum(weights, 0)
        if not (total := float(liking[held].sum())):
            return Sources(leads.ids[:0], weights[:0], 0)
        return Sources(
            leads.ids[held], weights[held] * (Drawing.TOTAL / total), total / liking.sum()
        )

    def chances(
        self, sources: Sources, open_: Bools, audience: Floats, also: Ints
    ) -> tuple[Ints, Floats, Floats]:
        """The likeliest open entries and `also`, with each one's chance and how well it suits."""
        items, liked = self._items, sources.liked
        reach = np.zeros(len(items), np.float32)
        reach[: self._atlas.links.shape[0] - 1] = self._reach(sources)[:-1]
        by_genre = items.genre_sums(items.genre_totals(liked.ids, liked.weights / 3))
        reach = np.maximum(reach + Drawing.BY_GENRE * by_genre, 0)
        ids = np.union1d(shortlist(reach * audience, open_, Drawing.CANDIDATES), also)
        suits = self._suitability(liked, ids)
        # What the atlas lacks is taken to be like the rest of what brought it here.
        held = self._atlas.holds(ids)
        for fellows in (reach[ids] > 0, among(ids, also)):
            if (fellows & held).any():
                suits[fellows & ~held] = np.median(suits[fellows & held])
        fame = np.log(audience[ids] + Drawing.LEAST_FAME)
        usual = (
            np.log(audience[liked.ids] + Drawing.LEAST_FAME) @ liked.weights / liked.weights.sum()
        )
        # Someone who digs deep already knows the names that are far more famous than theirs.
        appeal = np.exp(Drawing.FAME * fame - Drawing.TOO_FAMOUS * np.maximum(fame - usual, 0) ** 2)
        lean = 1 + Drawing.LIKE_STANDING * (usual - np.log(Drawing.USUAL_FAME))
        appeal *= self._atlas.standing[self._atlas.rows(ids)] ** lean
        return ids, (reach[ids] ** Drawing.REACH * suits * appeal) ** Drawing.SHARPNESS, suits

    def _reach(self, sources: Sources) -> Floats:
        """By links and scenes, in one step and then in a second from the best of the first."""
        atlas, (ids, weights, _) = self._atlas, sources
        members = atlas.scenes.members
        scenes = self._scenes(ids, weights)
        first = weighted_rows(atlas.links, ids, weights)
        few = Drawing.BACKWARD / (atlas.followers[ids] + Drawing.FOLLOWERS_DOUBT)
        first += weighted_rows(atlas.backlinks, ids, weights * few)
        # A scene that holds several of them counts for more than several that hold one.
        crowded = scenes * abs(scenes)
        active = scenes.nonzero()[0]
        by_scene = weighted_rows(members, active, crowded[active])
        onward = first + Drawing.ONWARD_SCENES * by_scene
        best = shortlist(onward, onward > 0, Drawing.STEPPING_STONES)
        shares = onward[best] * (Drawing.TOTAL / max(onward[best].sum(), 1e-9))
        scenes = Drawing.SECOND_SCENES * self._scenes(best, shares)
        scenes += Drawing.UNLINKED_SCENES * self._scenes(ids, weights * ~atlas.linked[ids])
        scenes += Drawing.SCENES * crowded
        second = Drawing.SECOND_LINKS * weighted_rows(atlas.links, best, shares)
        active = scenes.nonzero()[0]
        return first + second + weighted_rows(members, active, scenes[active])

    def _scenes(self, ids: Ints, weights: Floats) -> Floats:
        """By scene, the weight of these entries in it. One who is in many tells less of each."""
        shares = weights / np.sqrt(self._atlas.scene_counts[ids] + 1)
        return weighted_rows(self._atlas.scenes.holding, ids, shares)

    def _suitability(self, liked: Sources, ids: Ints) -> Floats:
        """By nearness on the map, era and acclaim."""
        atlas, weights = self._atlas, (liked.weights / liked.weights.sum()).astype(np.float32)
        rows = atlas.rows(ids)
        suits: Floats = (atlas.closeness(ids, liked.ids) @ weights + 0.01) ** Drawing.NEARNESS
        eras, theirs = atlas.eras[rows, None], atlas.eras[liked.ids]
        if (dated := theirs > 0).any():
            theirs, shares = theirs[dated], weights[dated] / weights[dated].sum()
            eras = np.where(eras > 0, eras, np.median(theirs))
            suits *= (
                np.exp(-abs(eras - theirs) / Drawing.ERA_YEARS) @ shares + 0.05
            ) ** Drawing.ERA
            later = np.clip((eras[:, 0] - theirs.max()) / Drawing.ERA_YEARS, 0, 1)
            # That someone names nothing recent says little until they have named several.
            suits *= np.exp(-Drawing.LATER * min(len(theirs) / Drawing.TOTAL, 1) * later)
        discerning = atlas.regard[liked.ids] @ weights
        suits *= np.exp(atlas.regard[rows] * (Drawing.REGARD + Drawing.LIKE_REGARD * discerning))
        return suits
