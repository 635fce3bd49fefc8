"""Whether a year and a note from someone's list can describe an entry of the same name."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from engine.catalogue.item import Item
from engine.catalogue.names import fold
from engine.domains import Domain

# The note of an artist whom Discogs numbers, to say "not the one you are thinking of".
NUMBERED = "Discogs "
_COMMON_TITLES = {"greatest hits", "best of", "live", "demo", "untitled", "ep", "i", "ii", "iii"}
_SAME_SURNAME = 85  # lets Dostoevsky be Dostoyevsky


def telling_titles(artist: str, titles: Iterable[str]) -> set[str]:
    """The folded album titles that two artists of this name are unlikely both to have."""
    return set(map(fold, titles)) - _COMMON_TITLES - {fold(artist)}


def artist_fits(item: Item, note: str, shares_albums: bool) -> bool:
    if fold(item.note) == fold(note):
        return True
    if item.note.startswith(NUMBERED):
        return False
    # Discogs numbers artists as they arrive, so the famous one may well be the second.
    return not note or (note.startswith(NUMBERED) and item.confirmed and shares_albums)


def album_fits(item: Item, year: int | None, note: str) -> bool:
    assert item.artist
    if note and fold(item.note) != fold(note):
        return False
    # Sources differ by a year over a release, but self-titled albums do come a year apart.
    slack = fold(item.name) != fold(item.artist.name)
    return not (year and item.year) or abs(year - item.year) <= slack


def work_fits(domain: Domain, item: Item, year: int | None, note: str) -> bool:
    credited = bool(note and item.note)
    if credited and not (_names(note, item.note) or _names(item.note, note)):
        return False
    if not (year and item.year):
        return True
    if domain.remakes:
        return abs(year - item.year) <= credited  # a festival year, or the year of release
    return credited or year == item.year


def _names(credit: str, other: str) -> bool:
    """Whether the credit's surname and first initial are both in the other."""
    words, others = (re.findall(r"\w+", fold(text)) or [text] for text in (credit, other))
    return any(fuzz.ratio(words[-1], word) >= _SAME_SURNAME for word in others) and any(
        word[0] == words[0][0] for word in others
    )
