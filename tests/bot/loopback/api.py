"""Discord's REST API: the bot's side of the loopback."""

import asyncio
import itertools
import json
from collections import deque

from aiohttp import web

from tests.bot.loopback import payloads, refusals
from tests.bot.loopback.channels import Channels
from tests.bot.loopback.gateway import Gateway
from tests.bot.loopback.limits.commands import check_commands
from tests.bot.loopback.limits.messages import LARGEST_REQUEST
from tests.bot.loopback.payloads import APPLICATION
from tests.bot.loopback.refusals import Refusal

TOKEN = "loopback.bot-token.for-tests"


class Api:
    def __init__(self):
        self._ids = itertools.count(1 << 40)
        self.channels = Channels(self._ids)
        self.gateway = Gateway(self.channels)
        self.application = payloads.application()
        self.start_limit = {"total": 1000, "remaining": 1000, "reset_after": 86_400_000}
        self.syncs = []
        # Statuses that the next requests get, in place of their answers.
        self.failures = deque()
        # How look-ups of members are answered, after how many seconds, and how many there were.
        self.member_status, self.member_delay, self.member_requests = 200, 0, 0
        self.nicknames, self.moderators = {}, set()
        # Each request that broke a limit or lacked a permission, as its error's code and a line.
        self.refusals = []
        self._interactions = {}
        self._letters = {}
        self._files = {}

    async def __aenter__(self):
        app = web.Application(middlewares=[self._doorman], client_max_size=2 * LARGEST_REQUEST)
        channel, webhook = "/api/channels/{channel}", "/api/webhooks/{id}/{token}"
        message = channel + "/messages/{message}"
        app.add_routes(
            [
                web.post("/api/interactions/{id}/{token}/callback", self._respond),
                web.post(webhook, self._follow_up),
                web.patch(webhook + "/messages/{message}", self._edit_reply),
                web.delete(webhook + "/messages/{message}", self._delete_reply),
                web.get("/api/users/@me", self._me),
                web.get("/api/oauth2/applications/@me", self._application),
                web.get("/api/gateway/bot", self._gateway),
                web.put("/api/applications/{id}/commands", self._sync),
                web.get("/api/guilds/{server}", self._server),
                web.get("/api/guilds/{server}/members/{account}", self._member),
                web.post("/api/users/@me/channels", self._open_dm),
                web.get(channel, self._channel),
                web.post(channel + "/messages", self._send),
                web.get(message, self._fetch),
                web.patch(message, self._edit),
                web.delete(message, self._delete),
                web.post(message + "/threads", self._open_thread),
                web.get(message + "/reactions/{emoji}", self._reactors),
                web.put(message + "/reactions/{emoji}/@me", self._react),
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

    def take_refusals(self):
        """Their codes, for a test that expects them. One that is not taken fails its test."""
        taken, self.refusals = self.refusals, []
        return [code for code, _ in taken]

    def member(self, account):
        return payloads.member(account, self.nicknames.get(account), account in self.moderators)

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
        try:
            if unrouted := request.match_info.http_exception:
                raise Refusal(unrouted.status, 0, "The loopback has no such route")
            answer = await handler(request)
        except Refusal as refusal:
            self.refusals.append((refusal.code, f"{request.method} {request.path}: {refusal}"))
            return _json({"message": str(refusal), "code": refusal.code}, refusal.status)
        except ConnectionError:  # the bot was killed in mid-request
            return web.Response(status=400)
        if answer is None:
            return web.Response(status=204)
        return answer if isinstance(answer, web.Response) else _json(answer)

    def _interaction(self, request, unknown=refusals.UNKNOWN_WEBHOOK):
        if not (interaction := self._interactions.get(request.match_info["token"])):
            raise Refusal(404, unknown, "Unknown interaction")
        return interaction

    async def _respond(self, request):
        body = await _body(request)
        data = body.get("data") or {}
        if "files" in body:
            data["files"] = body["files"]
        return self._interaction(request, refusals.UNKNOWN_INTERACTION).respond(body["type"], data)

    async def _follow_up(self, request):
        return self._interaction(request).follow_up(await _body(request))

    async def _edit_reply(self, request):
        return self._interaction(request).edit(request.match_info["message"], await _body(request))

    async def _delete_reply(self, request):
        self._interaction(request).delete(request.match_info["message"])

    async def _me(self, _):
        return payloads.user(APPLICATION)

    async def _application(self, _):
        return self.application

    async def _gateway(self, _):
        limit, gateway = self.start_limit | {"max_concurrency": 1}, self.gateway
        return {"url": gateway.url, "shards": gateway.shards, "session_start_limit": limit}

    async def _sync(self, request):
        commands = await request.json()
        check_commands(commands, self.application["integration_types_config"])
        self.syncs.append(commands)
        ids = {"id": "1", "application_id": str(APPLICATION), "description": ""}
        return [ids | command for command in commands]

    async def _server(self, request):
        return payloads.guild(int(request.match_info["server"]))

    async def _member(self, request):
        self.member_requests += 1
        await asyncio.sleep(self.member_delay)
        if self.member_status != 200:
            return _json({"message": "No member", "code": 10007}, self.member_status)
        return self.member(int(request.match_info["account"]))

    async def _open_dm(self, request):
        self.channels.dms.add(account := int((await request.json())["recipient_id"]))
        return payloads.dm(account)

    async def _channel(self, request):
        return self.channels.describe(int(request.match_info["channel"]))

    async def _send(self, request):
        channel = int(request.match_info["channel"])
        sent = self.channels.send(channel, await _body(request))
        if (reply := self._letters.pop(channel, None)) and not reply.done():
            reply.set_result(sent)
        return sent

    async def _fetch(self, request):
        return self.channels.fetch(*_message(request))

    async def _edit(self, request):
        return self.channels.edit(*_message(request), await _body(request))

    async def _delete(self, request):
        self.channels.delete(*_message(request))

    async def _open_thread(self, request):
        return self.channels.open_thread(*_message(request), await request.json())

    async def _reactors(self, request):
        after, limit = int(request.query.get("after", 0)), int(request.query.get("limit", 25))
        return self.channels.reactors(*_message(request), request.match_info["emoji"], after, limit)

    async def _react(self, request):
        self.channels.react(*_message(request), request.match_info["emoji"])

    async def _download(self, request):
        return web.Response(body=self._files[request.match_info["id"]])


def _message(request):
    return int(request.match_info["channel"]), request.match_info["message"]


async def _body(request):
    """With the name and size of each upload under `files`."""
    if request.content_type == "application/json":
        return await request.json()
    body, files = {}, []
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files.append((part.filename, len(await part.read())))
    return body | {"files": files}


def _json(data, status=200, **headers):
    """discord.py takes a body for JSON only when its type names no charset."""
    body = json.dumps(data).encode()
    return web.Response(body=body, status=status, content_type="application/json", headers=headers)
