"""The answers that a community gives. Members, items and genres appear as their ids."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum

import numpy as np

from engine.taste.arrays import Bools, Floats, Ints


class Confidence(StrEnum):
    LOW = "low"
    FAIR = "fair"
    HIGH = "high"


CONFIDENCES = tuple(Confidence)


class Reason(StrEnum):
    SIMILAR_TO = "similar to"
    SCENE = "scene"
    NEIGHBORS = "neighbors"
    ONE_NEIGHBOR = "one neighbor"
    SAME_ARTIST = "same artist"
    GENRE = "genre"
    POPULAR = "popular"
    FAMOUS = "famous"
    ACCLAIMED = "acclaimed"
    ADVENTURE = "adventure"
    # Nothing can be named that is both true and about enough people.
    OTHER = "other"


class Match(StrEnum):
    """How much of what the member likes points to a pick."""

    STRONG = "strong match"
    GOOD = "good match"
    LONG_SHOT = "long shot"


@dataclass(frozen=True, slots=True)
class Forecast:
    """A predicted score and its 80% range; None where a published method has nobody to consult."""

    score: float | None
    low: float | None
    high: float | None
    confidence: Confidence
    personal: bool


@dataclass(frozen=True, slots=True)
class Forecasts:
    """Many forecasts as parallel arrays, with NaN for None."""

    scores: Floats
    lows: Floats
    highs: Floats
    confidences: Ints  # positions in CONFIDENCES
    personal: Bools

    @classmethod
    def joined(cls, parts: Sequence["Forecasts"]) -> "Forecasts":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def at(self, positions: Ints) -> "Forecasts":
        return Forecasts(*(getattr(self, field.name)[positions] for field in fields(self)))

    def listed(self) -> list[Forecast]:
        arrays = self.scores, self.lows, self.highs, self.confidences, self.personal
        return [
            Forecast(None, None, None, Confidence.LOW, personal=False)
            if math.isnan(score)
            else Forecast(score, low, high, CONFIDENCES[confidence], personal)
            for score, low, high, confidence, personal in zip(
                *(a.tolist() for a in arrays), strict=True
            )
        ]


@dataclass(frozen=True, slots=True)
class Neighbor:
    member: int
    similarity: float
    common: int


@dataclass(frozen=True, slots=True)
class Neighborhood:
    consulted: int  # members who have any rating in common
    neighbors: tuple[Neighbor, ...]  # best first


@dataclass(frozen=True, slots=True)
class Evidence:
    figure: float | None  # the neighbours' constrained-Pearson prediction
    neighbors: int  # how many of them rated the item, not counting private ones
    because: tuple[tuple[int, float], ...]  # the member's (item, score) that weigh most
    rounded: bool = False  # private scores are in the figure, so it is a whole point


@dataclass(frozen=True, slots=True)
class Pick:
    item: int
    forecast: Forecast
    reason: Reason
    because: int | None = None  # an item, for SIMILAR_TO, SCENE and SAME_ARTIST
    genre: int | None = None  # for GENRE
    scene: int | None = None  # for SCENE
    match: Match = Match.LONG_SHOT
    # A close neighbour who loves it, and whose score the viewer may see.
    neighbor: int | None = None


@dataclass(frozen=True, slots=True)
class GroupPick:
    item: int
    heard: int  # how many of the group have rated it


@dataclass(frozen=True, slots=True)
class MemberStats:
    correlation: float | None  # of their scores with predictions made without them
    mainstream: float | None  # correlation of their scores with everyone else's means
    genres: tuple[tuple[int, float, int], ...]  # (genre, mean, count), most rated first


@dataclass(frozen=True, slots=True)
class Comparison:
    similarity: float | None
    common: int
    favourites: tuple[int, ...]
