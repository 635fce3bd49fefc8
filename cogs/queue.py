"""/queue: what you have marked as a must, and what friends have recommended."""

from dataclasses import replace

import discord

from cogs.framework.actions import action
from cogs.framework.cog import RingoCog, command
from cogs.framework.request import Request
from cogs.recommend import received_field
from cogs.ui import pieces
from cogs.ui.card import Button, Card, main_button, with_button
from cogs.ui.routes import in_place, route
from cogs.ui.text import dotted, lines, title
from engine.domains import Domain
from engine.service.people.recommendations import SHOWN
from engine.service.recommend.advice import PICKS, Wish

RECOMMENDED_SHOWN = 4


class Queue(RingoCog):
    @command("Your must-hear list, the most promising first")
    async def queue(self, interaction: discord.Interaction, domain: str = "") -> None:
        await self.dispatcher.serve(
            interaction, lambda request: queue_card(request, request.domain), domain
        )


@action("queue")
async def queue_card(request: Request, domain: Domain, page: int = 0) -> Card:
    """What friends have recommended comes first."""
    card = await _marked_card(request, domain, page)
    if page or not (waiting := await request.ringo.recommendations.waiting(request.viewer)):
        return card
    shown = [one for one in waiting if one.item.domain == domain.name][:RECOMMENDED_SHOWN]
    count = f"{len(waiting)}{'+' * (len(waiting) == SHOWN)}"
    card = replace(
        card,
        body="" if shown else card.body,
        fields=[*map(received_field, shown), *card.fields],
        rows=[pieces.opener((one.item for one in shown), "Open a recommendation"), *card.rows],
        thumbnail=pieces.first_cover(one.item for one in shown) or card.thumbnail,
    )
    return with_button(card, Button(f"Recommended to me ({count})", route("recommended")))


async def _marked_card(request: Request, domain: Domain, page: int) -> Card:
    queue = await request.ringo.advice.queue(request.viewer, domain)
    heading = f"{request.whose} must-{domain.verb} list"
    if not queue:
        how = f"Nothing here yet. Press **Must {domain.verb}** on any card to keep it for later."
        return Card(
            heading, how, rows=[[main_button("See my picks", route("picks", Wish(domain)))]]
        )
    shown = pieces.paged(queue, page, PICKS, lambda p: in_place("queue", domain, p))
    items = [item for item, _ in shown.entries]
    reviews = await request.ringo.reviews.of_each(request.viewer, items, 1)
    links = await request.ringo.advice.links(items)
    return Card(
        heading,
        fields=[
            (
                title(item),
                lines(
                    dotted(pieces.outlook(forecast), pieces.listen(links.get(item.id, ""))),
                    pieces.excerpts(written, item, domain.scale.side(forecast.score)),
                ),
            )
            for (item, forecast), written in zip(shown.entries, reviews, strict=True)
        ],
        rows=[pieces.opener(items), shown.buttons],
        footer=shown.footer or "Rating something takes it off the list.",
        thumbnail=pieces.first_cover(items),
        share=route("queue", domain, page),
    )
