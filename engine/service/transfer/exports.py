"""Taking a member's data out: as a sheet that imports back, and whole as JSON."""

import asyncio
import io
import json
from collections.abc import Collection, Iterable
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from engine.catalogue.credits import named_in
from engine.catalogue.item import Item
from engine.collector import collector_paused
from engine.domains import Domain
from engine.errors import RingoError
from engine.files.entries import Entry
from engine.files.exports import write_csv
from engine.service.access.rate_limits import Limit
from engine.service.access.viewer import Viewer
from engine.service.part import Part
from engine.store import items, opinions, personal
from engine.store.opinions import Exported
from engine.store.personal import Record

_CHECKED_AT_ONCE = 2_000


class Download(NamedTuple):
    name: str
    data: bytes


class Exports(Part):
    async def everything(self, viewer: Viewer, largest: int) -> list[Download]:
        """The sheet and the JSON, each zipped if it has more than `largest` bytes."""
        self.rate_limits.spend(viewer.member, Limit.EXPORTS)
        return [
            await _fit(Download("ringo.csv", await self.sheet(viewer)), largest),
            await _fit(Download("ringo.json", await self.record(viewer)), largest),
        ]

    async def full(self, viewer: Viewer, domain: Domain, largest: int) -> Download:
        """The catalogue as the viewer may see it, with what they have said, ready to fill in."""
        self.rate_limits.spend(viewer.member, Limit.EXPORTS)
        said = await self.db.read_long(opinions.everything, viewer.member)
        ids = [item.id for item in self.catalogue.items(domain.name)]
        listed = self.visibility.own_items(viewer, said.keys() & ids)
        for start in range(0, len(ids), _CHECKED_AT_ONCE):
            unsaid = (
                number for number in ids[start : start + _CHECKED_AT_ONCE] if number not in said
            )
            listed += (await self.visibility.shown(viewer, unsaid)).values()
            await asyncio.sleep(0)
        sheet = await asyncio.to_thread(_sheet, listed, said)
        return await _fit(Download(f"ringo-{domain.name}.csv", sheet), largest)

    async def sheet(self, viewer: Viewer) -> bytes:
        """The member's ratings, reviews and marks in every domain, as CSV."""
        said = await self.db.read_long(opinions.everything, viewer.member)
        return await asyncio.to_thread(_sheet, (await self._named(viewer, said)).values(), said)

    async def record(self, viewer: Viewer) -> bytes:
        """Every row that the database holds about the member, as JSON."""
        tables = await self.db.read_long(personal.read, viewer.member)
        named = await self._named(viewer, await asyncio.to_thread(_item_ids, tables.values()))
        return await asyncio.to_thread(_json, tables, named)

    async def _named(self, viewer: Viewer, ids: Collection[int]) -> dict[int, Item]:
        """These entries in the member's words, even those that the operator has removed."""
        in_use = await asyncio.to_thread(self.visibility.own_items, viewer, ids)
        named = {item.id: item for item in in_use if item.id in ids}
        return named | await self.db.read_long(
            items.out_of_use, set(ids) - named.keys(), viewer.member
        )


@collector_paused()
def _sheet(entries: Iterable[Item], said: dict[int, Exported]) -> bytes:
    """Artists in alphabetical order, each followed by their albums as they came out."""

    def order(item: Item) -> tuple[str, str, int, str, int, bool, int, str, str]:
        named = item.artist or item
        return (
            *(named.domain, named.name.casefold(), named.year or 0, named.note, named.id),
            *(bool(item.artist), item.year or 0, item.name, item.note),
        )

    return write_csv(_entry(item, said.get(item.id)) for item in sorted(entries, key=order))


def _entry(item: Item, said: Exported | None) -> Entry:
    named = item.artist or item
    album, album_note = (item.name, item.note) if item.artist else ("", "")
    entry = Entry(0, named.name, album, item.year, named.note, album_note, domain=item.domain)
    # Only where it will be read back as the same artists.
    if item.partners and all(not by.note and len(named_in(by.name)) == 1 for by in item.credits):
        entry.name = " / ".join(by.name for by in item.credits)
    if said:
        entry.score, entry.rated_at = said.tenths and said.tenths / 10, said.rated_at
        entry.review, entry.mark = said.review or "", said.mark or ""
        entry.signed, entry.shared = bool(said.signed), bool(said.shared)
    return entry


def _item_ids(tables: Iterable[list[Record]]) -> set[int]:
    return {row["item"] for rows in tables for row in rows if row.get("item")}


def _json(tables: dict[str, list[Record]], named: dict[int, Item]) -> bytes:
    for rows in tables.values():
        for row in rows:
            if item := named.get(row.get("item") or 0):
                row.update(domain=item.domain, name=(item.artist or item).name)
                row.update(album=item.name if item.artist else None, year=item.year)
            if "tenths" in row:
                row["score"] = row.pop("tenths") / 10
    # A row to a line. Asked to indent, the encoder takes several times as long.
    written = json.JSONEncoder(ensure_ascii=False).encode
    parts = (
        f" {written(name)}: [" + ",".join(f"\n  {written(row)}" for row in rows) + "]"
        for name, rows in tables.items()
    )
    return ("{\n" + ",\n".join(parts) + "\n}\n").encode()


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
