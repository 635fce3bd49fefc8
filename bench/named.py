"""People whose ratings have names, and a real installation to bring them to.

Settings were chosen on the even-numbered people of each set, so only the odd-numbered are used.
"""

import asyncio
import csv
import io
import os
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.shapes import read_rows
from engine import Ringo, Viewer
from engine.catalogue.item import Item
from engine.catalogue.matching import Naming
from engine.domains import Domain
from engine.files.starters import read_movielens
from engine.scale import Scale
from engine.service.recommend.advice import Suggestion, Wish
from engine.service.transfer.batches import Terms

SERVER = 1
FEWEST_ARTISTS = 45

Library = dict[Naming, float]


@cache
def listeners(folder: Path) -> list[list[Naming]]:
    def rows(name: str) -> list[list[str]]:
        text = (folder / "lastfm-2k" / name).read_text("utf-8")
        return [line.split("\t") for line in text.splitlines()[1:]]

    names = {row[0]: Naming(row[1]) for row in rows("artists.dat")}
    played = defaultdict(list)
    for user, artist, _ in rows("user_artists.dat"):
        played[int(user)].append(names[artist])
    return [own for user, own in played.items() if user % 2 and len(own) >= FEWEST_ARTISTS]


def collectors(folder: Path, domain: str) -> list[Library]:
    """All of them, since no setting was chosen on any."""
    people: dict[str, Library] = defaultdict(dict)
    for row in read_rows(folder / "collectors" / f"{domain}.csv"):
        year = int(row["year"]) if row["year"].isdecimal() else None
        name = Naming(row.get("artist") or row.get("title", ""), row.get("album", ""), year)
        people[row["user"]][name] = float(row["rating"])
    return list(people.values())


def album_raters(folder: Path) -> list[Library]:
    people: dict[int, Library] = defaultdict(dict)
    for row in read_rows(folder / "rym" / "named.csv"):
        people[int(row["user"])][Naming(row["artist"], row["album"])] = float(row["rating"])
    return [library for user, library in people.items() if user % 2]


def film_raters(folder: Path) -> list[Library]:
    archive = read_movielens(folder / "ml-latest-small" / "ml-latest-small.zip")
    names, panel = [Naming(film.title, year=film.year) for film in archive.films], archive.ratings
    people: dict[int, Library] = defaultdict(dict)
    for person, film, score in zip(
        panel.user_index, panel.item_index, panel.scores.tolist(), strict=True
    ):
        people[int(panel.users[person])][names[film]] = score
    return [library for user, library in people.items() if user % 2]


def rescaled(library: Library, source: Scale, target: Scale) -> Library:
    stretch = target.span / source.span
    return {n: round(target.low + (s - source.low) * stretch, 1) for n, s in library.items()}


@dataclass(frozen=True)
class Installation:
    ringo: Ringo
    domain: Domain

    async def member(self, account: int) -> Viewer:
        return Viewer((await self.ringo.members.arrive(account, SERVER)).id, SERVER, _present)

    async def find(self, viewer: Viewer, names: Iterable[Naming]) -> list[Item | None]:
        placement = await self.ringo.gate.place(viewer, {self.domain: list(names)})
        return [one if isinstance(one, Item) and one.id else None for one in placement.placed]

    async def bring(
        self, viewer: Viewer, scores: Mapping[Naming, float], unheard: Iterable[Naming] = ()
    ) -> None:
        """Import scores. What is `unheard` gets an entry, so that it can be predicted."""
        file = io.StringIO()
        csv.writer(file).writerows(
            [
                ("domain", "name", "album", "year", "score", "mark"),
                *((self.domain.name, *name[:3], score, "") for name, score in scores.items()),
                *((self.domain.name, *name[:3], "", "must") for name in unheard),
            ]
        )
        imports = self.ringo.imports
        await imports.apply(
            viewer, await imports.read(file.getvalue().encode(), "ringo.csv", Terms(self.domain))
        )

    async def picks_after(
        self, viewer: Viewer, favourites: Sequence[Item | None]
    ) -> list[Suggestion]:
        """A favourite that Ringo does not know is wasted."""
        known = list(filter(None, favourites))
        await self.ringo.interview.add_favourites(viewer, known)
        found = await self.ringo.advice.suggest(viewer, Wish(self.domain))
        await self.ringo.interview.drop_favourites(viewer, known)
        return found.picks

    async def predictions(self, viewer: Viewer, names: Iterable[Naming]) -> list[float]:
        ids = [item.id if item else 0 for item in await self.find(viewer, names)]
        forecasts = await self.ringo.advice.forecast(viewer, self.domain.name, ids)
        return [forecast.score or 0 for forecast in forecasts]


@asynccontextmanager
async def fresh(domain: str) -> AsyncIterator[Installation]:
    stocked = Path(_template().name)
    if not await asyncio.to_thread(os.listdir, stocked):
        await (await Ringo.open(stocked)).close()
    with TemporaryDirectory() as folder:
        async with await Ringo.open(shutil.copytree(stocked, Path(folder) / "data")) as ringo:
            yield Installation(ringo, ringo.domains[domain])


@cache
def _template() -> TemporaryDirectory[str]:
    return TemporaryDirectory()


async def _present(server: int, account: int) -> str:
    return f"member{account}"
