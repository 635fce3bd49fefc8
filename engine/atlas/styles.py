"""A domain's styles, as a tree in which a style covers those below it."""

import re
from collections.abc import Iterable
from itertools import count

from engine.atlas.lines import fields, parts
from engine.catalogue.names import fold


def plain(name: str) -> str:
    """Without the spaces and hyphens that people differ over."""
    return re.sub(r"\W", "", fold(name))


class Styles:
    def __init__(self, lines: Iterable[str]) -> None:
        rows = [fields(line, 3) for line in lines]
        self.parents = {style: parent for style, parent, _ in reversed(rows)}
        self.broad = [style for style, parent, _ in rows if not parent]
        # By the plain form of every name that people type.
        self.spellings = {plain(name): style for style, _, names in rows for name in parts(names)}
        self.spellings |= {plain(style): style for style in self.parents}
        self._numbers: dict[str, int] = {}
        self._next_number = count(1)
        self._covering: dict[tuple[str, ...], tuple[int, ...]] = {}

    def find(self, name: str) -> str | None:
        return self.spellings.get(plain(name))

    def lineage(self, style: str) -> list[str]:
        """The style, and then those above it."""
        found = [style]
        while (parent := self.parents.get(found[-1])) and parent not in found:
            found.append(parent)
        return found

    def covering(self, styles: Iterable[str]) -> list[str]:
        """These styles, and then all that are above them."""
        own = [style if style in self.parents else self.find(style) or style for style in styles]
        return list(dict.fromkeys([*own, *(one for style in own for one in self.lineage(style))]))

    def number(self, style: str) -> int:
        """What the maths knows it by. A genre from outside the atlas gets one too."""
        return self._numbers.get(style) or self._numbers.setdefault(style, next(self._next_number))

    def numbers(self, styles: tuple[str, ...]) -> tuple[int, ...]:
        """Of the styles that cover an entry which has these."""
        if styles not in self._covering:
            self._covering[styles] = tuple(map(self.number, self.covering(styles)))
        return self._covering[styles]

    def names(self) -> dict[int | None, str]:
        return {number: style for style, number in list(self._numbers.items())}
