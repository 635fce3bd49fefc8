"""Pairs of saved entries that the matcher would have joined, or asked about."""

from collections.abc import Iterable, Iterator, Sequence

from engine.catalogue.candidates import Candidate, Finder
from engine.catalogue.item import Item
from engine.catalogue.match_rules import Fit, is_article_apart
from engine.catalogue.names import fold
from engine.catalogue.near_duplicates import near_duplicates

# A duplicate, and the entry that should survive it.
Pair = tuple[Item, Item]


def certain_pairs(finder: Finder, entries: Iterable[Item]) -> Iterator[Pair]:
    for item in entries:
        same = [found for found in _rivals(finder, item) if found.fit is Fit.SAME]
        if not same:
            continue
        best = min(same, key=lambda found: _standing(found.item))
        survivor = best.item
        # A bare "Solaris" fits two films, which do not fit each other.
        unanimous = all(found is best or _are_same(finder, found.item, survivor) for found in same)
        if unanimous and _standing(survivor) < _standing(item) and _is_safe(finder, item, best):
            yield item, survivor


def likely_pairs(finder: Finder, entries: Sequence[Item]) -> Iterator[Pair]:
    """Those whose years agree come first, since an entry is offered in one pair at a time."""
    pairs = [(item, found.item) for item in entries for found in _rivals(finder, item)]
    pairs += [(item, found.item) for item in entries for found in _elsewhere(finder, item)]
    pairs += near_duplicates(finder, entries, misspelt=False).items()
    for one, other in sorted(pairs, key=lambda pair: pair[0].year != pair[1].year):
        yield _in_order(one, other)


def _elsewhere(finder: Finder, album: Item) -> list[Candidate]:
    """The same title under other artists."""
    found = finder.albums(album.wording, (), album.credit) if album.artist else []
    return [one for one in found if {*one.item.credits}.isdisjoint(album.credits)]


def _rivals(finder: Finder, item: Item) -> list[Candidate]:
    if item.artist:
        found = finder.albums(item.wording, item.credits, item.credit)
    else:
        found = finder.named(item.wording, _titles(finder, item))
    return [one for one in found if one.item.id != item.id]


def _titles(finder: Finder, artist: Item) -> list[str]:
    return [album.name for album in finder.catalogue.albums(artist)]


def _are_same(finder: Finder, one: Item, other: Item) -> bool:
    found = finder.compare(one.wording, other)
    return bool(found and found.fit is Fit.SAME)


def _is_safe(finder: Finder, item: Item, found: Candidate) -> bool:
    survivor = found.item
    # Somebody gave the note in order to keep it apart from a namesake.
    if finder.domain.albums and fold(item.note) != fold(survivor.note):
        return False
    if item.artist:
        # Its owners must still be able to see it, under whichever artist it ends up.
        return survivor.confirmed or survivor.artist is item.artist
    if finder.domain.albums and is_article_apart(fold(item.name), found.key):
        return bool(finder.shared_albums(item.name, _titles(finder, item), survivor))
    # A member's alias is no reason to join their entry to another.
    bare = finder.compare(item.wording._replace(aliases=()), survivor, _titles(finder, item))
    return bool(item.year and item.year == survivor.year) or bool(bare and bare.fit is Fit.SAME)


def _standing(item: Item) -> tuple[bool, float, int]:
    return not item.confirmed, -item.fame, item.id


def _in_order(one: Item, other: Item) -> Pair:
    return (one, other) if _standing(other) < _standing(one) else (other, one)
