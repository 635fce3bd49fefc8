"""Members' words made safe to show, and small figures made readable."""

import re
from collections.abc import Iterable

from engine.catalogue.item import Item

# discord.py's escape_markdown lets headings, lists, mentions and second links through.
_MARKUP = re.compile(r"[\\*_~`|\[\]<>#]|:(?=//|\w+:)|^[-+]", re.MULTILINE)
_NUMBERED = re.compile(r"^(\d+)\.", re.MULTILINE)
_PING = re.compile(r"@(?=everyone|here)")


def size(text: str) -> int:
    """Length in UTF-16 units, the strictest way that Discord may count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    if size(text) <= limit:
        return text
    cut = text.encode("utf-16-le", "replace")[: 2 * limit - 2].decode("utf-16-le", "ignore")
    # Half an escape would show as a stray backslash.
    dangling = (len(cut) - len(cut.rstrip("\\"))) % 2
    return f"{cut[: len(cut) - dangling].rstrip()}…"


def escape(text: str) -> str:
    lines = "\n".join(line.strip() for line in text.splitlines())
    return _PING.sub("@\u200b", _NUMBERED.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", lines)))


def plain(text: str, limit: int = 200) -> str:
    """Untrusted text on one line, shown exactly as it was written."""
    return clip(escape(" ".join(text.split())), limit)


def quoted(text: str, limit: int) -> str:
    """Untrusted text as a block quote, with its paragraphs."""
    return clip("\n".join(f"> {line}" for line in escape(text).split("\n")), limit)


def title(item: Item, limit: int = 100) -> str:
    return plain(item.title, limit)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def lines(*parts: str | None) -> str:
    """The parts that have something in them, one to a line."""
    return "\n".join(filter(None, parts))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def moment(when: float, style: str = "R") -> str:
    """A time that Discord shows in the reader's own zone."""
    return f"<t:{int(when)}:{style}>"
