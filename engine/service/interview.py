"""Chooses what to ask a member, so that a few answers say the most."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.periods import DAY
from engine.service.advice import Advice, Wish
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.ratings import Mark, Ratings
from engine.service.viewer import Viewer

# Enough for first picks, and enough for good ones.
MILESTONES = (10, 20)
ASKED_AGAIN_AFTER = 90 * DAY


@dataclass(frozen=True, slots=True)
class Questions:
    items: list[Item]
    rated: int
    liked_genres: list[str]


class Interview(Part):
    def __init__(self, core: Core, audience: Audience, ratings: Ratings, advice: Advice) -> None:
        super().__init__(core)
        self._audience = audience
        self._ratings = ratings
        self._advice = advice

    async def questions(
        self, viewer: Viewer, wish: Wish, count: int = 1, skip: Sequence[Item] = ()
    ) -> Questions:
        member = viewer.member
        unknown = await self._ratings.marked(
            member, Mark.UNKNOWN, since=self.now() - ASKED_AGAIN_AFTER
        )
        settled = await self._ratings.marked(member, Mark.MUST, Mark.NEVER)
        seeds = await self.db.column(
            "SELECT item FROM seeds WHERE member = ? ORDER BY position", member
        )
        seeds = [item.id for item in self.catalogue.each(seeds) if item.domain == wish.domain.name]
        wanted = await self._advice.wanted(viewer, wish, [*settled, *(item.id for item in skip)])
        chosen, rated = await self.tastes.ask(
            wish.domain.name,
            lambda taste: (
                taste.questions(member, wanted, unknown, seeds, count),
                len(taste.scores(member)),
            ),
        )
        shown = await self._audience.shown(viewer, chosen)
        if not shown and (gone := self.catalogue.each(chosen)):
            # Whoever added them has just been found to have left.
            return await self.questions(viewer, wish, count, [*skip, *gone])
        genres = self.catalogue.genre_names(wish.domain.name)
        liked = [genres[genre] for genre in wanted.liked_genres if genre in genres]
        return Questions(list(shown.values()), rated, liked)

    async def like_genres(self, viewer: Viewer, domain: Domain, genres: Sequence[str]) -> None:
        mine = (viewer.member, domain.name)
        known = set(self.catalogue.genres(domain.name))
        async with self.db.transaction() as tx:
            await tx.run("DELETE FROM liked_genres WHERE member = ? AND domain = ?", *mine)
            await tx.run_many(
                "INSERT INTO liked_genres VALUES (?, ?, ?)",
                [(*mine, genre) for genre in known.intersection(genres)],
            )
