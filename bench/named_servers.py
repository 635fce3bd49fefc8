"""Servers of 12 and 30 whose ratings have names, through the service and beside the peers."""

import asyncio
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from bench import named
from bench.alone import FAVOURITES
from bench.datasets import SCALES, Data
from bench.lists import SHAPES
from bench.measure import table
from bench.peers import PREDICTORS, Setting, fit_implicit, lenskit_picks
from bench.shapes import FEWEST, MOST
from engine.catalogue.matching import Naming
from engine.evaluation.metrics import rmse
from engine.evaluation.splits import Split
from engine.evaluation.trials import PICKS, Picks
from engine.scale import Scale
from engine.taste import ItemTable, Ratings

SIZES, MEMBERS_IN_ALL = (12, 30), 180
LOVED = 6


def run(data: Data) -> Iterator[str]:
    yield table(
        "Picks on a server of Last.fm listeners",
        [
            "Members",
            "Popularity",
            "implicit",
            "LensKit",
            "Ringo alone",
            "Ringo",
            "Over the best peer",
        ],
        (asyncio.run(_hits(data.folder, size)) for size in SIZES),
    )
    sets = (
        ("rym", "music", named.album_raters(data.folder)),
        ("ml-latest-small", "films", named.film_raters(data.folder)),
    )
    yield table(
        "RMSE on a server, with names",
        ["Set", "Members", "Best peer", "RMSE", "Ringo, all private", "Ringo, all open"],
        (asyncio.run(_errors(*one, size)) for one in sets for size in SIZES),
    )


async def _hits(folder: Path, size: int) -> list[object]:
    """Half have imported all their artists. The others name ten, and are judged on the rest."""
    chance, hits = random.Random(size), Counter[tuple[str, object]]()
    async with named.fresh("music") as empty:
        loner = await empty.member(1)
        for _ in range(MEMBERS_IN_ALL // size):
            people = [
                chance.sample(own, len(own)) for own in chance.sample(named.listeners(folder), size)
            ]
            new = range(size // 2)
            told = [own[:FAVOURITES] if at in new else own for at, own in enumerate(people)]
            split, ids = _split(Scale(1, 7), [dict.fromkeys(own, LOVED) for own in told], [])
            for peer, picks in _peers_picks(split, [at + 1 for at in new]).items():
                hits[peer] += sum(ids.get(n) in picks[at + 1] for at in new for n in people[at])
            async with named.fresh("music") as place:
                viewers = [await place.member(at + 1) for at in range(size)]
                for viewer, own in list(zip(viewers, told, strict=True))[len(new) :]:
                    await place.bring(viewer, dict.fromkeys(own, LOVED))
                await place.ringo.refit()
                for at in new:
                    for who, where, viewer in (
                        ("alone", empty, loner),
                        ("Ringo", place, viewers[at]),
                    ):
                        items = await where.find(viewer, people[at])
                        theirs = {item.id for item in items if item}
                        picked = await where.picks_after(viewer, items[:FAVOURITES])
                        hits[who, ""] += sum(pick.item.id in theirs for pick in picked)
    best = [
        max(count for (name, _), count in hits.items() if name == who)
        / (MEMBERS_IN_ALL // 2 * PICKS)
        for who in ("popularity", "implicit", "LensKit", "alone", "Ringo")
    ]
    ratio = best[-1] / max(best[:3])
    return [
        size,
        *(f"{one:.3f}" for one in best),
        f"{ratio:.2f}×",
    ]


def _peers_picks(split: Split, members: list[int]) -> dict[tuple[str, object], Picks]:
    """By library and setting."""
    train = split.train
    ranked = (-np.bincount(train.items)).argsort(kind="stable")
    popular = {
        m: ranked[~np.isin(ranked, train.items[train.members == m])][:PICKS].tolist()
        for m in members
    }
    found: dict[tuple[str, object], Picks] = {("popularity", ""): popular}
    for shape in (*SHAPES, (4, 1, 5), (8, 5, 5), (16, 10, 10)):
        found["implicit", shape] = fit_implicit(split, Setting(*shape))(np.array(members))
    return found | {("LensKit", name): picks for name, picks in lenskit_picks(split, members)}


async def _errors(name: str, domain: str, people: list[named.Library], size: int) -> list[object]:
    """Each member keeps 20 to 40 ratings, and is judged on up to 40 more."""
    chance, scale = random.Random(size), SCALES[name]
    people = [own for own in people if len(own) > MOST]
    errors: dict[str, list[float]] = defaultdict(list)
    for _ in range(MEMBERS_IN_ALL // size):
        train, test = [], []
        for own in chance.sample(people, size):
            rows, kept = chance.sample(list(own.items()), len(own)), chance.randint(FEWEST, MOST)
            train.append(dict(rows[:kept]))
            test.append(dict(rows[kept : kept + MOST]))
        split, _ids = _split(scale, train, test)
        for peer, fit in PREDICTORS.items():
            errors[peer] += list(fit(split)() - split.test.scores)
        async with named.fresh(domain) as place:
            ours, viewers = place.domain.scale, [await place.member(at + 1) for at in range(size)]
            for viewer, own, held in zip(viewers, train, test, strict=True):
                await place.bring(viewer, named.rescaled(own, scale, ours), held)
            for openness in ("private", "open"):
                for viewer in viewers if openness == "open" else ():
                    await place.ringo.members.set_open(viewer, True)
                await place.ringo.refit(domain)
                scores = [
                    s
                    for pair in zip(viewers, test, strict=True)
                    for s in await place.predictions(*pair)
                ]
                theirs = scale.low + (np.array(scores) - ours.low) * scale.span / ours.span
                errors[openness] += list(theirs - split.test.scores)
    rmses = {who: rmse(np.array(own)) for who, own in errors.items()}
    peer = min(PREDICTORS, key=rmses.__getitem__)
    cells = (
        f"{rmses[who]:.4f} ({rmses[who] / rmses[peer] - 1:+.1%})" for who in ("private", "open")
    )
    return [name, size, peer, f"{rmses[peer]:.4f}", *cells]


def _split(
    scale: Scale, train: Sequence[named.Library], test: Sequence[named.Library]
) -> tuple[Split, dict[Naming, int]]:
    """For the peers, which take numbers. Members count from 1."""
    ids: dict[Naming, int] = {}

    def numbered(people: Sequence[named.Library]) -> Ratings:
        cells = [
            (at + 1, ids.setdefault(n, len(ids) + 1)) for at, own in enumerate(people) for n in own
        ]
        members, items = np.array(cells, np.int64).reshape(-1, 2).T
        return Ratings(members, items, np.array([s for own in people for s in own.values()], float))

    ratings = numbered(train), numbered(test)
    return Split(scale, ItemTable.flat(list(ids.values())), *ratings), ids
