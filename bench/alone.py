"""One member alone on a fresh installation, through the service."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

import numpy as np

from bench import named
from bench.datasets import Data
from bench.measure import table
from engine.catalogue.matching import Naming
from engine.evaluation.metrics import rmse
from engine.scale import Scale
from engine.service.recommend.advice import PICKS
from engine.taste import Match

FAVOURITES, LISTENERS, DRAWS = 10, 200, 6

# By how strong a match each pick was called, whether it was a hit.
Verdicts = dict[Match, list[bool]]


def run(data: Data) -> Iterator[str]:
    yield from asyncio.run(_tables(data.folder))


async def _tables(folder: Path) -> list[str]:
    music, films = named.collectors(folder, "music"), named.collectors(folder, "films")
    artists = [list({Naming(n.name): 0 for n, s in own.items() if s >= 8}) for own in music]
    loved = [[name for name, score in own.items() if score >= 4] for own in films]
    listeners = random.Random(0).sample(named.listeners(folder), LISTENERS)
    trials = (
        ("Last.fm listeners", "music", listeners, 1),
        ("Music collectors", "music", artists, DRAWS),
        ("Film collectors", "films", [own for own in loved if len(own) >= 20], DRAWS),
    )
    rows, by_match = [], []
    for title, domain, people, draws in trials:
        verdicts, distinct = await _lists(domain, people, draws)
        hits = sum(map(sum, verdicts.values())) / (len(people) * draws * PICKS)
        rows.append([title, f"{hits:.3f}", f"{distinct:.0%}"])
        by_match.append(
            [title, *(f"{mean(verdicts[m] or [0]):.2f} of {len(verdicts[m])}" for m in Match)]
        )
    known, share = map(mean, zip(*[await _collector(own) for own in music], strict=True))
    libraries = [
        ["Rows whose artist Ringo knows, with styles", f"{known:.1%}"],
        ["RMSE on held-out albums, over their own mean's", f"{share:.3f}"],
    ]
    return [
        table("Picks after ten favourites", ["", "Hits", "Distinct"], rows),
        table("Hits by strength of match", ["", *Match], by_match),
        table("A collector's library", ["Mean over people", "Ringo"], libraries),
    ]


async def _lists(
    domain: str, people: Sequence[Sequence[Naming]], draws: int
) -> tuple[Verdicts, float]:
    """Also gives the share of the lists' places that different picks fill."""
    verdicts: Verdicts = defaultdict(list)
    chance, picked = random.Random(1), set()
    async with named.fresh(domain) as place:
        viewer = await place.member(1)
        for names in people:
            items = await place.find(viewer, names)
            theirs = {item.id for item in items if item}
            for _ in range(draws):
                for pick in await place.picks_after(viewer, chance.sample(items, FAVOURITES)):
                    verdicts[pick.match].append(pick.item.id in theirs)
                    picked.add(pick.item.id)
    return verdicts, len(picked) / (len(people) * draws * PICKS)


async def _collector(library: named.Library) -> tuple[float, float]:
    async with named.fresh("music") as place:
        viewer, library = (
            await place.member(1),
            named.rescaled(library, Scale(1, 10), place.domain.scale),
        )
        artists = await place.find(viewer, (Naming(name.name) for name in library))
        held = random.Random(0).sample(list(library), len(library) // 5)
        truth = np.array([library.pop(name) for name in held])
        await place.bring(viewer, library, held)
        await place.ringo.refit()
        errors = await place.predictions(viewer, held) - truth
    known = mean(bool(artist and artist.styles) for artist in artists)
    return known, rmse(errors) / rmse(mean(library.values()) - truth)
