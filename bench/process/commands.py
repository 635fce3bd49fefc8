"""Every command and the main buttons, each time for a member and an artist drawn at random.

The bot is offline, so /link and /np, whose time is an outside service's, are left out.
"""

import itertools
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import closing
from typing import Any

from bench.measure import table
from bench.process.installations import IMPORTED, REVIEW, SMALL
from bench.process.rig import Plan, Rig, Times, accepted, rigged
from cogs.ui.routes import route
from engine.service.clubs.nominations import MOST_NOMINATIONS
from engine.store.connection import connect
from tests.bot.loopback.payloads import OWNER, SERVER, channel_of, message, user
from tests.bot.loopback.server import Answer

ASKED = 100
# These are seldom asked for, and most change what others see, so they come last.
ASKED_OF_RARE = 10

Request = Callable[[], Awaitable[Answer]]


def everyday(rig: Rig) -> dict[str, Request]:
    def ask(path: str, **options: Any) -> Request:
        return lambda: rig.discord.command(rig.member(), path, **_drawn(options))

    def upload() -> dict[str, Any]:
        rows = [f"{rig.artist()},{rig.chance.randint(1, 7)}" for _ in range(100)]
        return rig.discord.attach("mine.csv", "\n".join(["artist,rating (1-7)", *rows]).encode())

    def some_artists(count: int) -> list[str]:
        return rig.chance.sample(rig.installation.names, count)

    async def rate_this() -> Answer:
        link = "https://open.spotify.com/album/" + rig.chance.randbytes(11).hex()
        embed = {"url": link, "title": "Volume 1", "description": f"{rig.artist()} · Album"}
        pasted = message(1, channel_of(SERVER), {"content": link, "embeds": [embed]})
        guess = await rig.discord.right_click(account := rig.member(), "Rate this", pasted)
        return await rig.discord.press(account, guess, re.findall(r'"(Yes, .+?)"', guess.text)[0])

    def compare() -> Awaitable[Answer]:
        (asker,), (other,) = rig.chance.sample(visible, 2)
        return rig.discord.right_click(asker, "Compare taste", user(other))

    def about_another(path: str, option: str = "member", **options: Any) -> Request:
        def request() -> Awaitable[Answer]:
            (asker,), (other,) = next(pairs)
            return rig.discord.command(asker, path, **{option: user(other)}, **_drawn(options))

        return request

    def write(line: Callable[[], str], count: int) -> Request:
        return lambda: rig.discord.write(rig.member(), "\n".join(line() for _ in range(count)))

    visible = rig.host.query(
        "SELECT account FROM members JOIN memberships ON member = id WHERE open"
    )
    # Each pair in turn, since one member may send another only a few recommendations.
    chosen = rig.chance.sample(visible, min(len(visible), 60))
    pairs = itertools.cycle(
        (chosen[place], chosen[place - step])
        for step in range(1, len(chosen))
        for place in range(len(chosen))
    )
    links = message(1, channel_of(SERVER), {"content": "https://example.org https://example.com"})
    plain = "join help rate suggest avoid charts profile queue neighbors together privacy forget"
    return {
        **{f"/{name}": ask(name) for name in plain.split()},
        "/rate name score": ask("rate", name=rig.artist, score="5"),
        "/join favourites": ask("join", favourites=lambda: ", ".join(some_artists(5))),
        "/suggest kind:albums": ask("suggest", kind="albums"),
        "/suggest like": ask("suggest", like=rig.artist),
        "/suggest about": ask("suggest", about="obscure 90s British shoegaze"),
        "/charts scope:this server": ask("charts", scope="this server"),
        **{
            f"/{name}": ask(name, name=rig.artist)
            for name in ("post", "predict", "dossier", "albums", "review")
        },
        "/add": ask("add", name=lambda: rig.chance.randbytes(8).hex()),
        "/feedback": ask("feedback", text=REVIEW),
        **{f"/{name}": ask(name) for name in ("subscribe", "unsubscribe", "unlink", "export")},
        "/import, previewing 100 rows": ask("import", file=upload),
        "Compare taste": compare,
        "/who": ask("who", name=rig.artist),
        "/ratings": ask("ratings"),
        "/ratings search sort": ask("ratings", search="a", sort="newest"),
        "/review, with no name": ask("review"),
        **{f"/{name} member": about_another(name) for name in ("profile", "compare", "ratings")},
        "/recommend": about_another("recommend", "to", name=rig.artist),
        "Rate this, confirmed": rate_this,
        "Predict links": lambda: rig.discord.right_click(rig.member(), "Predict links", links),
        '? "artist", by DM': write(lambda: f'? "{rig.artist()}"', 1),
        "ten ratings in one DM": write(lambda: f'5 "{rig.artist()}"', 10),
    }


async def buttons(rig: Rig) -> dict[str, Request]:
    card = await rig.discord.command(rig.member(), "help")
    ids = dict(rig.host.query("SELECT name, id FROM items WHERE artist IS NULL"))

    def press(*arguments: Any) -> Request:
        def request() -> Awaitable[Answer]:
            path = route(*(one() if callable(one) else one for one in arguments))
            return rig.discord.follow(rig.member(), card, path)

        return request

    def entry() -> int:
        return ids[rig.artist()]

    wish = "music,000,,"
    return {
        "A score on a posted card": press("vote", entry, 6),
        "An interview's answer": press("answer", entry, 6),
        "Tick names I know": press("screenful", "music"),
        "An entry's card": press("item", entry),
        "Must hear": press("mark", entry, "must"),
        "All reviews": press("reviews", entry),
        "History": press("history", entry),
        "More picks": press("picks", wish, 1),
        "Share here, on a dossier": press("share", lambda: route("dossier", entry())),
        "My favourites": press("favourites", "music"),
        "My reviews": press("my reviews", "music"),
        "Recommended to me": press("recommended"),
    }


def give_club_a_past(rig: Rig) -> None:
    """A year of verdicts on the most rated albums. A running bot would read everything again."""
    with closing(connect(rig.host.database)) as db, db.transaction():
        db.run(
            """INSERT INTO club_weeks (server, channel, item, member)
               SELECT ?, ?, item, min(member) FROM ratings JOIN items ON id = item WHERE artist
               AND name = 'Volume 2' GROUP BY item ORDER BY count(*) DESC LIMIT 52""",
            SERVER,
            channel_of(SERVER),
        )


async def club(rig: Rig) -> dict[str, Request]:
    """With a full list of nominations."""
    discord, channel = rig.discord, channel_of(SERVER)
    await discord.command(OWNER, "mod club", day="Monday")
    nominators = rig.installation.accounts[:MOST_NOMINATIONS]
    # An unconfirmed album that nobody added is known to nobody.
    rated = rig.host.query(
        """SELECT artists.name FROM items JOIN items AS artists ON artists.id = items.artist
           WHERE items.name = 'Volume 1' AND items.id IN (SELECT item FROM ratings)"""
    )
    names = [name for (name,) in rated]
    unused = itertools.cycle(names).__next__

    def nominate(account: int) -> Awaitable[Answer]:
        return discord.command(account, "club", name=unused(), album="Volume 1")

    for account in nominators:
        card = await nominate(account)
    turn = itertools.cycle(nominators).__next__
    return {
        "/club": lambda: discord.command(rig.member(), "club"),
        "/club, a vote": lambda: discord.press(rig.member(), card, f"Vote: {names[0]} – Volume 1"),
        "/club, Past verdicts": lambda: discord.press(rig.member(), card, "Past verdicts"),
        "/club, a past verdict": lambda: discord.follow(
            rig.member(), card, route("club verdict", rig.chance.randint(1, 52), channel, 0)
        ),
        "/club name album": lambda: nominate(turn()),
    }


def rare(rig: Rig) -> dict[str, Request]:
    unused = iter(rig.installation.names).__next__
    leaving = iter(rig.installation.accounts)

    def mod(verb: str, **options: Any) -> Request:
        return lambda: rig.discord.command(OWNER, f"mod {verb}", **_drawn(options))

    async def erase() -> Answer:
        question = await rig.discord.command(account := next(leaving), "forget")
        return await rig.discord.press(account, question, "Erase everything")

    async def add_and_confirm() -> Answer:
        await rig.discord.command(OWNER, "add", name=(name := rig.chance.randbytes(8).hex()))
        return await mod("confirm", name=name)()

    async def add_and_tag() -> Answer:
        account, name = rig.member(), rig.chance.randbytes(8).hex()
        await rig.discord.command(account, "add", name=name)
        return await rig.discord.command(account, "tag", name=name, styles="jazz")

    plain = ("queue", "log", "duplicates", "starter", "club", "feed")
    return {
        "/full": lambda: rig.discord.command(rig.member(), "full"),
        "/add, then /tag": add_and_tag,
        **{f"/mod {name}": mod(name) for name in plain},
        "/mod channel": mod("channel", domain="music"),
        "/mod news": mod("news", text=REVIEW),
        "/mod hide": mod("hide", name=unused),
        "/mod block": mod("block", member=lambda: user(next(leaving))),
        "/add, then /mod confirm": add_and_confirm,
        "/mod rename": mod("rename", name=unused, to=lambda: f"{unused()} Again"),
        "/mod merge": mod("merge", name=unused, into=unused),
        "/mod remove": mod("remove", name=unused),
        "/forget, confirmed": erase,
    }


async def run(plan: Plan) -> AsyncIterator[str]:
    columns, memory = [], []
    for installation in (SMALL, IMPORTED):
        async with rigged(plan, installation) as rig:
            give_club_a_past(rig)
            await rig.start()
            started = rig.megabytes()
            columns.append(
                await _time(everyday(rig), ASKED)
                | await _time(await buttons(rig), ASKED)
                | await _time(await club(rig), ASKED)
                | await _time(rare(rig), ASKED_OF_RARE)
            )
            peak = rig.megabytes("VmHWM")
        memory.append([installation.title, f"{started:.0f}", f"{peak:.0f}"])
    small, large = columns
    yield table(
        "Commands, in ms",
        ["", "Small: median", "p99", "A million: median", "p99"],
        [[f"`{name}`", *small[name].cells(), *times.cells()] for name, times in large.items()],
    )
    yield table("Memory, in MB", ["", "Started", "Peak over all commands"], memory)


async def _time(requests: dict[str, Request], count: int) -> dict[str, Times]:
    timings = {name: Times() for name in requests}
    for name, request in requests.items():
        for _ in range(count):
            accepted(await timings[name].take(request()))
    return timings


def _drawn(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value() if callable(value) else value for name, value in options.items()}
