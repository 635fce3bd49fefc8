"""The service on a data folder, with short ways to say what members do."""

import csv
import io
from contextlib import asynccontextmanager, closing
from dataclasses import replace

from engine import Ringo, Viewer
from engine.service.transfer.batches import Terms
from engine.store.connection import connect

SERVER = 900
HEADER = "domain,name,album,score,year,note,album_note,review,mark,signed,shared\n"


async def present(server, account):
    return f"Member {account}"


class Installation:
    def __init__(self, ringo):
        self.ringo = ringo
        self.database = ringo.state.db.path
        self.music = ringo.domains["music"]

    def rows(self, sql, *values):
        with closing(connect(self.database)) as db:
            return db.rows(sql, *values)

    def column(self, sql, *values):
        return [row[0] for row in self.rows(sql, *values)]

    async def viewer(self, account, server=SERVER):
        return Viewer((await self.ringo.members.arrive(account, server)).id, server, present)

    async def operator(self, account=7):
        return replace(await self.viewer(account), moderator=True, operator=True)

    async def find(self, account, name):
        return await self.ringo.names.find(await self.viewer(account), self.music, name)

    async def rate(self, account, name, score):
        item = await self.find(account, name)
        await self.ringo.ratings.rate(await self.viewer(account), item, score)
        return item

    async def bring(self, account, rows):
        """Import rows of Ringo's own CSV over whatever is there; returns the plan."""
        terms = Terms(self.music, replace_before=float("inf"))
        batch = await self.ringo.imports.read(f"{HEADER}{rows}".encode(), "ringo.csv", terms)
        return await self.ringo.imports.apply(await self.viewer(account), batch)

    async def scores(self, account):
        """As the model has them, once it has heard of changes made elsewhere."""
        await self.ringo.upkeep()
        scores = await self.ringo.ratings.scores(await self.viewer(account), self.music)
        return {self.ringo.state.memory.catalogue.get(i).name: s for i, s in scores.items()}

    async def exported(self, account):
        sheet = await self.ringo.exports.sheet(await self.viewer(account))
        return list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))


@asynccontextmanager
async def installed(folder, **options):
    async with await Ringo.open(folder, **options) as ringo:
        yield Installation(ringo)
