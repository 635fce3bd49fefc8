"""The doctor's trial of a channel: it posts a card, reacts to it and deletes it."""

from collections.abc import Iterator
from contextlib import contextmanager

import discord

from bot.application import reaching_discord
from cogs.ui import render
from cogs.ui.card import Attachment, Card
from engine.errors import RingoError

_KEYCAP = "7\ufe0f\u20e3"
_NEEDS = {
    "post a card": "View Channel, Send Messages, Embed Links and Attach Files",
    "react to it": "Add Reactions and Read Message History",
    "delete it": "View Channel",
}
_UNKNOWN_CHANNEL = 10003


async def try_channel(token: str, channel: int) -> None:
    """Raises a RingoError that says which step failed. It costs none of the day's connections."""
    card = Card(
        "A test from ringo doctor",
        "This card deletes itself.",
        attachments=[Attachment("test.txt", b"Ringo can attach files here.")],
    )
    with reaching_discord():
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await client.login(token)
            with _step("post a card", channel):
                sent = await client.get_partial_messageable(channel).send(**render.message(card))
            try:
                with _step("react to it", channel):
                    await sent.add_reaction(_KEYCAP)
            finally:
                with _step("delete it", channel):
                    await sent.delete()
    # Discord may drop the card from a message rather than refuse it.
    if not sent.embeds:
        raise RingoError(f"Cards arrive empty in channel {channel}; Ringo needs Embed Links there.")


@contextmanager
def _step(step: str, channel: int) -> Iterator[None]:
    try:
        yield
    except discord.Forbidden:
        raise RingoError(
            f"In channel {channel}, Ringo may not {step}; it needs {_NEEDS[step]} there."
        ) from None
    except discord.NotFound as error:
        if error.code != _UNKNOWN_CHANNEL:
            raise
        raise RingoError(f"Discord has no channel {channel}; copy its id again.") from None
