"""Chooses what to ask a member, so that a few answers say the most."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.periods import DAY
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.recommend.advice import Advice, Wish
from engine.store import opinions
from engine.store.opinions import Mark
from engine.taste import Wanted

# Enough for first picks, and enough for good ones.
MILESTONES = (10, 20)
ASKED_AGAIN_AFTER = 90 * DAY


@dataclass(frozen=True, slots=True)
class Questions:
    items: list[Item]
    rated: int
    liked_genres: list[str]


class Interview(Part):
    def __init__(self, core: Core, advice: Advice) -> None:
        super().__init__(core)
        self._advice = advice

    async def questions(
        self, viewer: Viewer, wish: Wish, count: int = 1, skip: Sequence[int] = ()
    ) -> Questions:
        member, domain, since = viewer.member, wish.domain.name, self.now() - ASKED_AGAIN_AFTER
        unknown, settled, seeds = await self.db.read(
            lambda db: (
                opinions.marked(db, member, [Mark.UNKNOWN], since),
                opinions.marked(db, member, [Mark.MUST, Mark.NEVER]),
                opinions.seeds(db, member),
            )
        )
        seeds = [item.id for item in self.catalogue.each(seeds) if item.domain == domain]

        async def ask(wanted: Wanted) -> tuple[list[int], int]:
            return await self.models.ask(
                domain,
                lambda model: (
                    model.community.questions(member, wanted, unknown, seeds, count),
                    len(model.community.scores(member)),
                ),
            )

        wanted = await self._advice.wanted(viewer, wish, [*settled, *skip])
        chosen, rated = await ask(wanted)
        if not (shown := await self.visibility.shown(viewer, chosen)) and chosen:
            # Whoever added them has left, or Discord cannot say; these need nobody's word.
            assert wanted.allowed is not None
            allowed = (
                wanted.allowed
                & self.visibility.catalogue_of(Viewer(member, public=True))[: len(wanted.allowed)]
            )
            chosen, rated = await ask(replace(wanted, allowed=allowed))
            shown = await self.visibility.shown(viewer, chosen)
        genres = self.catalogue.genre_names(domain)
        liked = [genres[genre] for genre in wanted.liked_genres if genre in genres]
        return Questions(list(shown.values()), rated, liked)

    async def like_genres(self, viewer: Viewer, domain: Domain, genres: Sequence[str]) -> None:
        known = set(self.catalogue.genres(domain.name)).intersection(genres)
        await self.db.write(opinions.set_liked_genres, viewer.member, domain.name, known)
