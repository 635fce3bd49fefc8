"""Fifty members rating as fast as they are answered, while the model is refitted without rest."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from bench.measure import table, verdict
from bench.process.installations import MILLION
from bench.process.rig import Plan, Rig, Times, accepted, rigged
from tests.bot.loopback.server import Answer

MEMBERS, SECONDS = 50, 15
CEASELESS_REFITS = """
from engine.service.state.models import Tastes

async def upkeep(tastes):
    while True:
        await tastes.refit("music")

Tastes.upkeep = upkeep
"""


# Each way of rating is made ready before the clock starts, and then gives one member's next rating.
Rate = Callable[[int], Awaitable[Answer]]


async def on_posts(rig: Rig, accounts: list[int]) -> Rate:
    cards = [await rig.discord.command(account, "post", name=rig.artist()) for account in accounts]
    return lambda account: rig.discord.press(account, rig.chance.choice(cards), _score(rig))


async def by_command(rig: Rig, _: list[int]) -> Rate:
    return lambda account: rig.discord.command(
        account, "rate", name=rig.artist(), score=_score(rig)
    )


async def in_interviews(rig: Rig, accounts: list[int]) -> Rate:
    cards = {account: await rig.discord.command(account, "rate") for account in accounts}
    for account, card in cards.items():
        # A light rater is offered names to tick first.
        if (onward := "Ask me one at a time") in card.text:
            cards[account] = await rig.discord.press(account, card, onward)

    async def answer(account: int) -> Answer:
        cards[account] = await rig.discord.press(account, cards[account], _score(rig))
        return cards[account]

    return answer


WAYS = {
    "Buttons on public cards": on_posts,
    "`/rate name score`": by_command,
    "The interview, which also predicts and picks the next question": in_interviews,
}


async def run(plan: Plan) -> AsyncIterator[str]:
    rows = []
    async with rigged(plan, MILLION) as rig:
        await rig.start(CEASELESS_REFITS)
        for title, way in WAYS.items():
            accounts = rig.chance.sample(MILLION.accounts, MEMBERS)
            rate, times = await _rush(await way(rig, accounts), accounts)
            rows.append([title, f"{rate:.0f}", f"500: {verdict(rate >= 500)}", *times.cells(250)])
    yield table(
        "Fifty members rating at once, during a refit of a million ratings",
        ["", "Ratings a second", "Target", "Median, ms", "p99", "Target"],
        rows,
    )


async def _rush(rate: Rate, accounts: list[int]) -> tuple[float, Times]:
    times, started = Times(), time.perf_counter()

    async def keep_rating(account: int) -> None:
        while time.perf_counter() < started + SECONDS:
            accepted(await times.take(rate(account)))

    await asyncio.gather(*map(keep_rating, accounts))
    return len(times) / (time.perf_counter() - started), times


def _score(rig: Rig) -> str:
    return str(rig.chance.randint(1, 7))
