"""Members' words made safe to show, and small figures made readable."""

import re
from collections.abc import Iterable

from engine.catalogue.item import Item

# discord.py's escape_markdown lets headings, lists, mentions and second links through.
_MARKUP = re.compile(r"[\\*_~`|\[\]<>#]|:(?=//|\w+:)|^[-+]", re.MULTILINE)
_NUMBERED = re.compile(r"^(\d+)\.", re.MULTILINE)
_SPOILER = re.compile(r"\|\|(.+?)\|\|", re.DOTALL)
_ESCAPED_SPOILER = re.compile(r"\\\|\\\|(.+?)\\\|\\\|", re.DOTALL)
_BARRED = re.compile(r"\\.|\|\|((?:\\.|[^\\])+?)\|\|", re.DOTALL)  # in text ready to send
_LIST = re.compile(r"\A(?=[-+] |\d+\. )")  # as a page that begins mid-line may seem to be
_PING = re.compile(r"@(?=everyone|here)")


def size(text: str) -> int:
    """Length in UTF-16 units, the strictest way that Discord may count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    """A spoiler that is cut short is closed again, or Discord would show it."""
    if size(text) <= limit:
        return text
    cut = _start(text, limit - 1)
    if spoiler := _spoiler_at(text, len(cut)):
        before = text[: spoiler.start()]
        inside = _start(text, limit - 3)[spoiler.start(1) : spoiler.end(1)].rstrip()
        return f"{before}||{inside}…||" if inside else f"{before}…"
    return f"{cut.rstrip()}…"


def _spoiler_at(text: str, cut: int) -> re.Match[str] | None:
    found = _BARRED.finditer(text)
    return next((one for one in found if one[1] and one.start() < cut < one.end()), None)


def _start(text: str, units: int) -> str:
    cut = text.encode("utf-16-le", "replace")[: 2 * max(units, 0)].decode("utf-16-le", "ignore")
    # Half an escape would show as a stray backslash.
    dangling = (len(cut) - len(cut.rstrip("\\"))) % 2
    return cut[: len(cut) - dangling]


def escape(text: str) -> str:
    lines = "\n".join(line.strip() for line in text.splitlines())
    return _PING.sub("@\u200b", _NUMBERED.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", lines)))


def plain(text: str, limit: int = 200) -> str:
    """Untrusted text on one line, shown exactly as it was written."""
    return clip(escape(" ".join(text.split())), limit)


def prose(text: str) -> str:
    """A member's words with no markup but their spoilers, each barred line by line."""

    def bar(spoiler: re.Match[str]) -> str:
        return "\n".join(f"||{line}||" if line else "" for line in spoiler[1].split("\n"))

    return _ESCAPED_SPOILER.sub(bar, escape(text))


def excerpt(text: str, limit: int) -> str:
    """The start of a member's words, on one line."""
    return clip(prose(" ".join(text.split())), limit)


def quoted(text: str, limit: int) -> str:
    """A member's words as a block quote, with their paragraphs."""
    return clip("\n".join(f"> {line}" for line in prose(text).split("\n")), limit)


def unspoilt(text: str) -> str:
    """For a menu or a button, where Discord hides nothing."""
    return _SPOILER.sub("[spoiler]", text)


def pages(text: str, limit: int) -> list[str]:
    """A member's words in full. Escaping lengthens them, so they may not fit one card."""
    parts, rest = [], prose(text)
    while size(rest) > limit:
        cut = len(_start(rest, limit - 2))
        cut = rest.rfind(" ", max(cut - 40, cut // 2), cut) + 1 or cut
        bars = ""
        if spoiler := _spoiler_at(rest, cut):
            if spoiler.start(1) < cut < spoiler.end(1):
                bars = "||"
            else:
                cut = spoiler.start() if cut <= spoiler.start(1) else spoiler.end()
        parts.append(rest[:cut] + bars)
        rest = _LIST.sub("\u200b", bars + rest[cut:])
    return [*parts, rest] if rest else parts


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


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def moment(when: float, style: str = "R") -> str:
    """A time that Discord shows in the reader's own zone."""
    return f"<t:{int(when)}:{style}>"
