"""Chooses what to ask a member, so that a few answers say the most."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from engine.catalogue.item import Item
from engine.domains import Domain
from engine.errors import RingoError
from engine.periods import DAY
from engine.service.access.viewer import Viewer
from engine.service.part import Core, Part
from engine.service.recommend.advice import Advice, Wish
from engine.store import history, opinions
from engine.store.history import Kind, Said
from engine.store.opinions import Mark
from engine.taste import Community, Wanted

# Enough for first picks, and enough for good ones.
MILESTONES = (10, 20)
ASKED_AGAIN_AFTER = 90 * DAY
# A menu holds 25.
SCREENFUL = 25
# With so many names ticked or passed over, there is a choice of what to ask about.
OPENING_NAMES = 4 * SCREENFUL
MOST_FAVOURITES = 200


def is_screenful_due(waiting: int, answered: int) -> bool:
    """From how many names the member knows and has not rated, and has answered about in all."""
    return not waiting or answered < OPENING_NAMES


@dataclass(frozen=True, slots=True)
class Questions:
    items: list[Item]
    rated: int
    liked_genres: list[str]
    # How many they are known to know and have not rated, and how many they do not know.
    waiting: int
    unknown: int

    @property
    def answered(self) -> int:
        return self.rated + self.waiting + self.unknown


class Interview(Part):
    def __init__(self, core: Core, advice: Advice) -> None:
        super().__init__(core)
        self._advice = advice

    async def questions(
        self, viewer: Viewer, wish: Wish, count: int = 1, skip: Sequence[int] = ()
    ) -> Questions:
        """Their favourites first, and then what they have played."""
        seeds = await self.db.read(opinions.seeds, viewer.member)
        first = [item.id for item in self.catalogue.each(seeds)]

        def choose(community: Community, wanted: Wanted, unknown: list[int]) -> list[int]:
            return community.questions(viewer.member, wanted, unknown, first, count)

        return await self._ask(viewer, wish, skip, choose)

    async def screenful(self, viewer: Viewer, wish: Wish, count: int = SCREENFUL) -> Questions:
        """Names to tick, none of which the member has answered about."""

        def choose(community: Community, wanted: Wanted, unknown: list[int]) -> list[int]:
            return community.screenful(viewer.member, wanted, unknown, count)

        return await self._ask(viewer, wish, (), choose)

    async def tick(self, viewer: Viewer, shown: Collection[int], known: Collection[int]) -> None:
        """Answer a screenful, by ids. What the member has since said of an entry stands."""
        settled = await self.db.read(opinions.marked, viewer.member, [Mark.MUST, Mark.NEVER])
        said = [
            Said(item.id, Mark.KNOWN if item.id in known else Mark.UNKNOWN)
            for item in self.catalogue.each(shown)
            if item.id not in settled and self.visibility.knows(viewer, item)
        ]
        if said:
            await self.db.write(history.record, self._source(viewer), Kind.MARK, said)

    async def favourites(self, viewer: Viewer, domain: Domain) -> list[Item]:
        ids = await self.db.read(opinions.favourites, viewer.member)
        # A merge may have made two of them one.
        distinct = {item.id: item for item in self.visibility.own_items(viewer, ids)}
        return [item for item in distinct.values() if item.domain == domain.name]

    async def add_favourites(self, viewer: Viewer, items: Sequence[Item]) -> None:
        """They steer picks, and are not scores. A score of one takes its place."""
        ids = list(dict.fromkeys(item.id for item in items))
        if len({*ids, *await self.db.read(opinions.favourites, viewer.member)}) > MOST_FAVOURITES:
            raise RingoError(f"Ringo keeps up to {MOST_FAVOURITES} favourites; rate the rest.")
        await self.db.write(opinions.add_favourites, viewer.member, ids)

    async def drop_favourites(self, viewer: Viewer, items: Sequence[Item]) -> None:
        ids = [number for item in items for number in self.catalogue.ids_of(item)]
        await self.db.write(opinions.drop_favourites, viewer.member, ids)

    async def like_genres(
        self, viewer: Viewer, domain: Domain, genres: Sequence[str], *, adding: bool = False
    ) -> None:
        if adding:
            genres = [
                *genres,
                *await self.db.read(opinions.liked_genres, viewer.member, domain.name),
            ]
        styles = self.state.atlases[domain.name].styles
        known = set(styles.covering(self.catalogue.genres(domain.name))).intersection(genres)
        await self.db.write(opinions.set_liked_genres, viewer.member, domain.name, known)

    async def _ask(
        self,
        viewer: Viewer,
        wish: Wish,
        skip: Sequence[int],
        choose: Callable[[Community, Wanted, list[int]], list[int]],
    ) -> Questions:
        member, domain, since = viewer.member, wish.domain.name, self.now() - ASKED_AGAIN_AFTER
        unknown, queued = await self.db.read(
            lambda db: (
                opinions.marked(db, member, [Mark.UNKNOWN], since),
                opinions.marked(db, member, [Mark.MUST]),
            )
        )

        async def ask(wanted: Wanted) -> tuple[list[int], dict[int, float]]:
            return await self.models.ask(
                domain,
                lambda m: (choose(m.community, wanted, unknown), m.community.scores(member)),
            )

        wanted = await self._advice.wanted(viewer, wish, [*queued, *skip])
        assert wanted.allowed is not None
        chosen, rated = await ask(wanted)
        if not (shown := await self.visibility.shown(viewer, chosen)) and chosen:
            # Whoever added them has left, or Discord cannot say; these need nobody's word.
            allowed = (
                wanted.allowed
                & self.visibility.catalogue_of(Viewer(member, public=True))[: len(wanted.allowed)]
            )
            chosen, rated = await ask(replace(wanted, allowed=allowed))
            shown = await self.visibility.shown(viewer, chosen)
        genres = self.state.atlases[domain].styles.names()
        liked = [genres[genre] for genre in wanted.liked_genres]
        passed = {item.id for item in self.catalogue.each(unknown) if item.domain == domain}
        known = self.catalogue.each(set(wanted.known).difference(rated, passed))
        waiting = sum(bool(wanted.allowed[item.id]) for item in known if not item.artist)
        return Questions(list(shown.values()), len(rated), liked, waiting, len(passed))
