"""Asks Discord who is still in a server: a few at a time for each reply, under one deadline."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

import discord

from engine.errors import RingoError
from engine.service.access.viewer import RollCall

log = logging.getLogger(__name__)

TRUSTED_FOR = 60
AT_ONCE = 4
# Seconds from a reply's first question. After that it goes without whatever is still unconfirmed.
PATIENCE = 2.5

# A member's name, None if they have left, or an error if Discord did not say.
_Answer = str | RingoError | None


class RollCalls:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        # The task is what is kept, so that replies built at the same time share one request.
        self._asked: dict[tuple[int, int], tuple[float, asyncio.Task[_Answer]]] = {}

    def start(
        self, patience: float = PATIENCE, before: Callable[[], Awaitable[None]] | None = None
    ) -> RollCall:
        """The roll call of one reply. `before` is awaited when it has to wait for Discord."""
        room, deadline = asyncio.Semaphore(AT_ONCE), None

        async def ask(server: int, account: int) -> _Answer:
            nonlocal deadline
            if before:
                await before()
            now = asyncio.get_running_loop().time()
            if now >= (deadline := deadline or now + patience):
                return _unanswered()
            try:
                async with asyncio.timeout_at(deadline), room:
                    # A request that is given up on goes on, and its answer serves the next reply.
                    return await asyncio.shield(self._request(server, account))
            except TimeoutError:
                return _unanswered()

        async def roll_call(server: int, account: int) -> str | None:
            task = self._recent(server, account)
            answer = task.result() if task and task.done() else await ask(server, account)
            if isinstance(answer, RingoError):
                raise _unanswered()
            return answer

        return roll_call

    def note_present(self, server: int, account: int) -> None:
        """Someone who has just acted in a server is in it, whatever was heard before."""
        task = self._recent(server, account)
        if task and task.done() and not isinstance(task.result(), str):
            del self._asked[server, account]

    def forget(self, account: int) -> None:
        self._asked = {key: asked for key, asked in self._asked.items() if key[1] != account}

    def expire(self) -> None:
        self._asked = {key: asked for key, asked in self._asked.items() if self._recent(*key)}

    def _recent(self, server: int, account: int) -> asyncio.Task[_Answer] | None:
        expires, task = self._asked.get((server, account), (0.0, None))
        return task if expires > time.monotonic() else None

    def _request(self, server: int, account: int) -> asyncio.Task[_Answer]:
        if not (task := self._recent(server, account)):
            task = asyncio.create_task(self._fetch(server, account))
            self._asked[server, account] = time.monotonic() + TRUSTED_FOR, task
        return task

    async def _fetch(self, server: int, account: int) -> _Answer:
        try:
            if guild := self._client.get_guild(server):
                return (await guild.fetch_member(account)).display_name
        except discord.NotFound:
            return None
        except (discord.HTTPException, OSError) as error:
            log.warning("Could not confirm a membership: %s", error)
        return _unanswered()


def _unanswered() -> RingoError:
    return RingoError("Discord did not say who is in that server.")
