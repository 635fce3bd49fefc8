"""Channels and DMs: their messages, reactions and threads, and what the bot may do in each."""

import re
import unicodedata
from collections import defaultdict

from discord import Permissions

from cogs.framework.permissions import PERMISSIONS
from tests.bot.loopback import payloads, refusals
from tests.bot.loopback.limits import messages
from tests.bot.loopback.payloads import APPLICATION, EPHEMERAL, SERVERS
from tests.bot.loopback.refusals import Refusal, require, worded

_KEYCAP = re.compile(r"[\d#*]\ufe0f?\u20e3")
_EDITABLE = {"content": "", "embeds": [], "components": []}


class Channels:
    def __init__(self, ids):
        self._ids = ids
        self.servers = {payloads.channel_of(server): server for server in SERVERS}
        # What is taken from the bot in a channel. It starts with what the invite link asks for.
        self.denied = defaultdict(Permissions.none)
        # A DM's channel has its member's number.
        self.dms, self.closed_dms = set(), set()
        # Each thread's channel.
        self.threads = {}
        # By id, all but the ephemeral ones.
        self.messages = {}
        self.reactions = defaultdict(lambda: defaultdict(list))
        self.deleted = []

    def granted(self, channel):
        denied = self.denied[self.threads.get(channel, channel)]
        return Permissions(0 if denied.view_channel else PERMISSIONS.value & ~denied.value)

    def describe(self, channel):
        if channel in map(payloads.category_of, SERVERS):
            return payloads.category(channel)
        self._need(channel)
        if channel in self.dms:
            return payloads.dm(channel)
        if parent := self.threads.get(channel):
            return payloads.thread(channel, self.servers[parent], "A thread")
        return payloads.channel(self.servers[channel], self.denied[channel].value)

    def create(self, channel, sent, flags):
        """A new message, with no regard to permissions, which a reply does not need."""
        messages.check_request(sent, flags)
        message = payloads.message(next(self._ids), channel, sent)
        message["attachments"] = self._uploads(sent)
        messages.check_message(message)
        return self.keep(message)

    def change(self, message, sent):
        """The message with what the edit names replaced. Its flags can only be added to."""
        # discord.py repeats this flag in an edit, where Discord ignores it.
        messages.check_request(sent, messages.IN_AN_EDIT | message["flags"] & EPHEMERAL)
        changed = message | {
            part: sent[part] or empty for part, empty in _EDITABLE.items() if part in sent
        }
        changed["flags"] |= sent.get("flags") or 0
        kept = message["attachments"]
        if "attachments" in sent:
            named = {str(attachment["id"]) for attachment in sent["attachments"] or ()}
            kept = [attachment for attachment in kept if attachment["id"] in named]
        changed["attachments"] = [*kept, *self._uploads(sent)]
        messages.check_message(changed)
        return self.keep(changed)

    def keep(self, message):
        if not message["flags"] & EPHEMERAL:
            self.messages[message["id"]] = message
        return message

    def send(self, channel, sent):
        if channel in map(payloads.category_of, SERVERS):
            raise Refusal(400, refusals.NOT_FOR_TEXT, "Cannot send messages in a non-text channel")
        if channel in self.closed_dms:
            raise Refusal(403, refusals.CLOSED_DM, "Cannot send messages to this user")
        sending = "send_messages_in_threads" if channel in self.threads else "send_messages"
        self._need(channel, sending, *_needs_of(sent))
        if sent.get("message_reference") and not self._may(channel, "read_message_history"):
            raise Refusal(400, refusals.NO_HISTORY, "Cannot reply without Read Message History")
        return self.create(channel, sent, messages.IN_A_CHANNEL)

    def edit(self, channel, number, sent):
        message = self._find(channel, number, *_needs_of(sent))
        if not message["author"]["bot"]:
            raise Refusal(403, refusals.NOT_THE_AUTHOR, "Cannot edit another user's message")
        return self.change(message, sent)

    def fetch(self, channel, number):
        message = self._find(channel, number, "read_message_history")
        reactions = [
            {"emoji": {"id": None, "name": emoji}, "count": len(who), "me": APPLICATION in who}
            for emoji, who in self.reactions[number].items()
            if who
        ]
        return message | {"reactions": reactions}

    def delete(self, channel, number):
        if not self._find(channel, number)["author"]["bot"]:
            self._need(channel, "manage_messages")
        del self.messages[number]
        self.deleted.append(number)

    def react(self, channel, number, emoji):
        self._find(channel, number, "read_message_history")
        if not (_KEYCAP.fullmatch(emoji) or unicodedata.category(emoji[0]) == "So"):
            raise Refusal(400, refusals.UNKNOWN_EMOJI, "Unknown Emoji")
        reactions = self.reactions[number]
        if not reactions[emoji]:
            self._need(channel, "add_reactions")
            if sum(map(bool, reactions.values())) >= 20:
                raise Refusal(400, refusals.TOO_MANY_REACTIONS, "Maximum number of reactions")
        if APPLICATION not in reactions[emoji]:
            reactions[emoji].append(APPLICATION)

    def reactors(self, channel, number, emoji, after, limit):
        self._find(channel, number, "read_message_history")
        refusals.within("limit", limit, 1, 100)
        who = sorted(account for account in self.reactions[number][emoji] if account > after)
        return [payloads.user(account) for account in who[:limit]]

    def open_thread(self, channel, number, sent):
        if channel in self.dms:
            raise Refusal(400, refusals.NOT_IN_A_DM, "Cannot execute action on a DM channel")
        if channel in self.threads:
            raise Refusal(400, refusals.WRONG_CHANNEL_TYPE, "Cannot execute action on a thread")
        self._find(channel, number, "create_public_threads")
        worded("a thread's name", sent.get("name"), 100, 1)
        minutes = sent.get("auto_archive_duration")
        require(minutes in (None, 60, 1440, 4320, 10080), "a thread cannot last that long")
        if (thread := int(number)) in self.threads:
            raise Refusal(400, refusals.HAS_A_THREAD, "This message already has a thread")
        self.threads[thread] = channel
        return payloads.thread(thread, self.servers[channel], sent["name"])

    def _find(self, channel, number, *permissions):
        self._need(channel, *permissions)
        message = self.messages.get(number)
        if not message or message["channel_id"] != str(channel):
            raise Refusal(404, refusals.UNKNOWN_MESSAGE, "Unknown Message")
        return message

    def _need(self, channel, *permissions):
        if not (channel in self.servers or channel in self.dms or channel in self.threads):
            raise Refusal(404, refusals.UNKNOWN_CHANNEL, "Unknown Channel")
        if not self._may(channel, "view_channel"):
            raise Refusal(403, refusals.NO_ACCESS, "Missing Access")
        if not all(self._may(channel, permission) for permission in permissions):
            raise Refusal(403, refusals.NO_PERMISSION, "Missing Permissions")

    def _may(self, channel, permission):
        if channel in self.dms:
            return permission != "manage_messages"
        return getattr(self.granted(channel), permission)

    def _uploads(self, sent):
        return [
            payloads.attachment(next(self._ids), name, size, "")
            for name, size in sent.get("files", ())
        ]


def _needs_of(sent):
    needs = {"embeds": "embed_links", "files": "attach_files", "tts": "send_tts_messages"}
    return [permission for part, permission in needs.items() if sent.get(part)]
