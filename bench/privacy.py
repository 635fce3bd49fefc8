"""What it costs, in accuracy and time, to rest shown forecasts on released scores alone."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bench.datasets import Data
from bench.measure import table, timed
from bench.shapes import servers, with_imports
from engine.evaluation.metrics import rmse
from engine.evaluation.splits import Split, by_member, pick
from engine.evaluation.trials import fit
from engine.taste import Floats, Ints, Ratings, Seen, SeenScores, Wanted
from engine.taste.arrays import ranks_within, spans

SIZES = (12, 30)
RELEASED_AT_ONCE = 4
INTERVIEWED = 100


def run(data: Data) -> Iterator[str]:
    yield table(
        "Servers where everyone is private",
        ["Set", "Members", "Items", "Scores released", "Every score", "Released scores", "Cost"],
        (
            _cost_row(name, split, size, best_known=best_known)
            for name, split in data.splits()
            for size in SIZES
            for best_known in (False, True)
        ),
    )
    yield table(
        "How far one unreleased score moves a forecast",
        ["Set", "Every score", "Released scores", "Released scores, after a refit"],
        (_leak_row(name, split) for name, split in data.splits()),
    )
    sets = [*data.splits(), ("rym/named.csv, albums", data.named_albums())]
    yield table(
        "Median time of a top eight",
        ["Set", "Every score", "Released scores"],
        (_time_row(name, split) for name, split in sets),
    )


def released(ratings: Ratings) -> Ratings:
    """Each item's scores are released four at a time, in the order given."""
    counts = np.bincount(ratings.items)[ratings.items]
    return pick(ratings, ranks_within(ratings.items) < counts - counts % RELEASED_AT_ONCE)


def seen_among(ratings: Ratings, *, private: bool = True) -> SeenScores:
    ratings = pick(ratings, ratings.items.argsort(kind="stable"))

    def seen(ids: Ints) -> Seen:
        starts = ratings.items.searchsorted(ids)
        lengths = ratings.items.searchsorted(ids, side="right") - starts
        found = pick(ratings, spans(starts, lengths))
        places = np.arange(len(ids)).repeat(lengths)
        return Seen(places, found.members, found.scores, np.full(len(places), private))

    return seen


def _interviewed(split: Split) -> Split:
    """With only the best-known items, on which an interview gathers a server's ratings."""
    asked = (-np.bincount(split.train.items)).argsort(kind="stable")[:INTERVIEWED]
    train, test = (pick(part, np.isin(part.items, asked)) for part in (split.train, split.test))
    return replace(split, train=train, test=test)


def _leak_row(name: str, split: Split) -> list[str]:
    """Between a friend's giving the lowest score and the highest, as a share of the scale."""
    shifts = []
    for server in servers(_interviewed(split), SIZES[0]):
        friend, item = int(server.test.members[0]), int(server.test.items[0])
        viewer, seen = (
            int(server.members[server.members != friend][0]),
            seen_among(released(server.train)),
        )
        said = []
        for score in (split.scale.low, split.scale.high):
            rating = Ratings(np.array([friend]), np.array([item]), np.array([score]))
            live, refitted = fit(server), fit(with_imports(server, rating))
            live.rate(friend, item, score)
            ways = ((live, None), (live, seen), (refitted, seen))
            said.append([c.forecast(viewer, [item], way)[0].score for c, way in ways])
        shifts.append(np.ptp(said, axis=0) / split.scale.span)
    return [name, *(f"{np.median(way):.1%} ({way.max():.1%})" for way in np.array(shifts).T)]


def _cost_row(name: str, split: Split, size: int, *, best_known: bool) -> list[object]:
    drawn = list(servers(_interviewed(split) if best_known else split, size))
    plain, private = map(rmse, np.hstack([_errors(server) for server in drawn]))
    share = np.mean([len(released(s.train).scores) / len(s.train.scores) for s in drawn])
    items = "best known" if best_known else "any"
    figures = f"{share:.0%}", f"{plain:.4f}", f"{private:.4f}", f"{private - plain:+.4f}"
    return [name, size, items, *figures]


def _errors(server: Split) -> Floats:
    """From every score, and from the released ones."""
    community, test = fit(server), server.test
    errors = np.empty((2, len(test.scores)))
    for way, seen in enumerate((None, seen_among(released(server.train)))):
        for member, rows in by_member(test):
            said = community.forecast(member, test.items[rows], seen)
            errors[way, rows] = [forecast.score for forecast in said] - test.scores[rows]
    return errors


def _time_row(name: str, split: Split) -> list[str]:
    community, albums = fit(split), bool(split.parents.any())
    medians = (
        np.median(
            [
                timed(partial(community.suggest, member, Wanted(albums=albums, seen=seen)))[1]
                for member in split.members[:150].tolist()
            ]
        )
        for seen in (None, seen_among(released(split.train)))
    )
    return [name, *(f"{median * 1000:.1f} ms" for median in medians)]
