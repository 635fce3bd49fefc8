"""Communities to test on: small servers, light raters beside importers, and planted tastes."""

import csv
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from io import TextIOWrapper
from pathlib import Path

import numpy as np

from engine.evaluation.splits import Split, joined, pick, shuffled_places
from engine.scale import Scale
from engine.taste import Floats, ItemTable, Ratings

LIGHT_RATERS, RATINGS_EACH, MOST_JUDGED = 9, 25, 200
BEST_KNOWN = 150
MEMBERS_IN_ALL, FEWEST, MOST = 300, 20, 40
STRANGER = 1_000_000

Name = tuple[str, str]  # an artist and an album, or else an artist or a film and ""
Library = dict[Name, float]


@dataclass(frozen=True)
class Pool:
    """People to draw light raters from, and collectors, over one table of items."""

    scale: Scale
    item_table: ItemTable
    people: Ratings
    collectors: dict[str, Ratings]

    def server(self, seed: int, *, best_known: bool = False) -> Split:
        """Nine people with 25 ratings each: of anything, or of what an interview would ask."""
        random, people = np.random.default_rng(seed), self.people
        if best_known:
            asked = (-np.bincount(people.items)).argsort(kind="stable")[:BEST_KNOWN]
            people = pick(people, np.isin(people.items, asked))
        able = np.flatnonzero(np.bincount(people.members) >= 2 * RATINGS_EACH)
        drawn = random.choice(able, LIGHT_RATERS, replace=False)
        people = pick(people, np.isin(people.members, drawn))
        places = shuffled_places(people, seed) - RATINGS_EACH
        test = pick(people, (places >= 0) & (places < MOST_JUDGED))
        return Split(self.scale, self.item_table, pick(people, places < 0), test)


@cache
def music(folder: Path) -> Pool:
    """The light raters score artists, by the mean of their albums; collectors score albums."""
    albums: dict[str, dict[Name, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in read_rows(folder / "rym" / "named.csv"):
        albums[row["user"]][row["artist"].casefold(), ""].append(float(row["rating"]))
    people = [{name: float(np.mean(s)) for name, s in own.items()} for own in albums.values()]
    collectors: dict[str, Library] = defaultdict(dict)
    for row in read_rows(folder / "collectors" / "music.csv"):
        collectors[row["user"]][row["artist"].casefold(), row["album"]] = float(row["rating"])
    return _pool(Scale(1, 10), people, collectors)


@cache
def films(folder: Path) -> Pool:
    people: dict[str, Library] = defaultdict(dict)
    with zipfile.ZipFile(folder / "ml-latest-small" / "ml-latest-small.zip") as archive:
        titles, ratings = (
            list(
                csv.DictReader(TextIOWrapper(archive.open(f"ml-latest-small/{name}.csv"), "utf-8"))
            )
            for name in ("movies", "ratings")
        )
    names = {row["movieId"]: _film(row["title"].strip()) for row in titles}
    for row in ratings:
        people[row["userId"]][names[row["movieId"]]] = float(row["rating"])
    collectors: dict[str, Library] = defaultdict(dict)
    for row in read_rows(folder / "collectors" / "films.csv"):
        collectors[row["user"]][_film(f"{row['title']} ({row['year']})")] = float(row["rating"])
    return _pool(Scale(0.5, 5), people.values(), collectors)


def servers(split: Split, size: int) -> Iterator[Split]:
    """Each member keeps 20 to 40 training ratings, and is judged on at most 40 test ratings."""
    random = np.random.default_rng(size)
    counts = np.bincount(split.train.members)
    for seed in range(MEMBERS_IN_ALL // size):
        members = random.choice(np.flatnonzero(counts >= FEWEST), size, replace=False)
        server, kept = split.among(members, members), random.integers(FEWEST, MOST + 1, len(counts))
        train, test = server.train, server.test
        yield replace(
            server,
            train=pick(train, shuffled_places(train, seed) < kept[train.members]),
            test=pick(test, shuffled_places(test, seed) < MOST),
        )


def with_imports(server: Split, *libraries: Ratings) -> Split:
    """Items that the server does not know join it, as entries of their own."""
    table, train = server.item_table, joined(server.train, *libraries)
    new = ItemTable.flat(np.setdiff1d(train.items, table.items))
    table = replace(
        table,
        items=np.append(table.items, new.items),
        parents=np.append(table.parents, new.parents),
        fame=np.append(table.fame, new.fame),
    )
    return replace(server, item_table=table, train=train)


def junk(server: Split, seed: int = 0) -> Iterator[tuple[str, Ratings]]:
    """One stranger's imports, of everything that anyone here rates or of names that nobody does."""
    random, scale, train = np.random.default_rng(seed), server.scale, server.train
    real = np.union1d(train.items, server.test.items)
    unrated = np.setdiff1d(real, train.items)
    invented = server.item_table.items.max() + 1 + np.arange(250_000)
    counts = np.bincount(train.items, minlength=real.max() + 1)[real]
    sums = np.bincount(train.items, train.scores - train.scores.mean(), real.max() + 1)[real]

    def by_lot(count: int) -> Floats:
        return random.uniform(scale.low, scale.high, count)

    for name, items, scores in (
        ("scores by lot", real, by_lot(len(real))),
        ("the server's own scores, shuffled", real, random.choice(train.scores, len(real))),
        ("the same, of what nobody has rated", unrated, random.choice(train.scores, len(unrated))),
        ("top scores only", real, np.full(len(real), scale.high)),
        ("bottom scores only", real, np.full(len(real), scale.low)),
        ("the reverse of everyone", real, scale.midpoint - 2 * sums / np.maximum(counts, 1)),
        ("2,000 invented names", invented[:2000], by_lot(2000)),
        (
            "250,000 rows, real and invented",
            np.append(real, invented[len(real) :]),
            by_lot(250_000),
        ),
    ):
        scores = scores.round().clip(scale.low, scale.high)
        yield name, Ratings(np.full(len(items), STRANGER), items, scores)


def planted(seed: int = 0, size: int = 1000) -> Split:
    """Biases and six dimensions of taste, from 1 to 5. A fifth of the ratings is held out."""
    random = np.random.default_rng(seed)
    tastes = random.normal(0, 1, (size, 6)) @ random.normal(0, 0.17, (6, size))
    biases = random.normal(0, 0.5, (size, 1)) + random.normal(0, 0.3, size)
    scores = random.normal(3 + biases + tastes, 0.65).round().clip(1, 5)
    members, items = np.nonzero(random.random((size, size)) < 0.1)
    ratings = Ratings(members + 1, items + 1, scores[members, items])
    held = random.random(len(members)) < 0.2
    return Split(
        Scale(1, 5), ItemTable.flat(ratings.items), pick(ratings, ~held), pick(ratings, held)
    )


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _film(title: str) -> Name:
    """MovieLens writes “Matrix, The (1999)”, with any other title in brackets before the year."""
    name = title.casefold().split(" (")[0]
    for article in ("the", "a", "an"):
        name = name.removesuffix(f", {article}").removeprefix(f"{article} ")
    return f"{name} {title[-6:]}", ""


def _pool(scale: Scale, people: Iterable[Library], collectors: dict[str, Library]) -> Pool:
    ids: dict[Name, int] = {}

    def numbered(member: int, library: Library) -> Ratings:
        for name in library:
            ids.setdefault((name[0], ""), len(ids) + 1)
            ids.setdefault(name, len(ids) + 1)
        items = np.array([ids[name] for name in library])
        return Ratings(np.full(len(items), member), items, np.array(list(library.values())))

    light = [numbered(member, library) for member, library in enumerate(people, 1)]
    heavy = {
        name: numbered(member, library)
        for member, (name, library) in enumerate(collectors.items(), len(light) + 1)
    }
    table = ItemTable.flat(list(ids.values()))
    table.parents[:] = [ids[artist, ""] if album else 0 for artist, album in ids]
    return Pool(scale, table, joined(*light), heavy)
