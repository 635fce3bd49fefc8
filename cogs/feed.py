"""The round that posts each server's feed and its weekly recap."""

from collections import defaultdict
from functools import partial

import discord

from cogs.framework.cog import RingoCog, chore
from cogs.framework.scheduled import posting
from cogs.ui import pieces
from cogs.ui.card import Card
from cogs.ui.remarks import fan_lines, review_field
from cogs.ui.text import counted, lines, paragraphs, plain
from engine.service.activity import Remark
from engine.service.feed.feeds import Issue, News, Recap

_WHO_APPEARS = "Only open members appear here; /privacy is where you choose."


class Feeds(RingoCog):
    @chore(seconds=60)
    async def gather(self) -> None:
        feeds, dispatcher = self.ringo.feeds, self.dispatcher
        for feed in await feeds.due():
            channel = dispatcher.client.get_channel(feed.channel) or discord.Object(feed.channel)
            domain = dispatcher.domain(channel)
            if issue := await feeds.claim(feed, domain, dispatcher.roll_calls.start()):
                gone = partial(feeds.discard, feed)
                async with posting(dispatcher, "feed", feed.server, feed.channel, if_gone=gone):
                    await self._post(issue)

    async def _post(self, issue: Issue) -> None:
        feed, content = issue.feed, issue.content
        card = _news_card(content) if isinstance(content, News) else _recap_card(content)
        try:
            # With a nonce, Discord drops the copy if a request that got through is retried.
            await self.outbox.post(feed.channel, card, nonce=f"{feed.server:x}{int(feed.due_at):x}")
        except discord.HTTPException:
            await self.ringo.feeds.postpone(issue)
            raise


def _news_card(news: News) -> Card:
    scores: dict[int, list[Remark]] = defaultdict(list)
    for one in news.remarks:
        if not one.review:
            scores[one.member].append(one)
    said = (
        lines(
            f"**{plain(theirs[0].name, 40)}** rated",
            pieces.score_list((one.item, one.score or 0) for one in theirs),
        )
        for theirs in scores.values()
    )
    return Card(
        "Lately in this server",
        paragraphs(*said),
        fields=[review_field(one) for one in news.remarks if one.review],
        rows=[pieces.opener(one.item for one in news.remarks)],
        footer=f"And {news.left_out:,} more. " * bool(news.left_out) + _WHO_APPEARS,
        thumbnail=pieces.first_cover(one.item for one in news.remarks),
    )


def _recap_card(recap: Recap) -> Card:
    best = recap.highlights
    reviews = f" and wrote {counted(recap.reviews, 'signed review')}" * bool(recap.reviews)
    ratings = counted(recap.ratings, "rating")
    items = [one.item for one in best.remarks()]
    return Card(
        "The week in this server",
        f"{counted(recap.members, 'open member')} gave {ratings}{reviews}.",
        fields=[
            ("Most loved", fan_lines(best.loved)),
            ("Most divisive", fan_lines([best.disputed] if best.disputed else [])),
            *([review_field(best.review)] if best.review else []),
        ],
        rows=[pieces.opener(items)],
        footer=_WHO_APPEARS,
        thumbnail=pieces.first_cover(items),
    )
