"""What the bot needs to be allowed in a channel, and how to say what it lacks."""

from collections.abc import Iterable

import discord

from cogs.ui.text import listed

# By discord.py's name, with the name that Discord's settings show.
_NAMES = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "add_reactions": "Add Reactions",
    "create_public_threads": "Create Public Threads",
}
PERMISSIONS = discord.Permissions(**dict.fromkeys(_NAMES, True))
TO_REACT = frozenset({"view_channel", "read_message_history", "add_reactions"})
TO_OPEN_THREADS = frozenset({"create_public_threads"})
TO_POST = frozenset(_NAMES) - TO_REACT - TO_OPEN_THREADS | {"view_channel"}


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=PERMISSIONS)


def lacking(granted: discord.Permissions, channel: object = None) -> frozenset[str]:
    """In one channel or thread, or with none given, in a whole server."""
    missing = frozenset(name for name in _NAMES if not getattr(granted, name))
    if channel is None:
        return missing
    in_thread = isinstance(channel, discord.Thread)
    return missing - {"send_messages" if in_thread else "send_messages_in_threads"}


def lacking_in(client: discord.Client, channel_id: int) -> frozenset[str]:
    """Outside an interaction. Of a channel that the client does not know, nothing is known."""
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or not channel.guild.me:
        return frozenset()
    missing = lacking(channel.permissions_for(channel.guild.me), channel)
    # Without it every other permission reads as missing too, whatever has been granted.
    return frozenset({"view_channel"}) if "view_channel" in missing else missing


def named(permissions: Iterable[str]) -> str:
    return listed(shown for name, shown in _NAMES.items() if name in permissions)
