"""Taking a member's data out: as a sheet that imports back, and whole as JSON."""

import asyncio
import io
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from engine.catalogue.item import Item
from engine.collector import collector_paused
from engine.domains import Domain
from engine.errors import RingoError
from engine.files.entries import Entry
from engine.files.exports import write_csv
from engine.service.allowance import Allowance
from engine.service.audience import Audience
from engine.service.core import Core, Part
from engine.service.viewer import Viewer
from engine.store.database import Row
from engine.store.personal import Record, read_items, read_personal

_CHECKED_AT_ONCE = 2_000
_OPINIONS = """
    WITH said AS (SELECT item FROM ratings WHERE member = ?1
                  UNION SELECT item FROM reviews WHERE member = ?1
                  UNION SELECT item FROM open_marks WHERE member = ?1)
    SELECT said.item, tenths, text, mark, signed, shared FROM said
    LEFT JOIN ratings ON ratings.member = ?1 AND ratings.item = said.item
    LEFT JOIN reviews ON reviews.member = ?1 AND reviews.item = said.item
    LEFT JOIN (SELECT item, mark FROM open_marks WHERE member = ?1) AS marked USING (item)
"""


class Download(NamedTuple):
    name: str
    data: bytes


class Exports(Part):
    def __init__(self, core: Core, audience: Audience) -> None:
        super().__init__(core)
        self._audience = audience

    async def everything(self, viewer: Viewer, largest: int) -> list[Download]:
        """The sheet and the JSON, each zipped if it has more than `largest` bytes."""
        self.core.allowances.spend(viewer.member, Allowance.EXPORTS)
        return [
            await _fit(Download("ringo.csv", await self.sheet(viewer.member)), largest),
            await _fit(Download("ringo.json", await self.record(viewer.member)), largest),
        ]

    async def full(self, viewer: Viewer, domain: Domain, largest: int) -> Download:
        """The catalogue as the viewer may see it, with what they have said, ready to fill in."""
        self.core.allowances.spend(viewer.member, Allowance.EXPORTS)
        opinions, items = await self._opinions(viewer.member), self.catalogue.items(domain.name)
        known, shown = self._audience.catalogue_of(viewer).tolist(), []
        for at, item in enumerate(items):
            vouched = item.confirmed and (item.artist or item).confirmed
            if item.id in opinions or (
                known[item.id] and (vouched or await self._audience.reaches(viewer, item))
            ):
                shown.append(item)
            if not at % _CHECKED_AT_ONCE:
                await asyncio.sleep(0)
        sheet = await asyncio.to_thread(_sheet, shown, opinions)
        return await _fit(Download(f"ringo-{domain.name}.csv", sheet), largest)

    async def sheet(self, member: int) -> bytes:
        """The member's ratings, reviews and marks in every domain, as CSV."""
        opinions = await self._opinions(member)
        return await asyncio.to_thread(lambda: _sheet(self.catalogue.each(opinions), opinions))

    async def record(self, member: int) -> bytes:
        """Every row that the database holds about the member, as JSON."""
        async with self.db.snapshot() as db:
            tables = await read_personal(db, member)
            named = await asyncio.to_thread(_item_ids, tables.values())
            items = await read_items(db, named)
        return await asyncio.to_thread(_json, tables, items)

    async def _opinions(self, member: int) -> dict[int, Row]:
        async with self.db.snapshot() as db:
            return {row[0]: row for row in await db.rows(_OPINIONS, member)}


@collector_paused()
def _sheet(items: Sequence[Item], opinions: dict[int, Row]) -> bytes:
    """Artists in alphabetical order, each followed by their albums as they came out."""
    works: dict[Item, list[Item]] = {}
    for item in dict.fromkeys(items):
        works.setdefault(item.artist or item, []).append(item)
    return write_csv(
        _entry(item, opinions.get(item.id))
        for named in sorted(works, key=lambda i: (i.domain, i.name.casefold(), i.year or 0, i.note))
        for item in sorted(
            works[named], key=lambda i: (i is not named, i.year or 0, i.name, i.note)
        )
    )


def _entry(item: Item, opinion: Row | None) -> Entry:
    _, tenths, text, mark, signed, shared = opinion or (None,) * 6
    named = item.artist or item
    return Entry(
        0,
        named.name,
        item.name if item.artist else "",
        item.year,
        named.note,
        item.note if item.artist else "",
        score=tenths and tenths / 10,
        review=text or "",
        mark=mark or "",
        domain=item.domain,
        signed=bool(signed),
        shared=bool(shared),
    )


def _item_ids(tables: Iterable[list[Record]]) -> set[int]:
    return {row["item"] for rows in tables for row in rows if row.get("item")}


def _json(tables: dict[str, list[Record]], items: dict[int, Record]) -> bytes:
    for rows in tables.values():
        for row in rows:
            row.update(items.get(row.get("item") or 0, {}))
            if "tenths" in row:
                row["score"] = row.pop("tenths") / 10
    return json.dumps(tables, ensure_ascii=False, indent=1).encode()


async def _fit(download: Download, largest: int) -> Download:
    if len(download.data) > largest:
        download = await asyncio.to_thread(_zipped, download)
    if len(download.data) > largest:
        raise RingoError(
            "That file is too large to send, even zipped; whoever runs Ringo can get you "
            "your own data with ringo export."
        )
    return download


def _zipped(download: Download) -> Download:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        archive.writestr(*download)
    return Download(f"{download.name}.zip", data.getvalue())
