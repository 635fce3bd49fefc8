"""Public cards that anyone rates by reacting."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from engine.catalogue.item import Item
from engine.periods import DAY
from engine.service.allowance import Allowance
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.members import Members
from engine.service.ratings import CLEAR_RATING, SET_RATING
from engine.service.viewer import Viewer
from engine.store.database import Row, as_json

# Each card costs up to a request a score to read back, so only these are checked after downtime.
RECENT_DAYS = 14
MOST_RECENT = 200

# An account, and the score that it reacted with.
Reaction = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Post:
    message: int
    channel: int
    server: int | None
    item: Item


class Posts(Part):
    def __init__(self, core: Core, audience: Audience, members: Members) -> None:
        super().__init__(core)
        self._audience = audience
        self._members = members

    def allow(self, viewer: Viewer) -> None:
        """Refuse a public card from a member who is blocked here or posting too fast."""
        self._audience.check_welcome(viewer)
        self.core.allowances.spend(viewer.member, Allowance.POSTS)

    async def keep(self, post: Post) -> None:
        await self.db.write(
            "INSERT INTO posts (message, channel, server, item, posted_at) VALUES (?, ?, ?, ?, ?)",
            post.message,
            post.channel,
            post.server,
            post.item.id,
            self.now(),
        )

    async def discard(self, message: int) -> None:
        """The card has been deleted; the ratings made on it stay."""
        await self.db.write("DELETE FROM posts WHERE message = ?", message)

    async def get(self, message: int) -> Post | None:
        rows = await self.db.rows(
            "SELECT message, channel, server, item FROM posts WHERE message = ?", message
        )
        return next(iter(self._posts(rows)), None)

    async def recent(self) -> list[Post]:
        return self._posts(
            await self.db.rows(
                """SELECT message, channel, server, item FROM posts
                   WHERE posted_at > ? ORDER BY message DESC LIMIT ?""",
                self.now() - RECENT_DAYS * DAY,
                MOST_RECENT,
            )
        )

    async def react(self, post: Post, account: int, score: int) -> None:
        if score not in self.domains[post.item.domain].scale:
            return
        member = (await self._members.arrive(account, post.server)).id
        async with self.db.transaction() as tx:
            reaction = await tx.value(
                """INSERT OR IGNORE INTO reactions
                   (message, member, score, tenths_before, reaction_before)
                   SELECT ?1, ?2, ?3, tenths, reaction
                   FROM (SELECT 1) LEFT JOIN ratings ON member = ?2 AND item = ?4 RETURNING id""",
                post.message,
                member,
                score,
                post.item.id,
            )
            if reaction is None:
                return
            await tx.run(SET_RATING, member, post.item.id, score * 10, self.now(), reaction)
        self.core.rated(post.item.domain, member, {post.item.id: score})

    async def unreact(self, post: Post, account: int, score: int, *, withdraw: bool = True) -> None:
        """If the member's score came from this reaction, restore the one before it."""
        if not (member := self._members.known(account)):
            return
        mine = (member.id, post.item.id)
        async with self.db.transaction() as tx:
            removed = await tx.row(
                """DELETE FROM reactions WHERE message = ? AND member = ? AND score = ?
                   RETURNING id, tenths_before, reaction_before""",
                post.message,
                member.id,
                score,
            )
            if removed is None:
                return
            reaction, tenths, earlier = removed
            await tx.run(
                """UPDATE reactions SET tenths_before = ?, reaction_before = ?
                   WHERE member = ? AND reaction_before = ?""",
                tenths,
                earlier,
                member.id,
                reaction,
            )
            source = await tx.value(
                "SELECT reaction FROM ratings WHERE member = ? AND item = ?", *mine
            )
            if source != reaction or not withdraw:
                return
            if tenths is None:
                await tx.run(CLEAR_RATING, *mine)
            else:
                await tx.run(SET_RATING, *mine, tenths, self.now(), earlier)
        self.core.rated(post.item.domain, member.id, {post.item.id: tenths and tenths / 10})

    async def recorded(self, post: Post) -> set[Reaction]:
        """The reactions that have been counted on a card."""
        rows = await self.db.rows(
            "SELECT account, score FROM reactions JOIN members ON members.id = member "
            "WHERE message = ?",
            post.message,
        )
        return {(account, score) for account, score in rows}

    async def wipe(self, post: Post, scores: Iterable[int]) -> None:
        """A moderator cleared these reactions, which withdraws nobody's rating."""
        await self.db.write(
            "DELETE FROM reactions WHERE message = ? AND score IN (SELECT value FROM json_each(?))",
            post.message,
            as_json(scores),
        )

    async def catch_up(
        self, post: Post, recorded: Set[Reaction], showing: Set[Reaction], intact: Set[int]
    ) -> None:
        """Apply what came and went while the bot was away; scores not `intact` were wiped."""
        for account, score in sorted(recorded - showing):
            await self.unreact(post, account, score, withdraw=score in intact)
        for account, score in sorted(showing - recorded):
            # A reaction left showing by someone who was erased must not bring them back.
            if await self.db.value(
                """SELECT erased_at IS NULL
                          OR (SELECT joined_at FROM members WHERE account = ?) < erased_at
                   FROM posts WHERE message = ?""",
                account,
                post.message,
            ):
                await self.react(post, account, score)

    def _posts(self, rows: list[Row]) -> list[Post]:
        return [
            Post(message, channel, server, item)
            for message, channel, server, item_id in rows
            if (item := self.catalogue.get(item_id))
        ]
