"""Entries whose names merely resemble each other, as a misspelling and its original do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, pairwise

import numpy as np
from rapidfuzz import fuzz, process

from engine.catalogue.candidates import Finder
from engine.catalogue.credits import named_in
from engine.catalogue.item import Item
from engine.catalogue.likeness import abridges, likeness, resembles, rough
from engine.catalogue.match_rules import is_self_titled, years_agree
from engine.catalogue.names import fold, words
from engine.catalogue.titles import marks_of_another_record, scripts_differ

# People misspell names. Services seldom do, so in their files a small difference is a real one.
_ALIKE_BY_HAND, _ALIKE = 80, 90
_ALIKE_TITLES = 80
# This many new names meet this many of the best known, and of one artist's albums.
_NEW_NAMES, _OLD_NAMES, _OLD_ALBUMS = 5_000, 10_000, 200
_NEW_ARTISTS = 1_000
# A dated work meets only those of its own years, so it can meet more.
_OLD_DATED = 40_000
# Of a year's titles that have the same two words running, the best known are compared.
_WITH_A_PHRASE = 5


def near_duplicates(finder: Finder, new: Sequence[Item], *, misspelt: bool) -> dict[Item, Item]:
    """For entries of the finder's domain, the other known entry that each most resembles."""
    if finder.domain.addresses:
        return {}
    found = dict(_albums(finder, [item for item in new if item.artist][:_NEW_NAMES]))
    if not (names := [item for item in new if not item.artist][:_NEW_NAMES]):
        return found
    shelf = (item for item in finder.catalogue.items(finder.domain.name) if not item.artist)
    known = filter(finder.known, shelf)
    old = list(islice(known, _OLD_NAMES))
    if finder.domain.albums:
        names = names[:_NEW_ARTISTS]
        return found | dict(_closest(finder, names, old, _ALIKE_BY_HAND if misspelt else _ALIKE))
    by_year, new_by_year = _by_year([*old, *islice(known, _OLD_DATED)]), _by_year(names)
    for year, works in new_by_year.items():
        near = [item for y in (year - 1, year, year + 1, 0) for item in by_year[y]] if year else old
        found |= _cut_short(finder, works, by_year[year] if year else ())
        found |= _closest(finder, works, near, _ALIKE_BY_HAND if misspelt or year else _ALIKE)
    return found


def _by_year(items: Sequence[Item]) -> dict[int, list[Item]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[item.year or 0].append(item)
    return grouped


def _cut_short(
    finder: Finder, new: Sequence[Item], old: Sequence[Item]
) -> Iterator[tuple[Item, Item]]:
    """Of one year's works, those whose title has all of another's few words."""
    if not old:
        return
    by_phrase: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in old:
        for phrase in pairwise(rough(item.name).split()):
            by_phrase[phrase].append(item)
    for item in new:
        phrases = pairwise(rough(item.name).split())
        for other in (one for phrase in phrases for one in by_phrase[phrase][:_WITH_A_PHRASE]):
            if other is not item and _is_abridged(item, finder.worded(other).name):
                yield item, other
                break


def _albums(finder: Finder, new: Sequence[Item]) -> Iterator[tuple[Item, Item]]:
    shelves: dict[Item, list[Item]] = {}
    for album in new:
        for artist in album.credits:
            if artist not in shelves:
                shelves[artist] = list(islice(_shelf(finder, artist), _OLD_ALBUMS))
            others = [other for other in shelves[artist] if _may_be_album(finder, album, other)]
            if others:
                yield album, max(others, key=partial(_closeness, album))


def _shelf(finder: Finder, artist: Item) -> Iterator[Item]:
    """An artist's albums. A new credit may have had its albums filed under one of its names."""
    catalogue = finder.catalogue
    names = () if artist.id else named_in(artist.name)
    artists = (by for name in names for by in catalogue.named(artist.domain, name))
    return filter(finder.known, (one for by in (artist, *artists) for one in catalogue.albums(by)))


def _closeness(new: Item, old: Item) -> tuple[bool, float]:
    return old.year == new.year, fuzz.ratio(rough(new.name), rough(old.name))


def _may_be_album(finder: Finder, new: Item, old: Item) -> bool:
    if new is old:
        return False
    name = finder.worded(old).name
    if new.year and old.year:
        if new.year == old.year and _is_abridged(new, name):
            return True
        # A sequel's title is the longer, so a shorter one that is no earlier was cut short.
        ours, theirs = words(fold(new.name)), words(fold(name))
        cut_short = " " in ours and theirs.startswith(f"{ours} ")
        if any(is_self_titled(artist.name, new.name) for artist in new.credits):
            return new.year == old.year and cut_short
        if cut_short and new.year >= old.year and not marks_of_another_record(name):
            return True
        if old.confirmed and abs(new.year - old.year) <= 1 and scripts_differ(new.name, name):
            return True
        if abs(new.year - old.year) > 1 and fuzz.ratio(ours, theirs) >= _ALIKE:
            return resembles(new.name, name, _ALIKE) and not _is_judged(new, name)  # a reissue
    return _may_be(finder, new, old, _ALIKE_TITLES)


def _is_abridged(new: Item, name: str) -> bool:
    return abridges(new.name, name) and not _is_judged(new, name)


def _is_judged(new: Item, name: str) -> bool:
    """Names that are more than roughly alike have been judged already, with their details."""
    return bool(likeness(fold(new.name), fold(name)))


def _closest(
    finder: Finder, new: Sequence[Item], old: Sequence[Item], least: int
) -> Iterator[tuple[Item, Item]]:
    if not old:
        return
    names = ([rough(item.name) for item in items] for items in (new, old))
    scores = process.cdist(*names, scorer=fuzz.ratio, score_cutoff=least, dtype=np.uint8)
    for at in np.flatnonzero(scores.max(axis=1)).tolist():
        close = np.flatnonzero(scores[at])
        for other in close[np.argsort(100 - scores[at, close], kind="stable")][:3].tolist():
            if _may_be(finder, new[at], old[other], least):
                yield new[at], old[other]
                break


def _may_be(finder: Finder, new: Item, old: Item, least: int) -> bool:
    if new is old or not years_agree(new.wording, old.wording):
        return False
    name = finder.worded(old).name
    return resembles(new.name, name, least) and not _is_judged(new, name)
