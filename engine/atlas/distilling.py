"""Turns many listeners' most played artists into fame and links, which name no listener."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

import numpy as np
from scipy import sparse

from engine.catalogue.credits import without_guests
from engine.catalogue.names import fold, tidy
from engine.errors import RingoError
from engine.lookups.plays import Played
from engine.taste import Ints

MOST_ARTISTS = 50_000
# With fewer, a name may be one person's mistake, and a link one person's history.
FEWEST_LISTENERS, FEWEST_IN_COMMON = 5, 3
LINKS_EACH = 12
# The rest of a long history says little of what its owner loves.
ARTISTS_EACH = 200
# Bounds the memory, whatever the size of the download.
MOST_PAIRS = 6_000_000
# How much of an artist's popularity is discounted in a link to them.
DISCOUNT = 0.5
_PAIRS_AT_ONCE = 5_000_000


class Measurement(NamedTuple):
    """One artist, as real listeners show them."""

    name: str
    # From 0 to 1, where 1 is the most listened to.
    fame: float
    # Positions in the same list, each with a strength from 0 to 1; the closest should be near 1.
    links: Sequence[tuple[int, float]] = ()
    mbid: str | None = None


class Audience:
    def __init__(self) -> None:
        # By id or, where a row has none, by folded name.
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []
        self._heard = array("i")
        self._ends = array("i", [0])

    @property
    def listeners(self) -> int:
        return len(self._ends) - 1

    def add(self, played: Sequence[Played]) -> bool:
        """Take one listener's artists, most played first; False once there is no more room."""
        for artist in played[:ARTISTS_EACH]:
            name = artist.name if artist.mbid else without_guests(artist.name)
            number = self._numbers.setdefault(artist.mbid or fold(name), len(self._names))
            if number == len(self._names):
                self._names.append(name)
            self._heard.append(number)
        self._ends.append(len(self._heard))
        return len(self._heard) < MOST_PAIRS

    def distil(self) -> list[Measurement]:
        """The most listened to first."""
        heard = np.array(self._heard, np.int32)
        matrix = sparse.csr_array(
            (np.ones(len(heard), np.float32), self._joined(heard), np.array(self._ends)),
            shape=(self.listeners, len(self._names)),
        )
        matrix.sum_duplicates()
        matrix.data[:] = 1
        counts = matrix.sum(axis=0)
        names: dict[int, str] = {}
        for number in np.argsort(-counts, kind="stable").tolist():
            if counts[number] < FEWEST_LISTENERS or len(names) == MOST_ARTISTS:
                break
            with suppress(RingoError):
                names[number] = tidy(self._names[number])
        if not names:
            return []
        keys, kept = list(self._numbers), list(names)
        # The root spreads them as the atlas's five grades are spread.
        fame = np.sqrt(counts[kept] / counts[kept[0]]).tolist()
        return [
            Measurement(names[number], round(share, 3), links, _as_mbid(keys[number]))
            for number, share, links in zip(kept, fame, _links(matrix[:, kept]), strict=True)
        ]

    def _joined(self, heard: Ints) -> Ints:
        """A row with no id counts for the most listened to artist of that name who has one."""
        counts, leads_to = np.bincount(heard), np.arange(len(self._names), dtype=np.int32)
        keys = list(self._numbers)
        for number in np.argsort(counts, kind="stable").tolist():
            nameless = self._numbers.get(fold(self._names[number]))
            if nameless is not None and _as_mbid(keys[number]):
                leads_to[nameless] = number
        return leads_to[heard]


def _links(matrix: sparse.csr_array) -> Iterator[list[tuple[int, float]]]:
    """For each column, the others whose listeners overlap most with its own.

    The strength of a link to j is (listeners in common - 1) / (j's listeners) ** DISCOUNT.
    Leaving one out keeps a chance meeting with a rare artist from coming first.
    """
    by_artist, weights = matrix.T.tocsr(), matrix.sum(axis=0) ** -DISCOUNT
    # The whole product would take gigabytes, so artists are taken a block at a time.
    work = np.minimum(by_artist @ matrix.sum(axis=1), matrix.shape[1]).cumsum(dtype=np.float64)
    starts = np.unique(work // _PAIRS_AT_ONCE, return_index=True)[1].tolist()
    for start, end in zip(starts, [*starts[1:], len(work)], strict=True):
        shared = by_artist[start:end] @ matrix
        for row in range(end - start):
            span = slice(shared.indptr[row], shared.indptr[row + 1])
            others, common = shared.indices[span], shared.data[span]
            enough = (common >= FEWEST_IN_COMMON) & (others != start + row)
            others = others[enough]
            strengths = (common[enough] - 1) * weights[others]
            best = np.argsort(-strengths)[:LINKS_EACH]
            relative = strengths[best] / strengths.max(initial=1e-9)
            yield list(zip(others[best].tolist(), relative.tolist(), strict=True))


def _as_mbid(key: str) -> str | None:
    try:
        return key if str(UUID(key)) == key else None
    except ValueError:
        return None
