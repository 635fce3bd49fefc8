"""Brings the atlas into the catalogue, and extends it with what real listeners show."""

import asyncio
from collections.abc import Mapping, Sequence

from engine.atlas.adoption import Adoption
from engine.atlas.distilling import Measurement
from engine.atlas.entries import Entries
from engine.catalogue.item import Item
from engine.catalogue.matching import Naming
from engine.collector import collector_paused
from engine.domains import Domain
from engine.service.catalogue.gate import Gate
from engine.service.part import Core, Part
from engine.store import atlas, items


class Stocking(Part):
    def __init__(self, core: Core, gate: Gate) -> None:
        super().__init__(core)
        self._gate = gate

    async def due(self) -> dict[str, str]:
        """By domain, the edition of each atlas whose files have changed."""
        due = {}
        for name, shipped in self.state.atlases.items():
            edition = await asyncio.to_thread(shipped.edition)
            if edition != await self.db.read(atlas.edition, name):
                due[name] = edition
        return due

    async def stock(self, due: Mapping[str, str]) -> None:
        """At the start: take in the atlases that are due."""
        for domain in self.domains.values():
            if not await self.db.read(items.has_scale, domain):
                await self.db.write(items.keep_scale, domain)
            if domain.name in due:
                await self._stock(domain, due[domain.name])
        if due:
            await self.state.reload()

    async def measure(self, domain: Domain, artists: Sequence[Measurement]) -> int:
        """Replace all that was measured before, wholly or not at all; an empty list removes it.

        Returns how many of the artists now have an entry.
        """
        placement = await self._gate.place(None, {domain: [Naming(one.name) for one in artists]})
        found: dict[int, Item] = {}
        for at, (artist, placed) in enumerate(zip(artists, placement.placed, strict=True)):
            if known := self.catalogue.by_mbid(artist.mbid or ""):
                found[at] = known
            elif isinstance(placed, Item):
                found[at] = placed
        # Of several namesakes, the most listened to is taken for the entry.
        owners = {found[at]: at for at in sorted(found, key=lambda at: artists[at].fame)}
        found = {at: item for item, at in sorted(owners.items(), key=lambda pair: pair[1])}
        for at, item in found.items():
            if not item.id:
                item.confirmed, item.fame, item.mbid = True, artists[at].fame, artists[at].mbid
        measured = [
            atlas.Measured(
                item,
                artists[at].fame,
                [
                    (found[to], min(power, 1))
                    for to, power in artists[at].links
                    if to in found and power > 0
                ],
            )
            for at, item in found.items()
        ]
        new = [item for item in found.values() if not item.id]
        await self._gate.admit_in_bulk(
            new, lambda db: atlas.measure(db, domain.name, measured, new)
        )
        await self.state.reload()
        return len(measured)

    async def measured(self, domain: Domain) -> int:
        """How many entries have been measured."""
        return await self.db.read(atlas.count_measured, domain.name)

    async def _stock(self, domain: Domain, edition: str) -> None:
        stocked = await self.db.read_long(atlas.ids_by_key, domain.name)

        @collector_paused()
        def read() -> Entries:
            entries = self.state.atlases[domain.name].entries()
            Adoption(self.catalogue, domain, stocked).adopt(list(entries.by_key.values()))
            return entries

        entries = await asyncio.to_thread(read)
        listed = [entry.item for entry in entries.by_key.values()]
        adopted = [item for item in listed if item.id]
        await self._gate.admit_in_bulk(
            [item for item in listed if not item.id],
            lambda db: atlas.stock(db, domain.name, edition, entries, adopted),
            # Another program may have just done it.
            needed=lambda db: atlas.edition(db, domain.name) != edition,
        )
