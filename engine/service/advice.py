"""Predictions, suggestions and warnings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.catalogue.catalogue import genre_id
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.ratings import Mark, Ratings
from engine.service.reviews import Review, Reviews
from engine.service.verdicts import fewest_others
from engine.service.viewer import Viewer
from engine.taste import Community, Forecast, Pick, Reason, Wanted

PICKS = 8


@dataclass(frozen=True, slots=True)
class Wish:
    """What sort of picks are wanted."""

    domain: Domain
    albums: bool = False
    genre: str = ""
    like: Item | None = None
    adventurous: bool = False
    avoid: bool = False


@dataclass(frozen=True, slots=True)
class Prediction:
    item: Item
    forecast: Forecast
    own_score: float | None
    # How many things the member has rated, and how many neighbours that has found them.
    rated: int
    neighbors: int
    # The neighbours who rated this item, and their constrained-Pearson figure.
    witnesses: int
    figure: float | None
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


@dataclass(frozen=True, slots=True)
class Suggestions:
    picks: list[Suggestion]
    rated: int
    neighbors: int
    more: bool

    @property
    def personal(self) -> bool:
        return any(pick.forecast.personal for pick in self.picks)


class Advice(Part):
    def __init__(self, core: Core, audience: Audience, ratings: Ratings, reviews: Reviews) -> None:
        super().__init__(core)
        self._audience = audience
        self._ratings = ratings
        self._reviews = reviews

    async def predict(self, viewer: Viewer, item: Item) -> Prediction:
        member = viewer.member
        forecast, evidence, scores, neighbors = await self.tastes.ask(
            item.domain,
            lambda taste: (
                taste.forecast(member, [item.id])[0],
                taste.evidence(member, item.id),
                dict(taste.scores(member)),
                len(taste.circle(member)),
            ),
        )
        if viewer.public and item.id in scores:
            raise RingoError(
                "You have rated that, so sharing a prediction would hint at your score."
            )
        # A channel is never told what a member scored, or even rated.
        because = {} if viewer.public else dict(evidence.because)
        return Prediction(
            item,
            forecast,
            own_score=scores.get(item.id),
            rated=len(scores),
            neighbors=neighbors,
            witnesses=evidence.neighbors,
            figure=evidence.figure if evidence.neighbors >= fewest_others(viewer) else None,
            because=[(one, because[one.id]) for one in self.catalogue.each(because)],
            reviews=await self._reviews.of(viewer, item, 3),
        )

    async def forecast(self, viewer: Viewer, domain: str, items: Sequence[int]) -> list[Forecast]:
        return await self.tastes.ask(domain, lambda taste: taste.forecast(viewer.member, items))

    async def suggest(
        self, viewer: Viewer, wish: Wish, page: int = 0, skip: Iterable[int] = ()
    ) -> Suggestions:
        """One page of picks, without what the member has rated or ruled out."""
        member = viewer.member
        wanted = await self.wanted(
            viewer, wish, [*await self._ratings.marked(member, Mark.NEVER), *skip]
        )
        start, end = page * PICKS, (page + 1) * PICKS

        def choose(taste: Community) -> tuple[list[Pick], int, int]:
            picks = (taste.avoid if wish.avoid else taste.suggest)(member, wanted, end + 1)
            return picks, len(taste.scores(member)), len(taste.circle(member))

        picks, rated, neighbors = await self.tastes.ask(wish.domain.name, choose)
        shown = await self._audience.shown(viewer, (pick.item for pick in picks[start:end]))
        reviews = await self._reviews.of_each(viewer, list(shown.values()), 1)
        genres = self.catalogue.genre_names(wish.domain.name)
        by_item = {pick.item: pick for pick in picks}
        suggestions = [
            Suggestion(
                item,
                pick.forecast,
                pick.reason,
                None if viewer.public else self.catalogue.get(pick.because or 0),
                genres.get(pick.genre, ""),
                written,
            )
            for item, written in zip(shown.values(), reviews, strict=True)
            if (pick := by_item.get(item.id))
        ]
        return Suggestions(suggestions, rated, neighbors, more=len(picks) > end)

    async def queue(self, viewer: Viewer, domain: Domain) -> list[tuple[Item, Forecast]]:
        """The member's must-hear list, the most promising first."""
        marked = self.catalogue.each(await self._ratings.marked(viewer.member, Mark.MUST))
        items = [
            item
            for item in marked
            if item.domain == domain.name
            and (not viewer.public or self._audience.knows(viewer, item))
        ]
        forecasts = await self.forecast(viewer, domain.name, [item.id for item in items])
        return sorted(zip(items, forecasts, strict=True), key=lambda pair: -(pair[1].score or 0))

    async def wanted(self, viewer: Viewer, wish: Wish, skip: Iterable[int] = ()) -> Wanted:
        """A wish in the terms that the maths takes."""
        wish.domain.check_albums(wish.albums)
        liked = await self.db.column(
            "SELECT genre FROM liked_genres WHERE member = ? AND domain = ?",
            viewer.member,
            wish.domain.name,
        )
        allowed = self._audience.catalogue_of(viewer)
        allowed[[item.id for item in self.catalogue.each(skip)]] = False
        return Wanted(
            allowed,
            albums=wish.albums,
            genre=genre_id(wish.genre) if wish.genre else None,
            like=wish.like.id if wish.like else None,
            adventurous=wish.adventurous,
            liked_genres=tuple(map(genre_id, liked)),
        )
