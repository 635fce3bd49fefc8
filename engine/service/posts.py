"""Public cards that anyone rates by reacting."""

from collections.abc import Iterable, Set

from engine.periods import DAY
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.members import Members
from engine.service.part import Core, Part
from engine.store import posts
from engine.store.posts import Post

__all__ = ["Post", "Posts"]

# Each card costs up to a request a score to read back, so only these are checked after downtime.
RECENT_DAYS = 14
MOST_RECENT = 200

# An account, and the score that it reacted with.
Reaction = tuple[int, int]


class Posts(Part):
    def __init__(self, core: Core, members: Members) -> None:
        super().__init__(core)
        self._members = members

    def allow(self, viewer: Viewer) -> None:
        """Refuse a public card from a member who is blocked here or posting too fast."""
        self.visibility.check_welcome(viewer)
        self.rate_limits.spend(viewer.member, Limit.POSTS)

    async def keep(self, post: Post) -> None:
        await self.db.write(posts.keep, post, self.now())

    async def discard(self, message: int) -> None:
        """The card has been deleted; the ratings made on it stay."""
        await self.db.write(posts.discard, message)

    async def get(self, message: int) -> Post | None:
        return await self.db.read(posts.get, message)

    async def recent(self) -> list[Post]:
        return await self.db.read(posts.recent, self.now() - RECENT_DAYS * DAY, MOST_RECENT)

    async def react(self, post: Post, account: int, score: int) -> None:
        item = self.catalogue.get(post.item)
        if not item or self.visibility.is_hidden(post.server, item):
            return
        if score in self.domains[item.domain].scale:
            member = await self._members.arrive(account, post.server)
            await self.db.write(posts.react, post, member.id, score, self.now())

    async def unreact(self, post: Post, account: int, score: int, *, withdraw: bool = True) -> None:
        """Take back the score that this reaction gave; whatever else the member said stands."""
        if member := self._members.known(account):
            await self.db.write(posts.unreact, post.message, member.id, score, withdraw)

    async def recorded(self, post: Post) -> set[Reaction]:
        """The reactions that have been counted on a card."""
        return await self.db.read(posts.reactions, post.message)

    async def wipe(self, post: Post, scores: Iterable[int]) -> None:
        """A moderator cleared these reactions, which withdraws nobody's rating."""
        await self.db.write(posts.wipe, post.message, scores)

    async def catch_up(
        self, post: Post, recorded: Set[Reaction], showing: Set[Reaction], intact: Set[int]
    ) -> None:
        """Apply what came and went while the bot was away; scores not `intact` were wiped."""
        for account, score in sorted(recorded - showing):
            await self.unreact(post, account, score, withdraw=score in intact)
        for account, score in sorted(showing - recorded):
            # A reaction left showing by someone who was erased must not bring them back.
            if not await self.db.read(posts.may_be_erased, post.message, account):
                await self.react(post, account, score)
