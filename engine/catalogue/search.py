"""Finding names from a part or a misspelling of one."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rapidfuzz import fuzz, process

from engine.catalogue.item import Item

NEAR_ENOUGH = 72
# Names are kept best known first, so these bounds only ever drop obscure ones.
_HITS_WEIGHED = 200
_HITS_SCANNED = 2_000
_GUESSED_AMONG = 15_000


class NameSearch:
    """All keys in one run of bytes, which a single `find` scans faster than any Python loop."""

    def __init__(self, named: Iterable[tuple[str, Item]] = ()) -> None:
        self._keys: list[str] = []
        self._items: list[Item] = []
        self._starts = array("q")
        self._text = bytearray()
        for key, item in named:
            self.add(key, item)

    def add(self, key: str, item: Item) -> None:
        self._items.append(item)
        self._keys.append(key)
        self._starts.append(len(self._text))
        self._text += f"{key.lower()}\n".encode()

    def complete(self, typed: str, seen: Callable[[Item], bool], count: int) -> list[Item]:
        """Names that hold what was typed, those that begin with it first; else likely typos."""

        def closeness(place: int) -> tuple[bool, ...]:
            key = self._keys[place]
            begins = key.startswith((typed, f"the {typed}"))
            return key != typed, not begins, f" {typed}" not in key and not begins

        scanned = islice(self._containing(typed), _HITS_SCANNED)
        hits = islice((place for place in scanned if seen(self._items[place])), _HITS_WEIGHED)
        places = sorted(hits, key=closeness) or self._like(typed, self._keys[:_GUESSED_AMONG])
        return list(islice(filter(seen, self._distinct(places)), count))

    def near(self, typed: str) -> list[Item]:
        """What a name that matched nothing may have meant."""
        whole_words = (
            place
            for place in islice(self._containing(typed), _HITS_SCANNED)
            if f" {typed} " in f" {self._keys[place]} " or self._keys[place].startswith(typed)
        )
        places = [*self._like(typed, self._keys[:]), *islice(whole_words, _HITS_WEIGHED)]
        places.sort(key=lambda place: -fuzz.WRatio(typed, self._keys[place]))
        return self._distinct(places)

    def _containing(self, typed: str) -> Iterator[int]:
        needle, at = typed.lower().encode(), 0
        while 0 <= (at := self._text.find(needle, at)) < len(self._text):
            yield bisect_right(self._starts, at) - 1
            at = self._text.index(b"\n", at) + 1

    @staticmethod
    def _like(typed: str, keys: list[str]) -> list[int]:
        forms = (typed, f"the {typed}") if len(typed) > 5 else (typed,)
        found = [
            match
            for form, cutoff in zip(forms, (NEAR_ENOUGH, 85), strict=False)
            for match in process.extract(
                form, keys, scorer=fuzz.ratio, score_cutoff=cutoff, limit=50
            )
        ]
        return [place for _, _, place in sorted(found, key=lambda match: -match[1])]

    def _distinct(self, places: list[int]) -> list[Item]:
        return list(dict.fromkeys(self._items[place] for place in places))
