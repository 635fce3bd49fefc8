"""Records that have two entries: joined where that is certain, or else put to the operator."""

import asyncio
import logging
from collections.abc import Container, Iterator, Sequence
from itertools import islice
from weakref import WeakSet

from engine.catalogue.candidates import Finder
from engine.catalogue.duplicates import Pair as Pair
from engine.catalogue.duplicates import certain_pairs, likely_pairs
from engine.catalogue.item import Item
from engine.domains import Domain
from engine.service.access.permissions import check_operator
from engine.service.access.viewer import Viewer
from engine.service.catalogue.curation import Curation
from engine.service.part import Core, Part
from engine.store import actions, merges
from engine.store.actions import Actor
from engine.store.connection import Connection

log = logging.getLogger(__name__)

_AT_ONCE = 500


class Duplicates(Part):
    def __init__(self, core: Core, curation: Curation) -> None:
        super().__init__(core)
        self._curation = curation
        # By domain: what the vouched entries were called, and the others that were then in no
        # pair. Each page would otherwise compare them again. One that changes is a new `Item`.
        self._cleared: dict[str, tuple[int, WeakSet[Item]]] = {}

    async def join_after_upgrade(self) -> None:
        """Once, merge what the first release split. Each merge is logged, and can be undone."""
        if not await self.db.read(merges.are_due):
            return
        joined = 0
        # Artists go first, which brings their albums together.
        for albums in (False, True):
            pairs = await asyncio.to_thread(self._certain, albums)
            for start in range(0, len(pairs), _AT_ONCE):
                joined += await self.db.write(self._join, pairs[start : start + _AT_ONCE])
        await self.db.write(merges.set_done)
        if joined:
            log.info("Joined %d entries to their duplicates; /mod log can undo each", joined)

    async def likely(self, viewer: Viewer, count: int) -> list[Pair]:
        """Some pairs that the operator has not ruled on, from the newest entries."""
        check_operator(viewer)
        apart = await self.db.read_long(merges.kept_apart)

        def find() -> Iterator[Pair]:
            listed: set[int] = set()
            for pair in self._likely(apart):
                # One merge would change the other pairs that its entries are in.
                if listed.isdisjoint(ids := _ids(pair)):
                    listed.update(ids)
                    yield pair

        return await asyncio.to_thread(lambda: list(islice(find(), count)))

    async def settle(self, viewer: Viewer, shown: Sequence[Pair], same: Sequence[Pair]) -> int:
        """Merge some of the pairs shown and keep the rest apart. Returns how many were merged."""
        check_operator(viewer)
        merged = 0
        for pair in same:
            now = self.catalogue.each(item.id for item in pair)
            if len(set(now)) == 2:
                await self._curation.merge(viewer, *now)
                merged += 1
        others = [(one.id, other.id) for one, other in shown if (one, other) not in same]
        await self.db.write(merges.keep_apart, others)
        return merged

    def _added(self, domain: Domain) -> list[Item]:
        """What members and panels brought, the newest first."""
        added = () if domain.addresses else self.catalogue.items(domain.name)
        unvouched = (item for item in added if not _is_vouched(item))
        return sorted(unvouched, key=lambda item: -item.id)

    def _certain(self, albums: bool) -> list[Pair]:
        return [
            pair
            for domain in self.domains.values()
            for pair in certain_pairs(
                Finder(self.catalogue, domain),
                (item for item in self._added(domain) if bool(item.artist) == albums),
            )
        ]

    def _likely(self, apart: Container[tuple[int, ...]]) -> Iterator[Pair]:
        for domain in self.domains.values():
            finder = Finder(self.catalogue, domain, lambda _: True)
            cleared = self._cleared_in(domain)
            added = [item for item in self._added(domain) if item not in cleared]
            for start in range(0, len(added), _AT_ONCE):
                some = added[start : start + _AT_ONCE]
                pairs = [pair for pair in likely_pairs(finder, some) if _ids(pair) not in apart]
                cleared.update(set(some).difference(*pairs))
                yield from pairs

    def _cleared_in(self, domain: Domain) -> WeakSet[Item]:
        """A vouched entry is only ever found from its twin, so a new one voids what is known."""
        vouched = filter(_is_vouched, self.catalogue.items(domain.name))
        names = sum(hash((item.id, item.name)) for item in vouched)
        if self._cleared.get(domain.name, (None,))[0] != names:
            self._cleared[domain.name] = names, WeakSet()
        return self._cleared[domain.name][1]

    def _join(self, db: Connection, pairs: Sequence[Pair]) -> int:
        actor, joined = Actor(None, None, self.now()), 0
        for duplicate, survivor in pairs:
            if not merges.is_contested(db, duplicate.id, survivor.id):
                actions.merge(db, actor, duplicate.title, [(duplicate.id, survivor.id)])
                joined += 1
        return joined


def _is_vouched(item: Item) -> bool:
    return bool(item.fame or item.mbid)


def _ids(pair: Pair) -> tuple[int, ...]:
    return tuple(sorted(item.id for item in pair))
