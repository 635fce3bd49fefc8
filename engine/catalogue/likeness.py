"""How alike two names are, whatever they are the names of."""

import re
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz

from engine.catalogue.names import NAMES_CACHED, fold, loose, spellings, words
from engine.catalogue.titles import Cut, marks_of_another_record, readings, readings_of_folded


class Likeness(IntEnum):
    """All that two names differ in. The later ones are closer."""

    NONE = 0
    # One is the other's subtitle or nickname.
    PART = 1
    SUBTITLE = 2
    # They are written differently, and translated the same.
    TRANSLATION = 3
    # Where the spaces fall, or the order of two words.
    SPACING = 4
    EXTRAS = 5
    # Punctuation, or a leading "The".
    PUNCTUATION = 6
    EXACT = 7


_BY_CUT = {
    Cut.EXTRAS: Likeness.EXTRAS,
    Cut.ORIGINAL: Likeness.EXTRAS,
    Cut.SUBTITLE: Likeness.SUBTITLE,
    Cut.MAIN_TITLE: Likeness.PART,
}
_NUMERALS = {
    word: str(number)
    for series in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen",
        "i ii iii iv v vi vii viii ix x xi xii",
    )
    for number, word in enumerate(series.split(), 1)
} | {
    word: str(10 * tens)
    for tens, word in enumerate(
        ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2
    )
}
_PLAINER = _NUMERALS | dict.fromkeys(("the", "a", "and", "vol", "volume", "pt", "part", "ep"), "")
# In a name this short, a mark of punctuation is much of the name.
_SHORT = 2
# With this many words, a sequel can be named without its number.
_OWN_SUBTITLE = 5


def likeness(one: str, other: str) -> Likeness:
    """Of two folded names."""
    if one == other:
        return Likeness.EXACT
    if other in spellings(one):
        return Likeness.PUNCTUATION
    if loose(one) == loose(other):
        same_words = words(one) == words(other) and not is_short(one)
        return Likeness.PUNCTUATION if same_words else Likeness.SPACING
    ours, theirs = readings_of_folded(one), readings_of_folded(other)
    found = Likeness.NONE
    for key in ours.keys() & theirs.keys():
        least, most = sorted((ours[key], theirs[key]))
        if least is most is Cut.ORIGINAL:
            found = max(found, Likeness.TRANSLATION)
        elif least <= Cut.ORIGINAL:
            found = max(found, _BY_CUT[most])
    return found


def is_short(key: str) -> bool:
    return len(loose(key)) <= _SHORT


def turned_round(key: str) -> list[str]:
    """A folded name with its halves exchanged: family name first, or a duo's other order."""
    halves = key.split(" and ")
    if len(halves) == 2:
        return [" and ".join(halves[::-1])]
    halves = key.rstrip("])").rpartition(" [")[2].split()
    return [" ".join(halves[::-1])] if len(halves) == 2 else []


@lru_cache(NAMES_CACHED)
def rough(name: str) -> str:
    """A name's main words, with its numbers in digits, for finding misspellings."""
    plain = words(fold(name))
    return " ".join(filter(None, (_PLAINER.get(word, word) for word in plain.split()))) or plain


def resembles(one: str, other: str, least: int) -> bool:
    """Whether one may be the other misspelt or cut short, rather than its sequel or its remix."""
    ours, theirs = rough(one), rough(other)
    if _numbers(ours) != _numbers(theirs):
        return False
    if marks_of_another_record(one) != marks_of_another_record(other):
        return False
    shorter, longer = sorted((ours, theirs), key=len)
    if len(shorter) > 4 and f" {shorter} " in f" {longer} ":
        return True
    return fuzz.token_sort_ratio(ours, theirs) >= least or any(
        fuzz.ratio(a, b) >= least for a in (ours, *_whole(one)) for b in (theirs, *_whole(other))
    )


def abridges(one: str, other: str) -> bool:
    """Whether either has all the other's main words, and is not its sequel or its remix."""
    fewer, more = sorted(({*rough(name).split()} for name in (one, other)), key=len)
    if not fewer <= more or marks_of_another_record(one) != marks_of_another_record(other):
        return False
    return len(fewer) >= _OWN_SUBTITLE or not _numbers(" ".join(more - fewer))


@lru_cache(NAMES_CACHED)
def _whole(name: str) -> tuple[str, ...]:
    return tuple(key for key, cut in readings(name).items() if cut <= Cut.ORIGINAL)


@lru_cache(NAMES_CACHED)
def _numbers(text: str) -> frozenset[str]:
    """The first of a series often goes without its number."""
    return frozenset(number.lstrip("0") for number in re.findall(r"\d+", text)) - {"1"}
