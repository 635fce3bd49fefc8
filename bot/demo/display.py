"""Makes SimCord's page look as Discord would. It relies on the insides of the pinned version."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

import simcord
from simcord.preview._server import PreviewServer

# Discord shows a blank line where a card has one, and SimCord does not.
_STYLE = """
.embed-description > .markdown-paragraph + .markdown-paragraph,
.embed-field-value > .markdown-paragraph + .markdown-paragraph { margin-top: 18px; }
"""


class _Server(PreviewServer):
    async def _static(self, request: Any) -> Any:
        response = await super()._static(request)
        if request.path == "/preview.css":
            response.text += _STYLE
        return response

    async def _action(self, request: Any) -> Any:
        set_clock(self.preview.env)
        return await super()._action(request)


def set_clock(env: simcord.Env) -> None:
    """SimCord's clock stands at the start of 2026.

    It is moved between presses only, or a slow reply would miss SimCord's three seconds. Its epoch
    moves, because advancing it would fire every timer on the way.
    """
    env.backend.clock._epoch += datetime.now(UTC) - env.now()


@asynccontextmanager
async def displayed(page: simcord.Preview, port: int | None) -> AsyncIterator[simcord.Preview]:
    page._server = _Server(page, port or 0)
    async with page:
        ticking = asyncio.create_task(_keep_time(page))
        try:
            yield page
        finally:
            ticking.cancel()


async def _keep_time(page: simcord.Preview) -> None:
    """The page's clock stands still too, and would show what has just happened as yet to come."""
    while True:
        page.capture_time = datetime.now(UTC) + timedelta(seconds=2)
        await asyncio.sleep(1)
