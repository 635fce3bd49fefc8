"""Finding names from a part or a misspelling of one."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from rapidfuzz import fuzz, process

NEAR_ENOUGH = 72
# Names are kept best known first, so these bounds only ever drop obscure ones.
_HITS_WEIGHED = 200
_HITS_SCANNED = 2_000
_GUESSED_AMONG = 15_000


class NameSearch:
    """All keys in one run of bytes, which a single `find` scans faster than any Python loop."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._ids = array("q")
        self._starts = array("q")
        self._text = bytearray()
        # By item. Nearly all have one place, and a tuple for each would take megabytes.
        self._places: dict[int, int | tuple[int, ...]] = {}

    def put(self, item: int, keys: Collection[str]) -> None:
        """Give an item these keys and no others. One that it had keeps its place in the order."""
        kept, had = {}, self._places.pop(item, ())
        for place in (had,) if isinstance(had, int) else had:
            if (key := self._keys[place]) in keys:
                kept[key] = place
            else:
                start, length = self._starts[place], len(key.lower().encode())
                self._text[start : start + length] = bytes(length)
                self._keys[place], self._ids[place] = "", 0
        for key in keys:
            if key not in kept:
                kept[key] = len(self._keys)
                self._ids.append(item)
                self._keys.append(key)
                self._starts.append(len(self._text))
                self._text += f"{key.lower()}\n".encode()
        if places := tuple(kept.values()):
            self._places[item] = places if places[1:] else places[0]

    def complete(self, typed: str, seen: Callable[[int], bool], count: int) -> list[int]:
        """Names that hold what was typed, those that begin with it first; else likely typos."""

        def closeness(place: int) -> tuple[bool, ...]:
            key = self._keys[place]
            begins = key.startswith((typed, f"the {typed}"))
            return key != typed, not begins, f" {typed}" not in key and not begins

        scanned = islice(self._containing(typed), _HITS_SCANNED)
        hits = islice((place for place in scanned if seen(self._ids[place])), _HITS_WEIGHED)
        places = sorted(hits, key=closeness) or self._like(typed, self._keys[:_GUESSED_AMONG])
        return list(islice(filter(seen, self._distinct(places)), count))

    def near(self, typed: str) -> list[int]:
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

    def _distinct(self, places: list[int]) -> list[int]:
        return list(dict.fromkeys(filter(None, (self._ids[place] for place in places))))
