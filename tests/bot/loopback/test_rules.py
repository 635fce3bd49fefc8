"""Permissions, and the order of answers, through the loopback's HTTP."""

import asyncio
import json

import aiohttp
import pytest

from cogs.framework.permissions import PERMISSIONS
from tests.bot.loopback import payloads, refusals
from tests.bot.loopback.interactions import CHOICES, FORM, MESSAGE, THINKING, UPDATE
from tests.bot.loopback.limits.messages import LAYOUT, SILENT
from tests.bot.loopback.payloads import EPHEMERAL, FOREIGN_SERVER, SERVER, channel_of
from tests.bot.loopback.server import TOKEN, Answer, Discord

CHANNEL = f"channels/{channel_of(SERVER)}"
HELLO, CARD = {"content": "Hello"}, {"embeds": [{"title": "Hello"}]}
BOX = {"type": 18, "label": "Name", "component": {"type": 4, "custom_id": "name", "style": 1}}
A_FORM = {"title": "Hello", "custom_id": "form", "components": [BOX]}


class Bot:
    """Makes the requests that a careless bot would. Each returns Discord's error code, or None."""

    def __init__(self):
        self.now = 0
        self.discord = Discord(clock=lambda: self.now)
        self.events = asyncio.Queue()
        self.discord.gateway.dispatch = lambda _, __, event: self.events.put(event)
        self.asking = []

    async def call(self, method, path, body=None, file=None):
        content = {"json": body}
        if file:
            content = {"data": aiohttp.FormData({"payload_json": json.dumps(body)})}
            content["data"].add_field("files[0]", file, filename="a.txt")
        address = f"http://{self.discord.address}/api/{path}"
        async with self.session.request(method, address, **content) as response:
            self.last = await response.json(content_type=None)
        codes = [] if response.ok else [self.last["code"]]
        assert self.discord.take_refusals() == codes
        return next(iter(codes), None)

    async def post(self, channel=CHANNEL):
        assert await self.call("POST", f"{channel}/messages", HELLO) is None
        return f"{channel}/messages/{self.last['id']}"

    async def hears(self, request):
        self.asking.append(asyncio.create_task(request))
        self.event = await self.events.get()
        self.webhook = f"webhooks/1/{self.event['token']}"
        self.original = f"{self.webhook}/messages/@original"

    async def respond(self, kind, data=None):
        path = f"interactions/1/{self.event['token']}/callback"
        return await self.call("POST", path, {"type": kind, "data": data})


@pytest.fixture
async def bot():
    bot, headers = Bot(), {"Authorization": f"Bot {TOKEN}"}
    async with bot.discord, aiohttp.ClientSession(headers=headers) as bot.session:
        yield bot
        for request in bot.asking:
            request.cancel()


@pytest.mark.parametrize(
    ("permission", "method", "path", "body"),
    [
        ("send_messages", "POST", f"{CHANNEL}/messages", HELLO),
        ("send_messages_in_threads", "POST", "channels/77/messages", HELLO),
        ("embed_links", "POST", f"{CHANNEL}/messages", CARD),
        ("embed_links", "PATCH", "{}", CARD),
        ("read_message_history", "GET", "{}", None),
        ("read_message_history", "GET", "{}/reactions/📬", None),
        ("read_message_history", "PUT", "{}/reactions/📬/@me", None),
        ("add_reactions", "PUT", "{}/reactions/📬/@me", None),
        ("create_public_threads", "POST", "{}/threads", {"name": "Talk"}),
    ],
)
async def test_a_request_needs_its_permission(bot, permission, method, path, body):
    bot.discord.channels.threads[77] = channel_of(SERVER)
    path = path.format(await bot.post())
    await bot.discord.deny("view_channel")
    assert await bot.call(method, path, body) == refusals.NO_ACCESS
    await bot.discord.deny(permission)
    assert await bot.call(method, path, body) == refusals.NO_PERMISSION
    await bot.discord.deny()
    assert await bot.call(method, path, body) is None


async def test_files_and_replies_need_theirs(bot):
    path, reply = f"{CHANNEL}/messages", HELLO | {"message_reference": {"message_id": "1"}}
    assert await bot.call("POST", path, {}, file=b"a") is None
    assert await bot.call("POST", path, {}, file=bytes(10 * 2**20 + 1)) == refusals.TOO_LARGE
    await bot.discord.deny("attach_files", "read_message_history")
    assert await bot.call("POST", path, {}, file=b"a") == refusals.NO_PERMISSION
    assert await bot.call("POST", path, reply) == refusals.NO_HISTORY


async def test_the_bot_has_what_its_invite_asks_for_and_no_more(bot):
    theirs = f"{CHANNEL}/messages/{(await bot.discord.say(1, 'help'))['id']}"
    assert await bot.call("DELETE", theirs) == refusals.NO_PERMISSION
    assert await bot.call("PATCH", theirs, HELLO) == refusals.NOT_THE_AUTHOR
    spoken = HELLO | {"tts": True}
    assert await bot.call("POST", f"{CHANNEL}/messages", spoken) == refusals.NO_PERMISSION
    await bot.events.get()
    await bot.hears(bot.discord.command(1, "help"))
    assert int(bot.event["app_permissions"]) == PERMISSIONS.value


async def test_a_message_needs_a_channel_that_takes_it(bot):
    category = f"channels/{payloads.category_of(SERVER)}/messages"
    assert await bot.call("POST", category, HELLO) == refusals.NOT_FOR_TEXT
    assert await bot.call("POST", "channels/1/messages", HELLO) == refusals.UNKNOWN_CHANNEL
    await bot.call("POST", "users/@me/channels", {"recipient_id": 1})
    letter = await bot.post("channels/1")
    assert await bot.call("POST", f"{letter}/threads", {"name": "A"}) == refusals.NOT_IN_A_DM
    bot.discord.channels.closed_dms.add(1)
    assert await bot.call("POST", "channels/1/messages", HELLO) == refusals.CLOSED_DM
    assert await bot.call("GET", "nothing") == 0


async def test_an_edit_is_judged_by_the_message_that_it_leaves(bot):
    message = await bot.post()
    assert await bot.call("PATCH", message, {"content": None}) == refusals.EMPTY
    assert await bot.call("PATCH", message, {"flags": SILENT}) == refusals.INVALID
    layout = {"flags": LAYOUT, "components": [{"type": 10, "content": "Hello"}]}
    assert await bot.call("PATCH", message, layout) == refusals.INVALID
    assert await bot.call("PATCH", message, layout | {"content": None}) is None
    assert await bot.call("PATCH", message, HELLO | {"flags": 0}) == refusals.INVALID
    assert await bot.call("DELETE", message) is None
    assert await bot.call("PATCH", message, HELLO) == refusals.UNKNOWN_MESSAGE


async def test_an_edit_counts_the_files_that_it_keeps(bot):
    message = await bot.post()
    codes = [await bot.call("PATCH", message, {}, file=b"a") for _ in range(11)]
    assert codes == [None] * 10 + [refusals.INVALID]
    assert await bot.call("PATCH", message, {"attachments": []}, file=b"a") is None


async def test_a_message_takes_twenty_kinds_of_real_emoji(bot):
    message = await bot.post()
    assert await bot.call("PUT", f"{message}/reactions/7/@me") == refusals.UNKNOWN_EMOJI
    faces = map(chr, range(0x1F600, 0x1F600 + 21))
    codes = [await bot.call("PUT", f"{message}/reactions/{face}/@me") for face in faces]
    assert codes == [None] * 20 + [refusals.TOO_MANY_REACTIONS]
    assert await bot.call("GET", f"{message}/reactions/📬?limit=101") == refusals.INVALID


async def test_a_message_takes_one_thread(bot):
    path = f"{await bot.post()}/threads"
    for body in ({"name": "x" * 101}, {"name": " "}, {"name": "A", "auto_archive_duration": 5}):
        assert await bot.call("POST", path, body) == refusals.INVALID
    assert await bot.call("POST", path, {"name": "x" * 100}) is None
    inside = await bot.post(f"channels/{bot.last['id']}")
    assert await bot.call("POST", path, {"name": "A"}) == refusals.HAS_A_THREAD
    assert await bot.call("POST", f"{inside}/threads", {"name": "A"}) == refusals.WRONG_CHANNEL_TYPE


async def test_a_registration_is_checked(bot):
    commands = [{"name": "Rate", "description": "Rate something"}]
    assert await bot.call("PUT", "applications/1/commands", commands) == refusals.INVALID
    assert bot.discord.syncs == []


async def test_an_interaction_is_acknowledged_once_before_anything_else(bot):
    await bot.hears(bot.discord.command(1, "help"))
    assert await bot.call("POST", bot.webhook, HELLO) == refusals.UNKNOWN_WEBHOOK
    assert await bot.respond(MESSAGE, {"content": "x" * 2001}) == refusals.INVALID
    assert await bot.respond(THINKING, {"flags": SILENT}) == refusals.INVALID
    assert await bot.respond(MESSAGE, HELLO) is None
    assert await bot.respond(MESSAGE, HELLO) == refusals.ACKNOWLEDGED
    assert await bot.call("POST", bot.webhook, {}) == refusals.EMPTY
    assert await bot.call("PATCH", bot.original, {"content": "x" * 2001}) == refusals.INVALID
    assert await bot.call("DELETE", bot.original) is None
    assert await bot.call("PATCH", bot.original, HELLO) == refusals.UNKNOWN_MESSAGE


async def test_each_kind_of_interaction_takes_its_own_responses(bot):
    await bot.hears(bot.discord.command(1, "help"))
    assert await bot.respond(UPDATE, HELLO) == refusals.INVALID
    assert await bot.respond(FORM, A_FORM | {"title": ""}) == refusals.INVALID
    assert await bot.respond(FORM, A_FORM) is None
    await bot.hears(bot.discord.submit(1, Answer(A_FORM, deferred=False)))
    assert await bot.respond(FORM, A_FORM) == refusals.INVALID
    assert await bot.respond(UPDATE, HELLO) == refusals.INVALID
    await bot.hears(bot.discord.complete(1, "rate", "a"))
    assert await bot.respond(THINKING) == refusals.INVALID
    assert await bot.respond(CHOICES, {"choices": [{"name": "", "value": 1}]}) == refusals.INVALID
    assert await bot.respond(CHOICES, {"choices": []}) is None


async def test_an_interaction_has_three_seconds_and_then_a_quarter_of_an_hour(bot):
    await bot.hears(bot.discord.command(1, "help"))
    bot.now = 3.1
    assert await bot.respond(THINKING) == refusals.UNKNOWN_INTERACTION
    await bot.hears(bot.discord.command(1, "help"))
    bot.now += 2.9
    assert await bot.respond(THINKING) is None
    bot.now += 897
    assert await bot.call("PATCH", bot.original, HELLO) is None
    bot.now += 1
    assert await bot.call("PATCH", bot.original, HELLO) == refusals.EXPIRED_TOKEN


async def test_a_reply_needs_no_permission_and_a_hidden_one_takes_no_reaction(bot):
    await bot.discord.deny("send_messages", "embed_links")
    await bot.hears(bot.discord.command(1, "help"))
    assert await bot.respond(MESSAGE, CARD | {"flags": EPHEMERAL}) is None
    path = f"{CHANNEL}/messages/{bot.last['interaction']['response_message_id']}/reactions/📬/@me"
    assert await bot.call("PUT", path) == refusals.UNKNOWN_MESSAGE


@pytest.mark.parametrize(
    ("server", "sixth"), [(SERVER, None), (FOREIGN_SERVER, refusals.TOO_MANY_FOLLOW_UPS)]
)
async def test_a_visiting_bot_gets_five_follow_ups(bot, server, sixth):
    await bot.hears(bot.discord.command(1, "help", server=server))
    await bot.respond(MESSAGE, HELLO)
    assert [await bot.call("POST", bot.webhook, HELLO) for _ in range(6)] == [None] * 5 + [sixth]
