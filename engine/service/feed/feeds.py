"""When a feed posts, and what. Each post is put together from what stands at that moment."""

import asyncio
from collections.abc import Set
from dataclasses import dataclass

from engine.domains import Domain
from engine.periods import HOUR, WEEK, next_weekly
from engine.service.access.permissions import moderated_server
from engine.service.access.viewer import RollCall, Viewer
from engine.service.activity import SETTLING, Activity, Remark, Span
from engine.service.feed.selection import Highlights, highlights, mention, newsworthy, one_post_of
from engine.service.part import Core, Part
from engine.store import activity, clubs, feeds
from engine.store.feeds import Feed, Mention

__all__ = ["Feed", "Feeds", "Issue", "News", "Recap"]

# After a post the feed rests for an hour; while there is nothing to say it looks this often.
LOOKS_EVERY = HOUR // 4


@dataclass(frozen=True, slots=True)
class News:
    remarks: list[Remark]
    # How many more would have been told, given room.
    left_out: int


@dataclass(frozen=True, slots=True)
class Recap:
    """Its counts are of open members and signed reviews alone."""

    members: int
    ratings: int
    reviews: int
    highlights: Highlights


@dataclass(frozen=True, slots=True)
class Issue:
    # As it was before this issue was booked.
    feed: Feed
    content: News | Recap


class Feeds(Part):
    def __init__(self, core: Core, activity: Activity) -> None:
        super().__init__(core)
        self._activity = activity

    async def start(self, viewer: Viewer, channel: int) -> tuple[int | None, Feed]:
        """Start the server's feed in this channel, or move it here. Also returns where it was."""
        actor = self._actor(viewer, moderated_server(viewer))
        return await self.db.write(feeds.start, actor, channel)

    async def stop(self, viewer: Viewer) -> None:
        await self.db.write(feeds.stop, self._actor(viewer, moderated_server(viewer)))

    async def due(self) -> list[Feed]:
        return await self.db.read(feeds.due, self.now())

    async def claim(self, feed: Feed, domain: Domain, roll_call: RollCall) -> Issue | None:
        """What to post now, if anything. It counts as posted, so that a crash repeats nothing."""
        everyone, now = Viewer(0, feed.server, roll_call, public=True), self.now()
        # Scores of a club's pick would sway those who have yet to rate it.
        awaited = await self.db.read(clubs.awaiting_verdict, feed.server)
        withheld = {item.id for item in self.catalogue.each(awaited)}
        booked = feed._replace(recap_at=next_weekly(feed.recap_at, now))
        content: News | Recap | None
        if feed.recap_at <= now:
            until = booked.recap_at - WEEK - SETTLING
            span = Span(domain, until - WEEK, until)
            content, incomplete = await self._recap(everyone, span, withheld)
        else:
            members = self._activity.open_members(everyone)
            last = await self.db.read_long(
                activity.last_before, members, feed.seen, now - SETTLING, now + HOUR
            )
            content, incomplete = await self._news(everyone, feed, domain, members, last, withheld)
            booked = booked._replace(seen=last)
        if incomplete:
            booked, content = feed, None
        booked = booked._replace(due_at=now + (HOUR if content else LOOKS_EVERY))
        wanted = await self.db.write(feeds.book, booked, _mentions(content))
        return Issue(feed, content) if content and wanted else None

    async def postpone(self, issue: Issue) -> None:
        """Discord refused it; it is put together afresh in an hour."""
        feed = issue.feed._replace(due_at=self.now() + HOUR)
        await self.db.write(feeds.unbook, feed, _mentions(issue.content))

    async def discard(self, feed: Feed) -> None:
        """The channel is gone."""
        await self.db.write(feeds.discard, feed)

    async def _news(
        self,
        everyone: Viewer,
        feed: Feed,
        domain: Domain,
        members: list[int],
        last: int,
        withheld: Set[int],
    ) -> tuple[News | None, bool]:
        mentioned = await self.db.read_long(feeds.mentioned, feed, members)

        def new(remarks: list[Remark]) -> list[Remark]:
            settled = (one for one in remarks if one.version <= last)
            return newsworthy((one for one in settled if one.item.id not in withheld), mentioned)

        now = self.now()
        span = Span(domain, now - WEEK, now, feed.seen)
        told, among, incomplete = await self._activity.tell(
            everyone, members, span, lambda all_: one_post_of(new(all_))
        )
        worth = await asyncio.to_thread(new, among)
        return News(told, len(worth) - len(told)) if told else None, incomplete

    async def _recap(
        self, everyone: Viewer, span: Span, withheld: Set[int]
    ) -> tuple[Recap | None, bool]:
        def choose(remarks: list[Remark]) -> list[Remark]:
            return highlights([one for one in remarks if one.item.id not in withheld]).remarks()

        told, among, incomplete = await self._activity.tell(
            everyone, self._activity.open_members(everyone), span, choose
        )
        members, reviews = {one.member for one in among}, sum(bool(one.review) for one in among)
        recap = Recap(len(members), len(among) - reviews, reviews, highlights(told))
        return recap if among else None, incomplete


def _mentions(content: News | Recap | None) -> list[Mention]:
    return list(map(mention, content.remarks)) if isinstance(content, News) else []
