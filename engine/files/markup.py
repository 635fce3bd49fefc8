"""Other services' HTML and BBCode as plain text, with each spoiler between Discord's bars."""

import html
import re

_ENTITY = re.compile(r"&#?\w{1,10};")  # with its semicolon, or "Rock&reggae" would gain a ®
_LINE_BREAK = re.compile(r"<br ?/?>|</(?:p|div|blockquote|li)>", re.I)
_TAGS = "a|b|i|u|s|p|em|strong|del|strike|sub|sup|ul|ol|li|img|span|div|blockquote|quote|h[1-6]"
_HTML = re.compile(rf"</?(?:{_TAGS})(?: [\w-]+=[^<>]*)?/?>|<!--block-->", re.I)
_BBCODE = re.compile(
    r"\[/?(?:[bius]|tt|sub|sup|center|blockquote|quote|color|size|url)"
    r"(?:=[^\[\]]*|(?<=color) #?\w+)?\]",
    re.I,
)
_RYM_LINK = re.compile(
    r"\[(?:(?:Artist|Album|Film|Genre|Label)\d+|https?://[^\[\],]*),([^\[\]]*)\]", re.I
)
_SPOILER_TAG = re.compile(r"[<\[](/?)spoilers?(?:(?:=| [\w-]+=)[^<>\[\]]*)?[>\]]", re.I)
_PAIRED = re.compile(r"(?:[^|]|\|\|[^|]++\|\||\|(?=[^|]))*+")
_BARS = re.compile(r"\|{2,}")


def unescape(text: str) -> str:
    return _ENTITY.sub(_character, text).strip()


def from_html(review: str) -> str:
    text = unescape(_HTML.sub("", _LINE_BREAK.sub("\n", review)))
    # Some editors escape a spoiler tag that the writer typed, so those are looked for last.
    return _bar_spoilers("\n".join(line.rstrip() for line in text.split("\n")))


def from_bbcode(review: str) -> str:
    return review and from_html(_BBCODE.sub("", _RYM_LINK.sub(r"\1", review)))


def as_spoiler(text: str) -> str:
    """All of the text hidden. Bars inside it would end the hiding early."""
    inside = _BARS.sub("", text).strip("|")
    return f"||{inside}||" if inside.strip() else inside


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return html.unescape(entity[0].lower()) if character == entity[0] else character


def _bar_spoilers(text: str) -> str:
    """A spoiler may hold another, and one that is never closed runs to the end."""
    first, *rest = _SPOILER_TAG.split(text)
    if not rest:
        return text
    runs, depth = [[first]], 0  # shown and hidden by turns
    for closing, words in zip(rest[::2], rest[1::2], strict=True):
        before, depth = depth, max(0, depth - 1) if closing else depth + 1
        if bool(before) != bool(depth):
            runs.append([])
        runs[-1].append(words)
    return "".join(
        as_spoiler("".join(run)) if place % 2 else _paired("".join(run))
        for place, run in enumerate(runs)
    ).strip()


def _paired(shown: str) -> str:
    """A stray bar would pair with a spoiler's own, and leave it in the open."""
    return shown if _PAIRED.fullmatch(shown) else shown.replace("|", "¦")
