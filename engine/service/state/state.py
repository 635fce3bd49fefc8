"""The one writer of memory. It applies each commit's changes, and nothing else alters it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from engine.atlas.atlas import Atlas
from engine.atlas.styles import Styles
from engine.catalogue.catalogue import Catalogue
from engine.catalogue.item import Item
from engine.collector import collector_paused
from engine.domains import DEFAULT_DOMAIN, Domains
from engine.service.state.memberships import Memberships
from engine.service.state.models import Model, Models
from engine.service.state.snapshots import Snapshot, read_snapshot
from engine.store import additions, changes, snapshots
from engine.store.changes import Changes
from engine.store.connection import Connection
from engine.store.database import Database
from engine.store.sanctions import InForce
from engine.store.servers import Servers
from engine.tallies import Scores
from engine.taste import Ints

_NONE: Ints = np.zeros(0, np.int32)


class Memory:
    """All that is mirrored, apart from the ratings."""

    def __init__(self, domains: Domains) -> None:
        self.catalogue = Catalogue(domains)
        self.memberships = Memberships()
        self.servers = Servers()
        self.sanctions = InForce()
        # By owner, the ids of the entries that they added.
        self.additions: dict[int, Ints] = {}
        # Rises whenever what somebody may see has changed.
        self.version = 0

    def apply(self, changed: Changes) -> tuple[list[Item], list[Item]]:
        """Returns the entries that have gone, and those that are new or changed."""
        moved = [self.memberships.put(*member) for member in changed.members.items()]
        self.servers = changed.servers or self.servers
        self.sanctions = changed.sanctions or self.sanctions
        for owner in changed.added.keys() | changed.withdrawn.keys():
            owned, added = self.additions.pop(owner, _NONE), changed.added.get(owner, [])
            if len(owned):
                owned = owned[~np.isin(owned, [*added, *changed.withdrawn.get(owner, ())])]
            if len(owned) or added:
                self.additions[owner] = np.append(owned, np.array(added, np.int32))
        entries = bool(changed.stale_items or changed.items)
        owners = bool(changed.added or changed.withdrawn)
        self.version += any((entries, owners, any(moved), changed.servers, changed.sanctions))
        return self.catalogue.update(changed.stale_items, changed.items) if entries else ([], [])


class State:
    def __init__(
        self,
        db: Database,
        domains: Domains,
        algorithm: str,
        now: Callable[[], float],
        atlas: Path | None = None,
    ) -> None:
        self.db, self.domains, self.now = db, domains, now
        self.atlases = {name: Atlas(name, atlas) for name in domains}
        self.memory = Memory(domains)
        self.models = Models(self.snapshot, algorithm, now)
        self._version_seen = 0
        self._reloading = asyncio.Lock()
        # While memory is being read afresh: the commits that the reading may miss.
        self._missed: list[Changes] | None = None
        db.on_commit = self._mirror

    async def reload(self) -> None:
        """Read everything again: at the start, and after another program has written."""
        async with self._reloading:
            first = not self.memory.version
            missed = self._missed = []
            try:
                version = await self.db.version()
                memory = await self.db.read_long(self._read)
            finally:
                self._missed = None
            for changed in missed:
                memory.apply(changed)
            memory.version += self.memory.version + 1
            self.memory, self._version_seen = memory, version
        if not first:
            await self.models.refit_all()

    async def changed_elsewhere(self) -> bool:
        return await self.db.version() != self._version_seen

    @collector_paused()
    def _read(self, db: Connection) -> Memory:
        memory = Memory(self.domains)
        rows = changes.everything(db)
        # SQLite works without the interpreter's lock, so this costs nothing on a second core.
        with ThreadPoolExecutor(1) as beside:
            added = beside.submit(additions.read_all, db)
            memory.apply(rows)
        memory.additions = added.result()
        # While members are being served, none of them may be left to do this.
        if self.memory.version:
            memory.catalogue.index_names()
        return memory

    def _mirror(self, changed: Changes) -> None:
        if self._missed is not None:
            self._missed.append(changed)
        gone, learnt = self.memory.apply(changed)
        for domain, items in _by_domain(learnt).items():
            self.models.tell(
                domain, partial(_list_items, self.atlases[domain].styles, items), weight=0
            )
        if (scores := changed.scores) and changed.stale_items:
            # Those of entries that are merged, parted or removed are the only ones that may wait.
            moved = np.isin(scores.items, changed.stale_items)
            self._mirror_scores(scores.at(moved), gone, at_once=False)
            scores = scores.at(~moved)
        if scores:
            self._mirror_scores(scores, gone, at_once=True)
        for domain, items in _by_domain(gone).items():
            self.models.tell(domain, partial(_unlist_items, items), weight=0)
            self.models.outdate(domain)
        for erased in (number for number, member in changed.members.items() if not member):
            for domain in self.domains:
                self.models.tell(domain, partial(_forget, erased))
                self.models.outdate(domain)
        if changed.new_links:
            self.models.tell(DEFAULT_DOMAIN, lambda _: None)

    def _mirror_scores(self, scores: Scores, gone: Sequence[Item], *, at_once: bool) -> None:
        """The ratings of an entry that is out of use count as cleared."""
        catalogue, left = self.memory.catalogue, {item.id: item for item in gone}
        in_use = catalogue.survivors.take(scores.items, mode="clip") == scores.items
        scores = scores._replace(tenths=scores.tenths * in_use, counted=scores.counted * in_use)
        places = defaultdict(list)
        for place, number in enumerate(scores.items.tolist()):
            if item := left.get(number) or catalogue.get(number):
                places[item.domain].append(place)
        for domain, chosen in places.items():
            change = partial(_rate, scores.at(np.array(chosen)), at_once)
            self.models.tell(domain, change, len(chosen))
            if not at_once and self.models.is_fitted(domain):
                self.models.prepare(domain)

    async def snapshot(self, domain: str) -> Snapshot:
        scores = await self.db.read_long(snapshots.read_domain, domain)
        # At a start, the ratings are read while the catalogue is.
        async with self._reloading:
            catalogue = self.memory.catalogue
        return await self.db.read_long(
            read_snapshot, self.domains[domain], scores, catalogue, self.atlases[domain]
        )


def _by_domain(items: Sequence[Item]) -> dict[str, list[Item]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[item.domain].append(item)
    return grouped


def _list_items(styles: Styles, items: Sequence[Item], model: Model) -> None:
    for item in items:
        artist = item.artist.id if item.artist else 0
        model.community.add_item(item.id, artist, styles.numbers(item.styles))


def _unlist_items(items: Sequence[Item], model: Model) -> None:
    for item in items:
        model.community.remove_item(item.id)


def _forget(member: int, model: Model) -> None:
    model.backlog.forget(member)


def _rate(scores: Scores, at_once: bool, model: Model) -> None:
    scores = scores.at(model.tallies.update(scores))
    by_member: dict[int, dict[int, float | None]] = defaultdict(dict)
    columns = (scores.members, scores.items, scores.tenths)
    for member, item, tenths in zip(*(column.tolist() for column in columns), strict=True):
        by_member[member][item] = tenths / 10 or None
    (model.backlog.rate if at_once else model.backlog.rate_soon)(by_member)
