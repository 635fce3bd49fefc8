"""Synthetic installations, in which every rater is a member of one server."""

import itertools
import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench.datasets import synthetic
from engine.catalogue.item import Item
from engine.service.ringo import Ringo
from engine.store.database import DATABASE_FILE, Transaction
from engine.store.items import insert_items
from tests.bot.loopback.payloads import SERVER

SYLLABLES = [a + b for a in "bdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "ar", "en", "ol")]
REVIEW = "The first half drifts, and then it all comes together and will not let go. " * 3
FIRST_ACCOUNT = 1_000_000


@dataclass(frozen=True)
class Installation:
    title: str
    ratings: int
    members: int
    artists: int
    albums_each: int = 2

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
        folder = scratch / f"{self.ratings}-{self.members}-{self.artists}"
        if not folder.exists():
            building = folder.with_suffix(".building")
            async with await Ringo.open(building) as ringo, ringo.core.db.transaction() as tx:
                await self._fill(tx, ringo.state.memory.catalogue.genres("music"))
            building.rename(folder)
        return folder / DATABASE_FILE

    async def _fill(self, tx: Transaction, genres: list[str]) -> None:
        artists = [
            Item("music", name, genres=(genre,), confirmed=True)
            for name, genre in zip(self.names, itertools.cycle(genres))
        ]
        albums = [
            Item("music", f"Volume {number + 1}", artist, confirmed=True)
            for artist in artists
            for number in range(self.albums_each)
        ]
        await insert_items(tx, [*artists, *albums])
        await tx.run_many(
            "INSERT INTO members (id, account, visible, greeted) VALUES (?, ?, ?, 1)",
            [(n, account, n % 4 == 0) for n, account in enumerate(self.accounts, start=1)],
        )
        await tx.run("INSERT INTO memberships SELECT id, ? FROM members", SERVER)
        train = synthetic(self.ratings, self.members, len(artists) + len(albums)).train
        order = (train.members * 10**7 + train.items).argsort()
        columns = (train.members, train.items + artists[0].id - 1, (train.scores * 10).astype(int))
        await tx.run("PRAGMA cache_size = -500000")
        await tx.run_many(
            "INSERT INTO ratings (member, item, tenths) VALUES (?, ?, ?)",
            zip(*(column[order].tolist() for column in columns), strict=True),
        )
        await tx.run(
            """INSERT INTO reviews (member, item, signed, written_at, text)
               SELECT member, item, item % 2, 0, ? FROM ratings WHERE (member + item) % 50 = 0""",
            REVIEW,
        )
        await tx.run(
            """INSERT INTO marks SELECT member, item - 1, 'must', 1 FROM ratings
               WHERE (member + item) % 20 = 1"""
        )


SMALL = Installation("small server", 2_000, 40, 300)
MILLION = Installation("a million ratings", 1_000_000, 10_000, 5_000)
TEN_MILLION = Installation("ten million ratings", 10_000_000, 100_000, 10_000)
MANY_NAMES = Installation("200,000 names", 2_000, 40, 200_000, albums_each=0)
