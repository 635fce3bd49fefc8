"""Predictions, suggestions and warnings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.atlas.places import within
from engine.atlas.scenes import Years
from engine.catalogue.item import Item
from engine.catalogue.listening import listening_links
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.people.raters import Rater, Raters
from engine.service.reviews import Review, Reviews
from engine.service.state.models import Model
from engine.store import lookups, opinions
from engine.store.opinions import Mark
from engine.taste import Depth, Evidence, Forecast, Match, Pick, Reason, Setting, Wanted

PICKS = 8
_LISTS_REMEMBERED = 1000
_PERSONAL = (Reason.SIMILAR_TO, Reason.SCENE, Reason.SAME_ARTIST, Reason.ONE_NEIGHBOR)


@dataclass(frozen=True, slots=True)
class Wish:
    """What sort of picks are wanted."""

    domain: Domain
    albums: bool = False
    genre: str = ""
    like: Item | None = None
    adventurous: bool = False
    avoid: bool = False
    # A pick has one of the styles, is from one of the places and the years, and is in one of the
    # scenes. Each is named as `StyleGuide` gives it.
    styles: tuple[str, ...] = ()
    years: Years | None = None
    places: tuple[str, ...] = ()
    scenes: tuple[str, ...] = ()
    # None suits how deep the member already digs.
    depth: Depth | None = None


@dataclass(frozen=True, slots=True)
class Prediction:
    item: Item
    forecast: Forecast
    own_score: float | None
    rated: int
    evidence: Evidence
    because: list[tuple[Item, float]]
    reviews: list[Review]


@dataclass(frozen=True, slots=True)
class Suggestion:
    item: Item
    forecast: Forecast
    reason: Reason
    because: Item | None
    genre: str
    reviews: list[Review]
    # For SCENE, the scene that it shares with `because`.
    scene: str = ""
    # For ONE_NEIGHBOR, the open member who loves it.
    neighbor: str = ""
    match: Match = Match.LONG_SHOT
    # The closest open neighbour who feels the same way about it.
    backer: Rater | None = None
    # Where to hear it.
    link: str = ""


@dataclass(frozen=True, slots=True)
class Suggestions:
    picks: list[Suggestion]
    rated: int
    more: bool
    favourites: int = 0

    @property
    def personal(self) -> bool:
        return any(pick.forecast.personal or pick.reason in _PERSONAL for pick in self.picks)


class Advice(Part):
    def __init__(self, core: Core, reviews: Reviews, raters: Raters) -> None:
        super().__init__(core)
        self._reviews, self._raters = reviews, raters
        # By viewer and wish, the ids on each page that they have been shown.
        self._pages: dict[object, list[list[int]]] = {}

    async def predict(self, viewer: Viewer, item: Item) -> Prediction:
        member, seen = viewer.member, self.visibility.seen(viewer)
        forecast, evidence, scores = await self.models.ask(
            item.domain,
            lambda model: (
                model.community.forecast(member, [item.id], seen(model))[0],
                model.community.evidence(member, item.id, seen(model)),
                model.community.scores(member),
            ),
        )
        if viewer.public and item.id in scores:
            raise RingoError(
                "You have rated that, so sharing a prediction would hint at your score."
            )
        # A channel is never told what a member scored, or even rated.
        because = {} if viewer.public else dict(evidence.because)
        weighed = self.visibility.own_items(viewer, because)
        return Prediction(
            item,
            forecast,
            own_score=scores.get(item.id),
            rated=len(scores),
            evidence=evidence,
            because=[(one, because[one.id]) for one in weighed if one.id in because],
            reviews=await self._reviews.of(viewer, item, 3),
        )

    async def forecast(self, viewer: Viewer, domain: str, items: Sequence[int]) -> list[Forecast]:
        seen = self.visibility.seen(viewer)
        return await self.models.ask(
            domain, lambda model: model.community.forecast(viewer.member, items, seen(model))
        )

    async def suggest(
        self, viewer: Viewer, wish: Wish, page: int = 0, skip: Iterable[int] = ()
    ) -> Suggestions:
        """One page of picks, without what the member knows, ruled out or saw on earlier pages."""
        member, seen = viewer.member, self.visibility.seen(viewer)
        wanted = await self.wanted(viewer, wish, skip)
        key = member, viewer.server, viewer.public, replace(wish, like=None), wanted.like
        pages = self._pages.pop(key, [])[:page]

        def choose(model: Model) -> tuple[list[Pick], int, bool, int]:
            community, allowed = model.community, wanted.allowed
            assert allowed is not None
            pick = community.avoid if wish.avoid else community.suggest
            allowed[[item for earlier in pages for item in earlier]] = False
            # After a restart, the earlier pages are worked out again.
            while len(pages) <= page:
                picks = pick(member, replace(wanted, seen=seen(model)), PICKS)
                pages.append([one.item for one in picks])
                allowed[pages[-1]] = False
            scores, left = community.scores(member), community.matching(wanted)
            more = len(left) > len(scores) or not scores.keys() >= set(left.tolist())
            # A score takes a favourite's place.
            favourites = sum(item not in scores for item in wanted.favourites)
            return picks, len(scores), more and len(picks) == PICKS, favourites

        picks, rated, more, favourites = await self.models.ask(wish.domain.name, choose)
        self._pages[key] = pages
        if len(self._pages) > _LISTS_REMEMBERED:
            del self._pages[next(iter(self._pages))]
        suggestions = await self._explained(viewer, wish.domain, picks)
        backers = await self._raters.behind(viewer, [s.item for s in suggestions], avoid=wish.avoid)
        suggestions = [replace(s, backer=one) for s, one in zip(suggestions, backers, strict=True)]
        return Suggestions(suggestions, rated, more, favourites)

    async def _explained(
        self, viewer: Viewer, domain: Domain, picks: list[Pick]
    ) -> list[Suggestion]:
        """Those that reach the viewer, with their reasons in the viewer's words."""
        visibility, atlas = self.visibility, self.state.atlases[domain.name]
        shown = list((await visibility.shown(viewer, (pick.item for pick in picks))).values())
        reviews, links = await self._reviews.of_each(viewer, shown, 1), await self.links(shown)
        by_item, genres = {pick.item: pick for pick in picks}, atlas.styles.names()
        suggestions = []
        for item, written in zip(shown, reviews, strict=True):
            if not (pick := by_item.get(item.id)):
                continue
            # A channel is never told what a member rated, or whose taste is like theirs.
            because, neighbor = None, None
            if pick.because and not viewer.public:
                because = next(iter(visibility.own_items(viewer, [pick.because])), None)
            if pick.neighbor and not viewer.public:
                neighbor = await visibility.name_of(
                    viewer, visibility.open_route(viewer, pick.neighbor)
                )
            suggestions.append(
                Suggestion(
                    item,
                    pick.forecast,
                    Reason.ONE_NEIGHBOR if neighbor else pick.reason,
                    because,
                    genres.get(pick.genre, ""),
                    written,
                    "" if pick.scene is None else atlas.scenes[pick.scene].name,
                    neighbor or "",
                    pick.match,
                    link=links.get(item.id, ""),
                )
            )
        return suggestions

    async def links(self, items: Sequence[Item]) -> dict[int, str]:
        """By id, the best place to hear each that can be heard."""
        music = [item for item in items if self.domains[item.domain].albums]
        pages = await self.db.read(lambda db: [lookups.listening_links(db, i.id) for i in music])
        return {i.id: listening_links(i, own)[0] for i, own in zip(music, pages, strict=True)}

    async def queue(self, viewer: Viewer, domain: Domain) -> list[tuple[Item, Forecast]]:
        """The member's must-hear list, the most promising first."""
        marked = await self.db.read(opinions.marked, viewer.member, [Mark.MUST])
        items = [
            item
            for item in self.visibility.own_items(viewer, marked)
            if item.domain == domain.name
            and (not viewer.public or self.visibility.knows(viewer, item))
        ]
        forecasts = await self.forecast(viewer, domain.name, [item.id for item in items])
        return sorted(zip(items, forecasts, strict=True), key=lambda pair: -(pair[1].score or 0))

    async def wanted(self, viewer: Viewer, wish: Wish, skip: Iterable[int] = ()) -> Wanted:
        """A wish in the terms that the maths takes."""
        wish.domain.check_albums(wish.albums)
        domain, catalogue = wish.domain.name, self.catalogue
        leanings = await self.db.read(opinions.leanings, viewer.member, domain)
        allowed = self.visibility.catalogue_of(viewer).copy()
        allowed[list(self.catalogue.placeholders)] = False
        allowed[[item.id for item in catalogue.each(skip)]] = False
        allowed[self.with_albums(leanings.refused)] = False
        styles = self.state.atlases[domain].styles

        def number(name: str) -> int:
            return styles.number(styles.find(name) or name)

        def ids(stored: Iterable[int]) -> list[int]:
            return list({item.id: 0 for item in catalogue.each(stored) if item.domain == domain})

        return Wanted(
            allowed,
            albums=wish.albums,
            genre=number(wish.genre) if wish.genre else None,
            like=wish.like.id if wish.like else None,
            adventurous=wish.adventurous,
            liked_genres=tuple(map(number, leanings.genres)),
            styles=tuple(map(number, wish.styles)),
            setting=self._setting(wish),
            depth=wish.depth,
            favourites=ids(leanings.favourites),
            known=ids(leanings.known),
        )

    def with_albums(self, marked: Iterable[int]) -> list[int]:
        """A mark on an artist covers their albums."""
        items = self.catalogue.each(marked)
        return [one.id for item in items for one in (item, *self.catalogue.albums(item))]

    def _setting(self, wish: Wish) -> Setting | None:
        if not (wish.years or wish.places or wish.scenes):
            return None
        atlas, years, places = self.state.atlases[wish.domain.name], wish.years, within(wish.places)
        return Setting(
            [atlas.scene_numbers.get(name, -1) for name in wish.scenes],
            years,
            np.array([s.share_during(years) for s in atlas.scenes], float) if years else None,
            np.array([s.share_in(places) for s in atlas.scenes], float) if places else None,
        )
