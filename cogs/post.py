"""/post: a public card that anyone rates, by button or by reaction."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands

from cogs.choose import about
from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.dispatcher import Dispatcher
from cogs.framework.permissions import TO_REACT, named
from cogs.framework.request import Request
from cogs.item import review_button, standing
from cogs.ui import pieces
from cogs.ui.card import Button, Card, link_button
from cogs.ui.routes import route
from cogs.ui.text import title
from engine.catalogue.item import Item
from engine.errors import RingoError
from engine.service.posts import Post
from engine.service.ringo import Ringo

log = logging.getLogger(__name__)

KEYCAPS = [*(f"{digit}\ufe0f\u20e3" for digit in range(1, 10)), "🔟"]
# Some clients leave out the variation selector.
_SCORES = {cap.replace("\ufe0f", ""): score for score, cap in enumerate(KEYCAPS, start=1)}


class Posts(RingoCog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        # Reactions are applied in the order that they arrive, however long each takes.
        self._in_order = asyncio.Lock()

    @command("Post a card that anyone here can rate")
    async def post(
        self, interaction: discord.Interaction, name: str, album: str = "", domain: str = ""
    ) -> None:
        screen = about(name, album, _post, contributing=True)
        await self.dispatcher.serve(
            interaction, lambda request: screen(request.in_public()), domain, public=True
        )

    @commands.Cog.listener("on_raw_reaction_add")
    @commands.Cog.listener("on_raw_reaction_remove")
    async def on_reaction(self, event: discord.RawReactionActionEvent) -> None:
        score, me = _score(event.emoji), self.dispatcher.client.user
        if not score or (me and event.user_id == me.id) or (event.member and event.member.bot):
            return
        posts = self.ringo.posts
        apply = posts.react if event.event_type == "REACTION_ADD" else posts.unreact
        try:
            async with self._in_order:
                if post := await posts.get(event.message_id):
                    await apply(post, event.user_id, score)
        except RingoError as error:
            log.warning("A reaction will be counted at the next start instead: %s", error)

    @commands.Cog.listener("on_raw_reaction_clear")
    @commands.Cog.listener("on_raw_reaction_clear_emoji")
    async def on_clear(
        self, event: discord.RawReactionClearEvent | discord.RawReactionClearEmojiEvent
    ) -> None:
        emoji = getattr(event, "emoji", None)
        scores = [_score(emoji) or 0] if emoji else _SCORES.values()
        with suppress(RingoError):
            async with self._in_order:
                if post := await self.ringo.posts.get(event.message_id):
                    await self.ringo.posts.wipe(post, scores)

    @commands.Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        """Each new gateway session has missed events, so its recent cards are read back."""
        shards = self.dispatcher.client.shard_count or 1
        for post in await self.ringo.posts.recent():
            # Discord's rule for which shard hears a server; DMs go to the first.
            if ((post.server or 0) >> 22) % shards != shard:
                continue
            try:
                await self._catch_up(post)
            except discord.NotFound:
                await self.ringo.posts.discard(post.message)
            except (discord.HTTPException, RingoError) as error:
                log.info("Could not read back the reactions on a card: %s", error)

    async def _catch_up(self, post: Post) -> None:
        recorded = await self.ringo.posts.recorded(post)
        message = await self.outbox.channel(post.channel).fetch_message(post.message)
        keycaps = [(score, r) for r in message.reactions if (score := _score(r.emoji))]
        showing = {
            (user.id, score)
            for score, reaction in keycaps
            for kind, count in (
                (discord.ReactionType.normal, reaction.count - reaction.burst_count - reaction.me),
                (discord.ReactionType.burst, reaction.burst_count),
            )
            if count
            async for user in reaction.users(type=kind)
            if not user.bot
        }
        # Where Ringo's own reaction has gone too, a moderator cleared them all.
        intact = {score for score, reaction in keycaps if reaction.me}
        async with self._in_order:
            await self.ringo.posts.catch_up(post, recorded, showing, intact)


def public_card(ringo: Ringo, server: int | None, item: Item, *, reactions: bool = True) -> Card:
    domain = ringo.domains[item.domain]

    async def keep(message: discord.PartialMessage) -> None:
        await ringo.posts.keep(Post(message.id, message.channel.id, server, item.id))
        try:
            for keycap in KEYCAPS[: len(domain.scores)]:
                await message.add_reaction(keycap)
        except discord.HTTPException as error:
            log.info("Members will have to add a card's reactions themselves: %s", error)

    more = [
        Button("Write a review", route("review", item)),
        Button("Dossier", route("dossier", item)),
    ]
    if domain.addresses:
        more.append(link_button("Open", item.name))
    how = "Reactions are public and buttons private; Ringo stores both as your rating."
    return Card(
        title(item, 250),
        pieces.genres(item),
        fields=[pieces.legend(domain)],
        rows=[
            *pieces.score_rows(domain, lambda score: route("vote", item, score)),
            pieces.mark_row(domain, lambda mark: route("mark", item, mark)),
            more,
        ],
        footer=how if reactions else "Buttons are private; Ringo stores yours as your rating.",
        thumbnail=pieces.cover(item),
        public=True,
        when_sent=keep if reactions else None,
    )


async def _post(request: Request, item: Item) -> Card:
    request.ringo.posts.allow(request.viewer)
    item = await request.ringo.names.get(request.in_public().viewer, item.id)
    if request.in_dm:
        # Erasing the member takes the cards in their DM too, which needs its channel.
        await request.ringo.members.keep_dm_channel(request.viewer.member, request.channel)
    seen = request.resident and "view_channel" not in request.lacks
    card = public_card(request.ringo, request.viewer.server, item, reactions=seen)
    if warning := about_reactions(request.lacks):
        card.more = [Card(lead=warning)]
    return card


def about_reactions(lacks: frozenset[str], where: str = "here") -> str:
    """What a card's reactions lose by the permissions that Ringo lacks, if anything."""
    if not (missing := lacks & TO_REACT):
        return ""
    loss = "see reactions" if "view_channel" in missing else "put reactions on its cards"
    return (
        f"Ringo cannot {loss} {where} without {named(missing)}, which someone who manages the "
        "channel's permissions can allow. The buttons work all the same."
    )


@action("vote")
async def vote(request: Request, item: Item, score: int) -> Card:
    """A brief private receipt, since a whole channel may be pressing at once."""
    await request.ringo.ratings.rate(request.viewer, item, score)
    mine = await request.ringo.ratings.opinion(request.viewer, item)
    buttons = [
        review_button(request.domain_of(item), item, mine),
        Button("Open", route("item", item)),
    ]
    if mine.has_past:
        buttons.append(Button("History", route("history", item)))
    return Card(
        title(item, 250),
        await standing(request, item, mine),
        rows=[buttons],
        thumbnail=pieces.cover(item),
    )


def _score(emoji: object) -> int | None:
    return _SCORES.get(str(emoji).replace("\ufe0f", ""))
