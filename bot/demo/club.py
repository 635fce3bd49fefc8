"""A past for the demo's club, so that `/club` has verdicts, nominations and votes to show."""

import asyncio
import random
from collections.abc import Sequence

from bot.demo.community import COMPLAINTS, PRAISE
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.periods import WEEK
from engine.service.access.viewer import Viewer
from engine.service.clubs.meetings import Change
from engine.service.ringo import Ringo
from engine.store import clubs

PAST_WEEKS = 4
NOMINATIONS = 3
REGULARS = 18
REVIEWS_A_WEEK = 3


async def found_club(
    ringo: Ringo, moderator: Viewer, channel: int, domain: Domain, fans: Sequence[Viewer]
) -> None:
    """Its past weeks are written as the meetings would have left them. It next meets at once."""
    entries = (
        item
        for item in ringo.state.memory.catalogue.items(domain.name)
        if bool(item.artist) == domain.albums and item.styles
    )
    # The best-known entry of each style, so that the picks differ.
    by_style = {item.styles[0]: item for item in sorted(entries, key=lambda item: item.fame)}
    picks = sorted(by_style.values(), key=lambda item: -item.fame)[: PAST_WEEKS + NOMINATIONS + 1]
    if not picks:
        return
    dice, regulars = random.Random(0), fans[:REGULARS]
    _, club = await ringo.clubs.schedule(moderator, channel, domain, Change())
    for fan, item in zip(regulars, picks, strict=False):
        await ringo.nominations.nominate(fan, club, item)
    for week, pick in enumerate((await ringo.nominations.standing(moderator, club))[:PAST_WEEKS]):
        began = club.due_at - (PAST_WEEKS - week) * WEEK
        await ringo.state.db.write(clubs.adjourn, club, pick.item.id, pick.id, began)
        await _discuss(ringo, pick.item, domain, regulars, dice)


async def cast_votes(ringo: Ringo, moderator: Viewer, fans: Sequence[Viewer]) -> None:
    """For after the first meeting, which clears any votes."""
    dice = random.Random(0)
    for club in await ringo.clubs.in_server(moderator):
        if standing := await ringo.nominations.standing(moderator, club):
            for fan in fans[:REGULARS]:
                await ringo.nominations.vote(fan, club, dice.choice(standing).id)


async def _discuss(
    ringo: Ringo, item: Item, domain: Domain, fans: Sequence[Viewer], dice: random.Random
) -> None:
    scale = domain.scale
    usual = scale.midpoint + dice.uniform(0, scale.span / 3)
    scores = [round(dice.triangular(scale.low, scale.high, usual)) for _ in fans]
    await asyncio.gather(
        *(ringo.ratings.rate(fan, item, score) for fan, score in zip(fans, scores, strict=True))
    )
    felt = sorted(zip(fans, scores, strict=True), key=lambda pair: -abs(pair[1] - scale.midpoint))
    for place, (fan, score) in enumerate(felt[:REVIEWS_A_WEEK]):
        words = (PRAISE if score > scale.midpoint else COMPLAINTS)[place]
        await ringo.reviews.write(fan, item, words.format(genre=item.styles[0]), signed=place != 1)
