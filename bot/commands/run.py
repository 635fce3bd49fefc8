"""`ringo run`."""

import asyncio
import gc
import os

from bot.settings import read_settings


def run() -> None:
    """Run the bot, and print the link that adds it to a server."""
    # Until the bot is built, nearly all that is made is kept, and collecting only slows the start.
    gc.disable()
    from bot.application import usable_token
    from bot.logs import start_logging

    settings = read_settings()
    token = usable_token(settings.token)
    start_logging(token)

    from bot.process import serve

    asyncio.run(serve(settings, token))
    # All is saved and closed. A normal exit would wait for a refit to reach its next step.
    os._exit(0)
