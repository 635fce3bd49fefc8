"""Fifty members rating as fast as they are answered."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from itertools import islice

from bench.measure import table
from bench.process.installations import IMPORTED, Installation, loaded
from bench.process.rig import Plan, Rig, Times, accepted, is_refusal, rigged
from tests.bot.loopback.server import Answer

MEMBERS, SECONDS, NAMES = 50, 8, 1_000
CEASELESS_REFITS = """
from engine.service.state.models import Models

async def upkeep(models):
    while True:
        await models.refit("music")

Models.upkeep = upkeep
"""


# Each way of rating is made ready before the clock starts, and then gives one member's next rating.
Rate = Callable[[int], Awaitable[Answer]]


async def on_posts(rig: Rig, accounts: list[int]) -> Rate:
    posts = zip(accounts, await _certain_names(rig, accounts[0]), strict=False)
    cards = [await rig.discord.command(account, "post", name=name) for account, name in posts]
    return lambda account: rig.discord.press(account, rig.chance.choice(cards), _score(rig))


async def by_command(rig: Rig, accounts: list[int]) -> Rate:
    names = await _certain_names(rig, accounts[0])
    return lambda account: rig.discord.command(
        account, "rate", name=rig.chance.choice(names), score=_score(rig)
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
    if plan.named_ratings:
        real = loaded(plan.named_ratings)
        yield await _each_way(plan, real, f"on {real.title}")
    refitting = f"while {IMPORTED.title} are refitted without rest"
    yield await _each_way(plan, IMPORTED, refitting, CEASELESS_REFITS)


async def _each_way(plan: Plan, installation: Installation, when: str, prelude: str = "") -> str:
    rows = []
    async with rigged(plan, installation) as rig:
        await rig.start(prelude)
        unused = iter(rig.chance.sample(installation.accounts, MEMBERS * len(WAYS)))
        for title, way in WAYS.items():
            accounts = list(islice(unused, MEMBERS))
            rows.append([title, *await _rush(rig, await way(rig, accounts), accounts)])
    return table(
        f"Fifty members rating at once, {when}",
        ["", "Ratings a second", "Median, ms", "p99", "The bot's processor time for each, ms"],
        rows,
    )


async def _rush(rig: Rig, rate: Rate, accounts: list[int]) -> list[str]:
    times, started, used = Times(), time.perf_counter(), rig.processor_seconds()

    async def keep_rating(account: int) -> None:
        while time.perf_counter() < started + SECONDS:
            accepted(await times.take(rate(account)))

    await asyncio.gather(*map(keep_rating, accounts))
    took, used = time.perf_counter() - started, rig.processor_seconds() - used
    return [f"{len(times) / took:.0f}", *times.cells(), f"{1000 * used / len(times):.2f}"]


async def _certain_names(rig: Rig, account: int) -> list[str]:
    """Without those that have namesakes, which bring a question and not a rating."""
    return [
        name
        for name in rig.installation.names[:NAMES]
        if not is_refusal(await rig.discord.command(account, "albums", name=name))
    ]


def _score(rig: Rig) -> str:
    return str(rig.chance.randint(1, 7))
