"""Every command and every kind of button, for each kind of member, in each kind of place."""

import logging

import discord as library
import pytest
from yarl import URL

from engine.service.access.rate_limits import RateLimits
from tests.bot.loopback import payloads, refusals
from tests.bot.loopback.limits import commands
from tests.bot.loopback.payloads import FOREIGN_SERVER, OWNER, SERVER
from tests.bot.process.crawl import samples
from tests.bot.process.crawl.coverage import Coverage
from tests.bot.process.crawl.crawler import Crawler
from tests.bot.process.crawl.samples import ARTIST, CROWD, FILES, FLOOD, TYPED
from tests.bot.process.crawl.world import FRIENDS, MODERATOR, NEWCOMER, REGULAR, running, stock
from tests.engine.lookups.services import Services

pytestmark = pytest.mark.slow

# A server of None is a DM. The operator comes last, since they merge and remove entries.
VISITS = [
    *((account, server) for account in (NEWCOMER, REGULAR) for server in (SERVER, None)),
    (REGULAR, FOREIGN_SERVER),
    *((account, server) for account in (MODERATOR, OWNER) for server in (SERVER, None)),
]
# No card has these any more, but old messages do.
OLD_ROUTES = ("=unanswer|{item}|5.5", "=unpass|{item}", "=visible|0", "=visible|1")


@pytest.fixture
async def world(discord, data_folder, monkeypatch):
    monkeypatch.setattr(library.http.Route, "BASE", f"http://{discord.address}/api")
    gateway = library.gateway.DiscordWebSocket
    monkeypatch.setattr(gateway, "DEFAULT_GATEWAY", URL(discord.gateway.url))
    # The crawl does a month's worth in seconds.
    monkeypatch.setattr(RateLimits, "spend", lambda *_: None)
    monkeypatch.setattr("cogs.digest.SECONDS_APART", 0)
    # The request for a review takes a row, so it goes on every card that may carry it.
    monkeypatch.setattr("engine.service.people.prompts.APART", 0)
    async with Services() as services:
        stock(services)
        async with running(discord, data_folder, services.online()) as world:
            yield world


async def test_every_button_that_can_be_reached_is_pressed(world, discord, monkeypatch, caplog):
    """It also fails if Discord refuses a message, or if a request gets no answer."""
    coverage = Coverage(monkeypatch)
    crawlers = {visit: Crawler(world, coverage, *visit) for visit in VISITS}
    # First, since a member who has come to rate an entry may review it even when it is hidden.
    await try_a_review_that_cannot_be_saved(crawlers[REGULAR, SERVER])
    for (account, server), crawler in crawlers.items():
        if server == SERVER:
            await give_them_things_to_do(crawler)
        for path, command in registered(discord):
            # What the operator alone can do is all under /mod.
            if account != OWNER or path.startswith("mod "):
                await try_command(crawler, path, command)
        if server != FOREIGN_SERVER:
            await try_text(crawler)
            await let_a_week_pass(crawler)
        if account in (MODERATOR, OWNER):
            await go_through_the_queue(crawler)
        if account == NEWCOMER:
            await erase(crawler)
    await try_old_buttons(crawlers[REGULAR, SERVER])

    assert not coverage.missed, "\n".join(coverage.missed)
    # The gateway warns of a heartbeat's timing, which depends on how busy the machine is.
    logged = (record for record in caplog.records if record.name != "discord.gateway")
    assert [record.message for record in logged if record.levelno >= logging.WARNING] == []
    requests = sum(crawler.requests for crawler in crawlers.values())
    print(f"{len(coverage.actions)} actions and {len(coverage.steps)} steps, {requests=}")


def registered(discord):
    for command in discord.syncs[0]:
        parts = [one for one in command.get("options", ()) if one["type"] == commands.SUBCOMMAND]
        yield from ((f"{command['name']} {one['name']}", one) for one in parts)
        if not parts:
            yield command["name"], command


async def try_command(crawler, path, command):
    discord, account, server = crawler.discord, crawler.account, crawler.server
    if account == REGULAR:
        await crawler.world.ringo.members.set_open(await crawler.world.viewer(account), True)
    if command["type"] != commands.SLASH:
        for target in targets(command):
            await crawler.explore(discord.right_click(account, path, target, server=server), path)
        return
    options = {option["name"]: option for option in command.get("options", ())}
    values = {name: values_for(discord, option) for name, option in options.items()}
    if server != SERVER:
        values = {name: some[:2] for name, some in values.items()}
    required = {name: values[name][0] for name in options if options[name].get("required")}
    if "album" in options:
        values["album"] = [{"name": "Radiohead", "album": album} for album in values["album"]]
    singly = [
        value if name == "album" else {name: value} for name in options for value in values[name]
    ]
    if path.startswith("mod ") and account not in (MODERATOR, OWNER):
        singly = []
    for given in ({}, *samples.COMBINED.get(path, ()), *singly):
        await crawler.explore(
            discord.command(account, path, server=server, **required | given), path
        )
        if account == OWNER or path in ("mod hide", "mod block", "mod channel"):
            await put_back(crawler)
    for name, option in options.items():
        for typed in ("", "qu", FLOOD[:100]) * option.get("autocomplete", False):
            given = {"name": ARTIST} if name == "album" else {}
            await discord.complete(account, path, typed, name, server=server, **given)


def values_for(discord, option):
    if choices := option.get("choices"):
        return [choice["value"] for choice in choices]
    match option["type"]:
        case commands.STRING:
            return [*TYPED[option["name"]], FLOOD, " "]
        case commands.INTEGER:
            return [option["min_value"], option["max_value"]]
        case commands.BOOLEAN:
            return [True]
        case commands.USER:
            return people()
        case _:
            return [discord.attach(name, text.encode()) for name, text in FILES.items()]


def people():
    """Someone open, someone private, and a stranger."""
    return [payloads.user(account) for account in (FRIENDS[0], FRIENDS[-1], 999)]


def targets(command):
    if command["type"] == commands.ON_A_USER:
        return people()
    return [payloads.message(1, 1, {"content": text}) for text in samples.POSTED]


async def put_back(crawler):
    """The crawl undoes each kind of sanction only once, and needs its entries back each time."""
    discord, ringo = crawler.discord, crawler.world.ringo
    await discord.command(OWNER, "mod channel", domain="music")
    viewer = await crawler.world.viewer(OWNER, moderator=True, operator=True)
    for action in await ringo.moderation.log(viewer, 0, 5):
        if action.undoable:
            await ringo.moderation.undo(viewer, action.id)


async def give_them_things_to_do(crawler):
    """A club, a feed, a group to join, recommendations, reports and duplicates."""
    discord, account, friend = crawler.discord, crawler.account, FRIENDS[0]
    await discord.command(MODERATOR, "mod club", stop=True)
    await crawler.explore(discord.command(account, "club"), "club")
    await discord.command(MODERATOR, "mod club", picker="vote")
    await discord.command(MODERATOR, "mod feed")
    await discord.command(MODERATOR, "mod news", text=samples.awkward("News", 600))
    for nominator, album in zip(FRIENDS, CROWD[account % 7 :], strict=False):
        await discord.command(nominator, "club", name=ARTIST, album=album)
    await crawler.explore(
        discord.press(account, await discord.command(friend, "together"), "I'm in")
    )
    await discord.command(account, "help")
    for sender, name in zip(FRIENDS, CROWD[1::3], strict=False):
        note, to = samples.awkward("Hear", 300), payloads.user(account)
        await discord.command(sender, "recommend", name=name, to=to, note=note)
    await discord.command(friend, "feedback", text=samples.awkward("Wrong", 1000), name=ARTIST)
    twins = "artist,rating (1-7)\nRadio Head,7\nPortis Head,7\nPink Floid,7"
    preview = await discord.command(friend, "import", file=discord.attach("a.csv", twins.encode()))
    if '"label": "Import"' in preview.text:
        await discord.press(friend, preview, "Import")


async def try_text(crawler):
    discord, account = crawler.discord, crawler.account

    async def say(text):
        await discord.say(account, text, server=crawler.server)
        # Events are read in order, so the message has arrived by the time this is answered.
        await discord.complete(account, "rate", "")

    for text in samples.MESSAGES:
        await crawler.explore(say(text), "text")
    if crawler.server:
        assert discord.refusals == []
        discord.channels.closed_dms.add(account)
        await crawler.explore(say("suggest"))
        await crawler.explore(discord.command(account, "suggest", dm=True))
        discord.channels.closed_dms.clear()
        assert discord.take_refusals() == [refusals.CLOSED_DM] * 2


async def let_a_week_pass(crawler):
    """For what arrives unasked: the digest, the feed, and the club's ballot, verdict and pick."""
    discord, account = crawler.discord, crawler.account
    await discord.command(account, "link", listenbrainz=samples.LISTENER)
    await discord.command(account, "subscribe")
    for friend, name in zip(FRIENDS, CROWD, strict=False):
        await discord.command(friend, "rate", name=name, score="7", review=samples.REVIEW[account:])
    for days in (0.1, 5.5, 1.5):
        await crawler.explore(crawler.world.pass_days(days), "unasked")


async def go_through_the_queue(crawler):
    """Each kind of report has buttons of its own, and may be on any page."""
    discord, account = crawler.discord, crawler.account
    card = await discord.command(account, "mod queue", server=crawler.server)
    while '"label": "More"' in card.text:
        await crawler.explore(discord.press(account, card, "More"))
        card = await discord.press(account, card, "More")
    await put_back(crawler)


async def try_a_review_that_cannot_be_saved(crawler):
    form = await crawler.discord.command(crawler.account, "review", name="Madonna")
    await crawler.discord.command(MODERATOR, "mod hide", name="Madonna")
    await crawler.explore(crawler.discord.submit(crawler.account, form, text=samples.REVIEW))


async def erase(crawler):
    question = await crawler.discord.command(crawler.account, "forget", server=crawler.server)
    erased = await crawler.discord.press(crawler.account, question, "Erase everything")
    assert "Erased" in erased.text


async def try_old_buttons(crawler):
    card = await crawler.discord.command(crawler.account, "help")
    for route in OLD_ROUTES:
        old = route.format(item=crawler.world.awkward[0].id)
        await crawler.explore(crawler.discord.follow(crawler.account, card, old))
