"""The real data sets, and a synthetic one of any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from engine.evaluation.sources import from_files
from engine.evaluation.splits import Split, joined, pick
from engine.scale import Scale
from engine.taste import Floats, Ints, ItemTable, Ratings

SCALES = {
    "ml-100k": Scale(1, 5),
    "rym": Scale(1, 10),
    "douban-music": Scale(1, 5),
    "ml-latest-small": Scale(0.5, 5),
    "ml-1m": Scale(1, 5),
}
SETS = tuple(SCALES)


@dataclass(frozen=True)
class Data:
    folder: Path
    names: tuple[str, ...]

    def split(self, name: str, fold: int = 1) -> Split:
        """Only ml-100k has more than one fold."""
        files = {
            "ml-100k": (f"u{fold}.base", f"u{fold}.test"),
            "ml-1m": ("train.csv.gz", "test.csv.gz"),
        }.get(name, ("train.csv", "test.csv"))
        return _read(self.folder / name / files[0], self.folder / name / files[1], SCALES[name])

    def splits(self) -> Iterator[tuple[str, Split]]:
        return ((name, self.split(name)) for name in self.names)

    def named_albums(self) -> Split:
        return _read(self.folder / "rym" / "named.csv", None, SCALES["rym"])


@cache
def _read(train: Path, test: Path | None, scale: Scale) -> Split:
    return from_files(train, test, scale).split


def counts_and_means(split: Split) -> tuple[Ints, Floats]:
    """By item id, over the training ratings."""
    train, size = split.train, len(split.parents)
    counts = np.bincount(train.items, minlength=size)
    return counts, np.bincount(train.items, train.scores, size) / np.maximum(counts, 1)


def synthetic(ratings: int, members: int, items: int) -> Split:
    """Long tails of activity and popularity, twenty genres, and tastes of eight dimensions."""
    random = np.random.default_rng(0)
    genres = random.integers(20, size=items)
    vectors = random.normal(0, 0.4, (20, 8))[genres] + random.normal(0, 0.3, (items, 8))
    quality, popularity = random.normal(4.4, 0.6, items), 1 / (random.permutation(items) + 30)
    parts = []
    for genre, fans in enumerate(np.array_split(np.arange(members), 20)):
        appeal = popularity * np.where(genres == genre, 12, 1)
        activity = random.lognormal(0, 1, len(fans))
        # Drawn with room for the repeats, which are dropped.
        draws = ratings // 20 * 2
        fan = random.choice(len(fans), draws, p=activity / activity.sum())
        cells = np.unique(fan * items + random.choice(items, draws, p=appeal / appeal.sum()))
        fan, item = np.divmod(random.choice(cells, ratings // 20, replace=False), items)
        tastes, generosity = random.normal(0, 0.6, (len(fans), 8)), random.normal(0, 0.5, len(fans))
        liking = quality[item] + generosity[fan] + (tastes[fan] * vectors[item]).sum(axis=1)
        scores = random.normal(liking, 0.8).round().clip(1, 7).astype(np.float32)
        parts.append(Ratings(fans[fan] + 1, item + 1, scores))
    train = joined(*parts)
    return Split(Scale(1, 7), ItemTable.flat(range(1, items + 1)), train, pick(train, np.arange(0)))
