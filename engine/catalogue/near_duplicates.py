"""New entries that resemble old ones, so that a member can spot a misspelling in their file."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
from rapidfuzz import fuzz, process

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.item import Item
from engine.catalogue.names import fold

_ALIKE = 80
# A preview shows a handful, so only this many new names meet this many of the best known.
_NEW_NAMES, _OLD_NAMES = 1_000, 10_000

Pair = tuple[Item, Item]


def near_duplicates(
    catalogue: Catalogue, drafts: Sequence[Item], known: Callable[[Item], bool]
) -> list[Pair]:
    """Drafts of one domain, each with the known entry that it most resembles; closest first."""
    found: list[tuple[int, Pair]] = []
    names = [draft for draft in drafts if not draft.artist][:_NEW_NAMES]
    if names:
        shelf = (item for item in catalogue.items(names[0].domain) if not item.artist)
        namesakes = (item for new in names for item in catalogue.under(new.domain, fold(new.name)))
        found += _closest(names, [*filter(known, (*namesakes, *islice(shelf, _OLD_NAMES)))])
    for album in islice((d for d in drafts if d.artist and d.artist.id), _NEW_NAMES):
        assert album.artist
        found += _closest([album], [*filter(known, catalogue.albums(album.artist))])
    return [pair for _, pair in sorted(found, key=lambda match: -match[0])]


def _closest(new: Sequence[Item], old: Sequence[Item]) -> Iterator[tuple[int, Pair]]:
    if not old:
        return
    folded = ([fold(item.name) for item in items] for items in (new, old))
    likeness = process.cdist(*folded, scorer=fuzz.ratio, score_cutoff=_ALIKE, dtype=np.uint8)
    for item, row in zip(new, likeness, strict=True):
        if most := int(row.max()):
            yield most, (item, old[row.argmax()])
