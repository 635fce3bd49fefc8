"""What a community is made from, and what a member may ask of it. Ids are positive integers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints


@dataclass(frozen=True, slots=True)
class Ratings:
    """One row for each stated rating, of artists and albums alike, in any order."""

    members: Ints
    items: Ints
    scores: Floats


@dataclass(frozen=True, slots=True)
class ItemTable:
    """Every item of a domain, rated or not."""

    items: Ints
    parents: Ints  # an album's artist, otherwise 0
    genres: Ints  # rows of (item, genre)
    fame: Floats  # 0 to 1: how widely known the atlas believes the item is
    # Rows of (album, artist), for each artist of a joint credit after the first.
    partners: Ints = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    # For each item, with 0 where it is not known: its year, and the atlas's grade from 1 to 5.
    years: Ints | None = None
    acclaim: Floats | None = None
    # Rows of (scene, item, place), where both scenes and places count from 0.
    scenes: Ints = field(default_factory=lambda: np.zeros((0, 3), np.int64))

    @classmethod
    def flat(cls, item_ids: Ints | Sequence[int]) -> Self:
        """A table with no albums, genres or fame."""
        items = np.unique(np.asarray(item_ids, np.int64))
        return cls(items, np.zeros_like(items), np.zeros((0, 2), np.int64), np.zeros(len(items)))


@dataclass(frozen=True, slots=True)
class Hints:
    """Unscored knowledge from outside. It informs relevance and the interview, never a score."""

    listeners: Ints
    items: Ints  # a favourite of the listener in the same row
    links: Ints  # rows of an artist, and one whom their fans are likely to love
    strengths: Floats | None = None  # of each link, up to 1

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, 2), np.int64))


class Seen(NamedTuple):
    """The stated scores of some items that one viewer's figures may rest on, as parallel arrays."""

    places: Ints  # positions among the item ids that were asked about
    members: Ints
    scores: Floats
    private: Bools  # released, but not to be shown singly


# Given distinct item ids. Wherever one is optional, None lets every score count.
SeenScores = Callable[[Ints], Seen]


class Depth(StrEnum):
    WELL_KNOWN = "well known"
    DEEPER = "deeper"
    OBSCURE = "obscure"


@dataclass(frozen=True, slots=True)
class Setting:
    """Where and when the items must be from."""

    scenes: Sequence[int] = ()  # any of these
    years: tuple[int, int] | None = None
    # By scene, how far it is of the wanted years and places. NaN where it does not say.
    of_years: Floats | None = None
    of_places: Floats | None = None


@dataclass(frozen=True, slots=True)
class Wanted:
    """Which items a list may hold, and what it should lean toward."""

    allowed: Bools | None = None  # by item id; None allows all, and ids past the end are barred
    albums: bool = False
    genre: int | None = None
    like: int | None = None
    adventurous: bool = False
    liked_genres: Sequence[int] = ()
    seen: SeenScores | None = None
    styles: Sequence[int] = ()  # genres, of which an item must have one
    setting: Setting | None = None
    depth: Depth | None = None  # None suits the member
    # What the member loves, and what they merely know, without having rated it.
    favourites: Sequence[int] = ()
    known: Sequence[int] = ()

    @property
    def is_particular(self) -> bool:
        """Whether it names the kind of thing that is wanted."""
        return bool(self.like or self.genre or self.styles or self.setting)
