"""Autocomplete, as names are typed a letter at a time."""

from collections.abc import AsyncIterator

from bench.measure import table
from bench.process.installations import MANY_NAMES
from bench.process.rig import Plan, Times, rigged

NAMES = 150


async def run(plan: Plan) -> AsyncIterator[str]:
    right, wrong = Times(), Times()
    async with rigged(plan, MANY_NAMES) as rig:
        await rig.start()
        for _ in range(NAMES):
            name, account = rig.artist(), rig.member()
            slip = rig.chance.randrange(len(name))
            for times, typed in ((wrong, f"{name[:slip]}x{name[slip + 1 :]}"), (right, name)):
                for length in range(len(typed) + 1):
                    offered = await times.take(
                        rig.discord.complete(account, "rate", typed[:length])
                    )
            if offered[0]["name"] != name:
                raise RuntimeError(f"{name} was typed in full and not offered first")
    yield table(
        "Autocomplete over 200,000 names, in ms",
        ["Every keystroke of a name", "Median", "p99"],
        [["Typed correctly", *right.cells()], ["With one wrong letter", *wrong.cells()]],
    )
