"""A list of names as somebody types it: with commas, lines, "and", bullets and small talk."""

import re
from dataclasses import dataclass

# Any of these may also be part of a name, as in "Earth, Wind & Fire".
_SEPARATOR = re.compile(r"(?:[,;，、·•|]|(?<!\S)(?:and|[&+/])(?!\S))", re.IGNORECASE)
_BULLET = re.compile(r"\s*(?:[-*]|\d{1,2}[.)])\s+")
_LEAD_IN = re.compile(
    r"^(?:(?:i(?: really)? (?:like|love|listen to)|i['’]?m into|my favou?rites are|also|mostly"
    r"|maybe|some|early|old|anything by|a (?:bit|lot) of|lots of):?\s+)+",
    re.IGNORECASE,
)
_FILLER = {"etc", "so on", "stuff", "stuff like that", "more", "others"}


@dataclass(frozen=True, slots=True)
class ListLine:
    """One line, cut wherever a name may end."""

    text: str
    spans: tuple[tuple[int, int], ...]

    def __len__(self) -> int:
        return len(self.spans)

    def run(self, start: int, length: int = 1) -> str:
        """Some pieces in a row, with what was typed between them."""
        return self.text[self.spans[start][0] : self.spans[start + length - 1][1]].strip()


def cut(line: str) -> ListLine:
    text = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    edges = [0, *(edge for found in _SEPARATOR.finditer(text) for edge in found.span()), len(text)]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return ListLine(text, tuple((start, end) for start, end in spans if text[start:end].strip()))


def bare(piece: str) -> str:
    """Without the words and quotes around a name; empty if that is all there is."""
    name = _LEAD_IN.sub("", piece).strip("\"“”'‘’.!… ").removesuffix(" etc")
    return "" if name.lower() in _FILLER else name
