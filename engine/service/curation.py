"""The operator's changes to the catalogue that every server shares."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.catalogue.item import Item
from engine.catalogue.names import fold, tidy, undate
from engine.errors import RingoError
from engine.service.authority import check_operator, record
from engine.service.core import Part
from engine.service.viewer import Viewer
from engine.store.database import Transaction
from engine.store.merges import merge, unmerge

UNDOABLE = ("merge", "rename", "remove", "confirm")

Columns = Mapping[str, str | int | None]


class Curation(Part):
    """Each change returns its number in the log, by which it is undone."""

    async def merge(self, viewer: Viewer, duplicate: Item, survivor: Item) -> int:
        check_operator(viewer)
        if duplicate.id == survivor.id:
            raise RingoError("Those are already the same entry.")
        if (duplicate.domain, not duplicate.artist) != (survivor.domain, not survivor.artist):
            raise RingoError("Only two entries of the same kind can be merged.")
        if duplicate.confirmed and not survivor.confirmed:
            raise RingoError("The survivor is not confirmed; confirm it first, or swap the two.")
        titles = {fold(album.name): album for album in self.catalogue.albums(survivor)}
        twins = [
            # An album that every server sees must not vanish into one that few do.
            (twin, album) if album.confirmed and not twin.confirmed else (album, twin)
            for album in self.catalogue.albums(duplicate)
            if (twin := titles.get(fold(album.name)))
            and (album.year == twin.year or not (album.year and twin.year))
        ]
        async with self.db.transaction() as tx:
            if await tx.row(
                "SELECT 1 FROM merges WHERE duplicate IN (?, ?)", duplicate.id, survivor.id
            ):
                raise RingoError("One of those has just been merged.")
            action = await record(
                tx, viewer, None, "merge", self.now(), item=survivor.id, detail=duplicate.title
            )
            for gone, kept in ((duplicate, survivor), *twins):
                await merge(tx, action, gone.id, kept.id)
        await self.core.rebuild()
        return action

    async def rename(self, viewer: Viewer, item: Item, name: str, note: str | None) -> int:
        """Correct a name, its year in brackets, or its note. The old name still finds it."""
        name, year, bracketed = undate(self.catalogue.proper(item.artist or item.domain, name))
        note = bracketed or item.note if note is None else note.strip() and tidy(note)
        year, aliases = year or item.year, tuple(dict.fromkeys((*item.aliases, item.name)))
        columns = {"name": name, "note": note, "year": year, "aliases": "\n".join(aliases)}
        action = await self._change(viewer, item, "rename", columns)
        self._amend(item, name=name, note=note, year=year, aliases=aliases)
        return action

    async def remove(self, viewer: Viewer, item: Item) -> int:
        """Take an item and its albums out of sight everywhere. Its ratings wait for an undo."""
        action = await self._change(viewer, item, "remove", {"removed": 1})
        await self.core.rebuild()
        return action

    async def confirm(self, viewer: Viewer, item: Item) -> int:
        """Let every server see an item that a member added."""
        check_operator(viewer)
        if self.domains[item.domain].addresses:
            raise RingoError("Links are never confirmed: they stay in the servers they came from.")
        if item.artist and not item.artist.confirmed:
            raise RingoError("Confirm its artist first.")
        if item.confirmed:
            raise RingoError("Every server can already see that entry.")
        action = await self._change(viewer, item, "confirm", {"confirmed": 1})
        self._amend(item, confirmed=True)
        return action

    async def undo(self, viewer: Viewer, action: int) -> None:
        check_operator(viewer)
        async with self.db.transaction() as tx:
            row = await tx.row(
                "UPDATE actions SET undone = 1 WHERE id = ? AND NOT undone "
                "RETURNING kind, item, before",
                action,
            )
            match row:
                case ("merge", _, _):
                    pairs = await tx.rows(
                        """SELECT duplicate, survivor, EXISTS (
                               SELECT 1 FROM merges AS later WHERE later.action > merges.action
                               AND merges.survivor IN (later.duplicate, later.survivor))
                           FROM merges WHERE action = ?""",
                        action,
                    )
                    for duplicate, survivor, built_upon in pairs:
                        if built_upon:
                            raise RingoError(
                                "That entry was merged again; undo the later one first."
                            )
                        await unmerge(tx, duplicate, survivor)
                case (_, item, before):
                    await _update(tx, item, json.loads(before))
        await self.core.rebuild()

    async def _change(self, viewer: Viewer, item: Item, kind: str, columns: Columns) -> int:
        check_operator(viewer)
        async with self.db.transaction() as tx:
            [row] = await tx.rows(f"SELECT {', '.join(columns)} FROM items WHERE id = ?", item.id)
            before = json.dumps(dict(zip(columns, row, strict=True)))
            await _update(tx, item.id, columns)
            return await record(
                tx, viewer, None, kind, self.now(), item=item.id, detail=item.title, before=before
            )

    def _amend(self, item: Item, **changes: Any) -> None:
        if current := self.catalogue.get(item.id):
            self.catalogue.amend(current, replace(current, **changes))


async def _update(tx: Transaction, item: int, columns: Columns) -> None:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    await tx.run(f"UPDATE items SET {assignments} WHERE id = ?", *columns.values(), item)
