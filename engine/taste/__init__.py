"""The mathematics of taste: arrays in, frozen results out. Start at `Community`."""

from engine.taste.arrays import Bools, Floats, Ints, largest, places_in
from engine.taste.community import ALGORITHMS, Community
from engine.taste.data.scenes import prominence
from engine.taste.inputs import Depth, Hints, ItemTable, Ratings, Seen, SeenScores, Setting, Wanted
from engine.taste.pairs import Accord, SideBySide, agreeing_gap
from engine.taste.results import (
    CONFIDENCES,
    Comparison,
    Confidence,
    Evidence,
    Forecast,
    Forecasts,
    GroupPick,
    Match,
    MemberStats,
    Neighbor,
    Neighborhood,
    Pick,
    Reason,
)
from engine.taste.tuning import CROWD

__all__ = [
    "ALGORITHMS",
    "CONFIDENCES",
    "CROWD",
    "Accord",
    "Bools",
    "Community",
    "Comparison",
    "Confidence",
    "Depth",
    "Evidence",
    "Floats",
    "Forecast",
    "Forecasts",
    "GroupPick",
    "Hints",
    "Ints",
    "ItemTable",
    "Match",
    "MemberStats",
    "Neighbor",
    "Neighborhood",
    "Pick",
    "Ratings",
    "Reason",
    "Seen",
    "SeenScores",
    "Setting",
    "SideBySide",
    "Wanted",
    "agreeing_gap",
    "largest",
    "places_in",
    "prominence",
]
