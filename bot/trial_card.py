"""The doctor's trial of a channel: it posts a card, reacts to it and deletes it."""

from collections.abc import Iterator
from contextlib import contextmanager

import discord

from bot.application import reaching_discord
from cogs.framework.permissions import TO_POST, TO_REACT, lacking, named
from cogs.ui import render
from cogs.ui.card import Attachment, Card
from engine.errors import RingoError

_KEYCAP = "7\ufe0f\u20e3"


async def try_channel(token: str, number: int) -> frozenset[str]:
    """Returns the permissions that Ringo lacks there, though the trial did not need them.

    Raises a RingoError that says which step failed. It costs none of the day's connections.
    """
    card = Card(
        "A test from ringo doctor",
        "This card deletes itself.",
        attachments=[Attachment("test.txt", b"Ringo can attach files here.")],
    )
    with reaching_discord():
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await client.login(token)
            lacks = await _lacking_in(client, number)
            with _step("post a card", number, lacks & TO_POST):
                sent = await client.get_partial_messageable(number).send(**render.message(card))
            try:
                with _step("react to a card", number, lacks & TO_REACT):
                    await sent.add_reaction(_KEYCAP)
            finally:
                with _step("delete its card", number, frozenset()):
                    await sent.delete()
    # Discord may drop the card from a message rather than refuse it.
    if not sent.embeds:
        raise RingoError(f"Cards arrive empty in channel {number}; Ringo needs Embed Links there.")
    return lacks


async def _lacking_in(client: discord.Client, number: int) -> frozenset[str]:
    """Discord's refusals do not say which permission is missing, so it is worked out."""
    try:
        channel = await client.fetch_channel(number)
    except discord.NotFound:
        raise RingoError(f"Discord has no channel {number}; copy its id again.") from None
    except discord.Forbidden:
        raise RingoError(
            f"Ringo cannot see channel {number}; invite it to that server, and give it "
            "View Channel there."
        ) from None
    if not isinstance(channel, discord.abc.Messageable):
        raise RingoError(f"Channel {number} takes no messages; give the id of a text channel.")
    if isinstance(channel, discord.abc.PrivateChannel):
        return frozenset()
    assert client.user is not None
    guild = await client.fetch_guild(channel.guild.id)
    # Asked for again through the server, whose roles it then knows. A thread has its parent's.
    ruling = await guild.fetch_channel(getattr(channel, "parent_id", number))
    me = await guild.fetch_member(client.user.id)
    # discord.py's own reckoning for a text channel drops all that depends on Send Messages.
    granted = discord.abc.GuildChannel.permissions_for(ruling, me)  # type: ignore[arg-type]
    return lacking(granted, channel)


@contextmanager
def _step(step: str, channel: int, missing: frozenset[str]) -> Iterator[None]:
    try:
        yield
    except discord.Forbidden as error:
        cause = f"it needs {named(missing)} there" if missing else f"Discord says “{error.text}”"
        raise RingoError(f"In channel {channel}, Ringo may not {step}; {cause}.") from None
