"""A message's text, embeds, files and flags."""

from tests.bot.loopback import refusals
from tests.bot.loopback.limits.components import check_layout, check_rows
from tests.bot.loopback.payloads import EPHEMERAL, LARGEST_FILE
from tests.bot.loopback.refusals import Refusal, address, require, sized, within, worded

NO_PREVIEWS, SILENT, VOICE, LAYOUT = 1 << 2, 1 << 12, 1 << 13, 1 << 15
# The flags that may be set on a message to a channel, on a reply, and by an edit.
IN_A_CHANNEL = NO_PREVIEWS | SILENT | VOICE | LAYOUT
IN_A_REPLY = IN_A_CHANNEL | EPHEMERAL
IN_AN_EDIT = NO_PREVIEWS | LAYOUT
LARGEST_REQUEST = 25 * 2**20
_PARTS = ("content", "embeds", "components", "attachments")


def check_request(sent, flags):
    """What only a request has. `files` holds the name and size of each upload."""
    require(not (sent.get("flags") or 0) & ~flags, "a flag cannot be set there")
    sized("a nonce", str(sent.get("nonce", "")), 25)
    if mentions := sent.get("allowed_mentions"):
        for kind in ("users", "roles"):
            named = sized(f"the list of {kind} to mention", mentions.get(kind), 100)
            require(not (named and kind in mentions.get("parse", ())), f"{kind} are allowed twice")
    if files := sent.get("files"):
        sized("the list of files", files, 10)
        sizes = [size for _, size in files]
        if max(sizes) > LARGEST_FILE or sum(sizes) > LARGEST_REQUEST:
            raise Refusal(413, refusals.TOO_LARGE, "Request entity too large")
    for attachment in sent.get("attachments") or ():
        sized("an attachment's description", attachment.get("description"), 1024)


def check_message(message):
    """A message as it would stand, whether new or edited."""
    if not (message["content"].strip() or any(message[part] for part in _PARTS[1:])):
        raise Refusal(400, refusals.EMPTY, "Cannot send an empty message")
    sized("the list of attachments", message["attachments"], 10)
    if message["flags"] & LAYOUT:
        require(not (message["content"] or message["embeds"]), "a layout has content or embeds")
        check_layout(message["components"])
        return
    sized("the content", message["content"], 2000)
    sized("the list of embeds", message["embeds"], 10)
    words = sum(_check_embed(embed, message["attachments"]) for embed in message["embeds"])
    within("the text of all embeds", words, 0, 6000)
    check_rows(message["components"])


def _check_embed(embed, attachments):
    """Returns how much text it holds."""
    words = worded("a title", embed.get("title"), 256)
    words += worded("a description", embed.get("description"), 4096)
    if "footer" in embed:
        words += worded("a footer", embed["footer"].get("text"), 2048, 1)
    if "author" in embed:
        words += worded("an author", embed["author"].get("name"), 256, 1)
    sized("the list of fields", fields := embed.get("fields") or (), 25)
    for field in fields:
        words += worded("a field's name", field.get("name"), 256, 1)
        words += worded("a field's value", field.get("value"), 1024, 1)
    within("a colour", embed.get("color"), 0, 0xFFFFFF)
    if "url" in embed:
        address("an embed's link", embed["url"], 2048)
    pictures = [embed[kind].get("url") for kind in ("image", "thumbnail") if kind in embed]
    for url in pictures:
        address("a picture", url, 2048, ("http", "https", "attachment"))
        if (name := url.removeprefix("attachment://")) != url:
            require(name in (one["filename"] for one in attachments), f"{name} is not attached")
    require(words or pictures, "an embed is empty")
    return words
