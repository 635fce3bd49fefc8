"""Discord's gateway: identifying, heartbeats, and replaying missed events on a resume."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.bot.loopback import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
REPLAYABLE = 100


@dataclass
class Session:
    socket: web.WebSocketResponse
    sequence: int = 0
    recent: dict[int, str] = field(default_factory=dict)

    async def dispatch(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.recent[self.sequence] = frame
        self.recent.pop(self.sequence - REPLAYABLE, None)
        # What a dropped connection misses is replayed when it resumes.
        with suppress(ConnectionError):
            await self.socket.send_str(frame)


class Gateway:
    def __init__(self, channels):
        self._channels = channels
        self.url = ""
        self.shards = 1
        self.identified = []
        self.resumes = 0
        self.connected = asyncio.Event()
        self._sessions = {}
        self._transports = set()

    async def dispatch(self, server, event, data):
        await self._sessions[self._shard_of(server)].dispatch(event, data)

    async def invalidate(self, shard):
        """End one shard's session, so that it identifies afresh and is replayed nothing."""
        await self._sessions[shard].socket.send_json({"op": INVALID_SESSION, "d": False})

    def drop(self):
        """Cut every connection, with no closing handshake."""
        for transport in self._transports:
            transport.abort()

    async def serve(self, request):
        socket, transport = web.WebSocketResponse(compress=False), request.transport
        await socket.prepare(request)
        self._transports.add(transport)
        with suppress(ConnectionError):
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(socket, **frame.json())
        self._transports.discard(transport)
        return socket

    async def _hear(self, socket, op, d):
        if op == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif op == IDENTIFY:
            await self._identify(socket, d)
        elif op == RESUME:
            self.resumes += 1
            session = self._sessions[int(d["session_id"])]
            session.socket = socket
            for sequence in range(d["seq"] + 1, session.sequence + 1):
                await socket.send_str(session.recent[sequence])
            await session.dispatch("RESUMED", {})

    async def _identify(self, socket, identity):
        self.identified.append(identity)
        shard, _ = identity["shard"]
        session = self._sessions[shard] = Session(socket)
        servers = [server for server in payloads.SERVERS if self._shard_of(server) == shard]
        ready = {
            "v": 10,
            "user": payloads.user(payloads.APPLICATION),
            "guilds": [{"id": str(server), "unavailable": True} for server in servers],
            "session_id": str(shard),
            "resume_gateway_url": self.url,
            "shard": identity["shard"],
            "application": {"id": str(payloads.APPLICATION), "flags": 0},
        }
        await session.dispatch("READY", ready)
        for server in servers:
            denied = self._channels.denied[payloads.channel_of(server)].value
            await session.dispatch("GUILD_CREATE", payloads.guild(server, denied))
        if shard == self.shards - 1:
            self.connected.set()

    def _shard_of(self, server):
        return (server >> 22) % self.shards
