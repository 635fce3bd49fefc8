"""Posting to a channel on a schedule, when nobody is there to be told that it failed."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import discord

from cogs.framework.dispatcher import Dispatcher
from cogs.framework.permissions import TO_POST, lacking_in, named

log = logging.getLogger(__name__)


@asynccontextmanager
async def posting(
    dispatcher: Dispatcher,
    what: str,
    server: int,
    channel: int,
    if_gone: Callable[[], Awaitable[None]],
) -> AsyncIterator[list[str]]:
    """Yields a list of faults, which the next moderator hears in place of any earlier ones."""
    faults: list[str] = []
    subject = f"The {what} in <#{channel}>"
    try:
        yield faults
    except discord.NotFound:
        await if_gone()
    except discord.HTTPException as error:
        log.warning("The %s in channel %d could not post: %s", what, channel, error)
        if isinstance(error, discord.Forbidden):
            missing = lacking_in(dispatcher.client, channel) & TO_POST
            needs = named(missing) if missing else "permission to post"
            faults.append(f"{subject} has stopped until Ringo has {needs} there.")
    dispatcher.to_mend.setdefault(server, {})[subject] = " ".join(filter(None, faults))
