"""The installations that are measured. All their members use Ringo in one server."""

import csv
import itertools
import random
import shutil
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench.datasets import synthetic
from engine.catalogue.item import Item
from engine.files.panel import read_panel
from engine.scale import Scale
from engine.service.ringo import Ringo
from engine.store import additions, imports, items, members
from engine.store.connection import DATABASE_FILE, Connection, as_json
from engine.store.history import Kind, Said, Source
from tests.bot.loopback.payloads import SERVER

SYLLABLES = [a + b for a in "bdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "ar", "en", "ol")]
REVIEW = "The first half drifts, and then it all comes together and will not let go. " * 3
FIRST_ACCOUNT = 1_000_000


@dataclass(frozen=True)
class Installation:
    """Synthetic ratings of invented names."""

    title: str
    ratings: int
    members: int
    artists: int
    albums_each: int = 2
    # Every name was added by each member who rated it, and none is confirmed.
    imported: bool = False

    @property
    def accounts(self) -> range:
        return range(FIRST_ACCOUNT + 1, FIRST_ACCOUNT + 1 + self.members)

    @cached_property
    def names(self) -> list[str]:
        chance, names = random.Random(0), dict[str, None]()
        while len(names) < self.artists:
            words = ("".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))) for _ in range(2))
            names[" ".join(words).title()] = None
        return list(names)

    async def database(self, scratch: Path) -> Path:
        """Built once in the scratch folder, and found there afterwards."""
        folder = scratch / f"{self.ratings}-{self.members}-{self.artists}-{self.imported:d}"
        if not folder.exists():
            building = folder.with_suffix(".building")
            shutil.rmtree(building, ignore_errors=True)
            async with await Ringo.open(building) as ringo:
                await self._build(ringo)
            building.rename(folder)
        # Opening it stocks an atlas that has changed, which must not count as part of a start.
        await (await Ringo.open(folder)).close()
        return folder / DATABASE_FILE

    async def _build(self, ringo: Ringo) -> None:
        genres = ringo.state.memory.catalogue.genres("music")
        await ringo.state.db.write_unwatched(self._fill, genres)

    def _fill(self, db: Connection, genres: list[str]) -> None:
        confirmed = not self.imported
        artists = [
            Item("music", name, genres=(genre,), confirmed=confirmed)
            for name, genre in zip(self.names, itertools.cycle(genres))
        ]
        albums = [
            Item("music", f"Volume {number + 1}", artist, confirmed=confirmed)
            for artist in artists
            for number in range(self.albums_each)
        ]
        db.run("PRAGMA cache_size = -500000")
        items.insert(db, [*artists, *albums])
        self._enrol(db)
        train = synthetic(self.ratings, self.members, len(artists) + len(albums)).train
        order = train.members.argsort(kind="stable")
        columns = (train.members, train.items + artists[0].id - 1, (train.scores * 10).astype(int))
        rows = zip(*(column[order].tolist() for column in columns), strict=True)
        for member, own in itertools.groupby(rows, key=lambda row: row[0]):
            self._rate(db, member, [Said(item, tenths) for _, item, tenths in own])

    def _enrol(self, db: Connection) -> None:
        for account in self.accounts:
            members.arrive(db, account, SERVER, 0)
            members.note_told(db, number := db.last_id("members"))
            members.set_open(db, number, [SERVER], number % 4 == 0)

    def _rate(self, db: Connection, member: int, scores: list[Said]) -> None:
        source = Source(member, 0, SERVER)
        if self.imported:
            source = source._replace(upload=imports.begin(db, member, "RateYourMusic", 0))
            imports.set_finished(db, member, source.upload, True)
            rated = as_json(said.item for said in scores)
            artists = db.column(
                "SELECT artist FROM items WHERE artist AND id IN (SELECT value FROM json_each(?))",
                rated,
            )
            additions.add(db, member, dict.fromkeys([*artists, *(s.item for s in scores)]), True)
        reviews = [
            Said(item, REVIEW, signed=item % 2 == 1, shared=True)
            for item, *_ in scores
            if (member + item) % 50 == 0
        ]
        marks = [Said(item - 1, "must") for item, *_ in scores if (member + item) % 20 == 1]
        imports.save(db, source, {Kind.SCORE: scores, Kind.REVIEW: reviews, Kind.MARK: marks}, [])


@dataclass(frozen=True, kw_only=True)
class Loaded(Installation):
    """Real people's ratings, from 1 to 10, loaded as outsiders'. The members have rated nothing."""

    file: Path

    @cached_property
    def names(self) -> list[str]:
        """The file's most rated artists."""
        with self.file.open(encoding="utf-8") as rows:
            counts = Counter(row["artist"] for row in csv.DictReader(rows))
        return [name for name, _ in counts.most_common(self.artists)]

    async def _build(self, ringo: Ringo) -> None:
        scale = Scale(1, 10)
        panel = read_panel(self.file, scale)
        await ringo.panels.load(panel, scale, ringo.domains["music"], self.file.name)
        await ringo.state.db.write_unwatched(self._enrol)


def loaded(file: Path) -> Loaded:
    ratings = len(file.read_bytes().splitlines()) - 1
    return Loaded(f"{ratings:,} real ratings", ratings, 150, 1_000, file=file)


SMALL = Installation("small server", 2_000, 40, 300)
MILLION = Installation("a million ratings", 1_000_000, 10_000, 5_000)
IMPORTED = Installation("a million imported ratings", 1_000_000, 2_000, 15_000, imported=True)
MANY_NAMES = Installation("200,000 names", 2_000, 40, 200_000, albums_each=0)
