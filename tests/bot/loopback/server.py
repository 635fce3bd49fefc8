"""Discord's REST API, and what members do on the other side of it."""

import asyncio
import itertools
import json
from collections import defaultdict, deque
from dataclasses import dataclass

from aiohttp import web

from tests.bot.loopback import payloads
from tests.bot.loopback.gateway import Gateway
from tests.bot.loopback.payloads import APPLICATION, EPHEMERAL, SERVER

TOKEN = "loopback.bot-token.for-tests"
COMMAND, PRESS, AUTOCOMPLETE = 2, 3, 4
DEFERRALS, UPDATES, MESSAGES = (5, 6), (6, 7), (4, 7)
PATIENCE = 90


@dataclass
class Answer:
    """What the member ends up seeing: a message, a form or autocomplete's choices."""

    shown: dict
    deferred: bool

    @property
    def text(self):
        return json.dumps(self.shown, ensure_ascii=False)

    def route(self, label):
        buttons = (button for row in self.shown["components"] for button in row["components"])
        return next(button["custom_id"] for button in buttons if button.get("label") == label)


@dataclass
class _Pending:
    channel: int
    answered: asyncio.Future
    flags: int
    deferred: bool = False


class InvalidBody(Exception):
    pass


class Discord:
    def __init__(self):
        self.gateway = Gateway()
        self.application = payloads.application()
        self.start_limit = {"total": 1000, "remaining": 1000, "reset_after": 86_400_000}
        self.syncs = []
        # Statuses that the next requests get, in place of their answers.
        self.failures = deque()
        # How look-ups of members are answered, after how many seconds, and how many there were.
        self.member_status, self.member_delay, self.member_requests = 200, 0, 0
        self.deleted = []
        self.forbidden = set()  # HTTP methods that are refused in a channel
        self._ids = itertools.count(1 << 40)
        self._pending = {}
        self._letters = {}
        self._files = {}
        self._reactions = defaultdict(lambda: defaultdict(list))

    async def __aenter__(self):
        app = web.Application(middlewares=[self._doorman], client_max_size=25 * 2**20)
        message = "/api/channels/{channel}/messages/{message}"
        app.add_routes(
            [
                web.post("/api/interactions/{id}/{token}/callback", self._callback),
                web.route("*", "/api/webhooks/{id}/{token}{message:.*}", self._webhook),
                web.get("/api/users/@me", self._me),
                web.get("/api/oauth2/applications/@me", self._application),
                web.get("/api/gateway/bot", self._gateway),
                web.put("/api/applications/{id}/commands", self._sync),
                web.get("/api/guilds/{server}/members/{account}", self._member),
                web.post("/api/users/@me/channels", self._open_dm),
                web.post("/api/channels/{channel}/messages", self._send),
                web.get(message, self._fetch),
                web.delete(message, self._delete),
                web.get(message + "/reactions/{keycap}", self._reactors),
                web.put(message + "/reactions/{keycap}/@me", self._seed),
                web.get("/files/{id}", self._download),
                web.get("/gateway", self.gateway.serve),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway.url = f"ws://{self.address}/gateway"
        return self

    async def __aexit__(self, *_):
        self.gateway.drop()
        await self._runner.cleanup()

    @property
    def deferred(self):
        """How many requests the bot has said that it is working on."""
        return sum(pending.deferred for pending in self._pending.values())

    async def command(self, account, path, *, server=SERVER, **options):
        return await self._interact(COMMAND, account, server, payloads.command(path, options))

    async def complete(self, account, path, typed):
        data = payloads.command(path, {"name": typed}, focused="name")
        return (await self._interact(AUTOCOMPLETE, account, SERVER, data)).shown["choices"]

    async def right_click(self, account, name, target):
        return await self._interact(COMMAND, account, SERVER, payloads.menu(name, target))

    async def write(self, account, text):
        """DM the bot, and wait for its first reply. A DM's channel has its member's number."""
        reply = self._letters[account] = asyncio.get_running_loop().create_future()
        typed = payloads.message(next(self._ids), account, {"content": text})
        await self.gateway.dispatch(0, "MESSAGE_CREATE", typed | {"author": payloads.user(account)})
        async with asyncio.timeout(PATIENCE):
            return Answer(await reply, deferred=False)

    async def press(self, account, card, label):
        return await self.follow(account, card, card.route(label))

    async def follow(self, account, card, route):
        data = {"custom_id": route, "component_type": 2}
        return await self._interact(PRESS, account, SERVER, data, card.shown)

    async def react(self, account, card, score, *, remove=False, heard=True):
        keycap = f"{score}\ufe0f\u20e3"
        reactors = self._reactions[card.shown["id"]][keycap]
        (reactors.remove if remove else reactors.append)(account)
        event = "MESSAGE_REACTION_REMOVE" if remove else "MESSAGE_REACTION_ADD"
        if heard:
            await self.gateway.dispatch(
                SERVER, event, payloads.reaction(account, card.shown, keycap)
            )

    def attach(self, name, data):
        self._files[number := str(next(self._ids))] = data
        url = f"http://{self.address}/files/{number}"
        return {"id": number, "filename": name, "size": len(data), "url": url, "proxy_url": url}

    async def _interact(self, kind, account, server, data, source=None):
        event = payloads.interaction(next(self._ids), kind, account, server, data)
        if source:
            event["message"] = source
        answered = asyncio.get_running_loop().create_future()
        flags = source["flags"] if source else EPHEMERAL
        self._pending[event["token"]] = _Pending(payloads.channel_of(server), answered, flags)
        try:
            await self.gateway.dispatch(server, "INTERACTION_CREATE", event)
            async with asyncio.timeout(PATIENCE):
                return await answered
        finally:
            del self._pending[event["token"]]

    @web.middleware
    async def _doorman(self, request, handler):
        if not request.path.startswith("/api/"):
            return await handler(request)
        if self.failures:
            refusal = {"message": "Not now", "retry_after": 0.1, "global": False}
            return _json(refusal, self.failures.popleft(), Via="1.1 google")
        signed = request.headers.get("Authorization") == f"Bot {TOKEN}"
        if not (signed or "token" in request.match_info):
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if "channel" in request.match_info and request.method in self.forbidden:
            return _json({"message": "Missing Permissions", "code": 50013}, 403)
        try:
            return await handler(request)
        except InvalidBody as fault:
            return _json({"message": f"Invalid Form Body: {fault}", "code": 50035}, 400)
        except ConnectionError:  # the bot was killed in mid-request
            return web.Response(status=400)

    async def _callback(self, request):
        body = await _body(request)
        kind, data = body["type"], body.get("data") or {}
        receipt = {"interaction": {"id": request.match_info["id"]}, "resource": {"type": kind}}
        if not (pending := self._pending.get(request.match_info["token"])):
            return _json({"message": "Unknown interaction", "code": 10062}, 404)
        if pending.deferred:
            return _json({"message": "Already acknowledged", "code": 40060}, 400)
        if kind not in UPDATES:
            pending.flags = data.get("flags", 0)
        if kind in MESSAGES:
            data = receipt["resource"]["message"] = self._message(pending, data)
            receipt["interaction"]["response_message_id"] = data["id"]
        if kind in DEFERRALS:
            pending.deferred = True
        else:
            _settle(pending, data)
        return _json(receipt)

    async def _webhook(self, request):
        if request.method == "DELETE":
            return web.Response(status=204)
        body = await _body(request)
        if not (pending := self._pending.get(request.match_info["token"])):
            return _json(payloads.message(next(self._ids), payloads.channel_of(SERVER), body))
        message = self._message(pending, body)
        # "…" and a long job's word of progress come before the answer.
        if message["embeds"] and not message["embeds"][0].get("description", "").endswith("…"):
            _settle(pending, message)
        return _json(message)

    def _message(self, pending, sent):
        return payloads.message(next(self._ids), pending.channel, {"flags": pending.flags} | sent)

    async def _me(self, _):
        return _json(payloads.user(APPLICATION))

    async def _application(self, _):
        return _json(self.application)

    async def _gateway(self, _):
        limit = self.start_limit | {"max_concurrency": 1}
        gateway = self.gateway
        return _json({"url": gateway.url, "shards": gateway.shards, "session_start_limit": limit})

    async def _sync(self, request):
        self.syncs.append(commands := await request.json())
        ids = {"id": "1", "application_id": str(APPLICATION), "description": ""}
        return _json([ids | command for command in commands])

    async def _member(self, request):
        self.member_requests += 1
        await asyncio.sleep(self.member_delay)
        if self.member_status != 200:
            return _json({"message": "No member", "code": 10007}, self.member_status)
        return _json(payloads.member(int(request.match_info["account"])))

    async def _open_dm(self, request):
        recipient = payloads.user(int((await request.json())["recipient_id"]))
        return _json({"id": recipient["id"], "type": 1, "recipients": [recipient]})

    async def _send(self, request):
        channel = int(request.match_info["channel"])
        sent = payloads.message(next(self._ids), channel, await _body(request))
        if reply := self._letters.pop(channel, None):
            reply.set_result(sent)
        return _json(sent)

    async def _fetch(self, request):
        number = request.match_info["message"]
        reactions = [
            {"emoji": {"id": None, "name": keycap}, "count": len(who), "me": APPLICATION in who}
            for keycap, who in self._reactions[number].items()
        ]
        message = payloads.message(number, request.match_info["channel"], {})
        return _json(message | {"reactions": reactions})

    async def _delete(self, request):
        self.deleted.append(request.match_info["message"])
        return web.Response(status=204)

    async def _reactors(self, request):
        after = int(request.query.get("after", 0))
        who = sorted(account for account in self._who_reacted(request) if account > after)
        return _json([payloads.user(account) for account in who[: int(request.query["limit"])]])

    async def _seed(self, request):
        self._who_reacted(request).append(APPLICATION)
        return web.Response(status=204)

    def _who_reacted(self, request):
        return self._reactions[request.match_info["message"]][request.match_info["keycap"]]

    async def _download(self, request):
        return web.Response(body=self._files[request.match_info["id"]])


def _settle(pending, shown):
    if not pending.answered.done():
        pending.answered.set_result(Answer(shown, pending.deferred))


async def _body(request):
    if request.content_type == "application/json":
        body = await request.json()
    else:
        body = json.loads((await request.post())["payload_json"])
    rows = (body.get("data") or body).get("components") or []
    parts = [part for row in rows for part in row.get("components", [row.get("component")])]
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    if len(ids) != len(set(ids)):
        raise InvalidBody("a custom id is repeated")
    return body


def _json(data, status=200, **headers):
    """discord.py takes a body for JSON only when its type names no charset."""
    body = json.dumps(data).encode()
    return web.Response(body=body, status=status, content_type="application/json", headers=headers)
