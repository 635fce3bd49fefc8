"""The atlas as it has been stocked: which row is which entry, its scenes and its links."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.atlas.entries import Entries
from engine.catalogue.item import Item
from engine.catalogue.names import fold
from engine.store import items
from engine.store.connection import Connection
from engine.taste import Floats, Ints, prominence

_STRONGEST = 255


class Measured(NamedTuple):
    """What real listeners show of one entry."""

    item: Item
    fame: float
    links: Sequence[tuple[Item, float]]


class Stocked(NamedTuple):
    """One domain's part. Its ids may be of entries that have been merged or removed."""

    scenes: Ints  # rows of (scene, item, place)
    links: Ints  # rows of (item, other)
    strengths: Floats
    acclaim: Ints  # rows of (item, acclaim)
    measured: Ints
    measured_fame: Floats


def edition(db: Connection, domain: str) -> str | None:
    stored: str | None = db.fact(f"atlas of {domain}")
    return stored


def ids_by_key(db: Connection, domain: str) -> dict[str, int]:
    return {
        row[0]: row[1] for row in db.bulk("key, item", "atlas_entries WHERE domain = ?", domain)
    }


def stock(db: Connection, domain: str, new: str, entries: Entries, adopted: Sequence[Item]) -> None:
    """Save an edition whose entries have their ids. Those `adopted` take over older rows."""
    kept = [entry for entry in entries.by_key.values() if entry.item.id]
    _take_over(db, adopted, {fold(entry.item.name) for entry in kept if not entry.credits})
    before = db.column("DELETE FROM atlas_entries WHERE domain = ? RETURNING item", domain)
    db.executemany(
        "INSERT INTO atlas_entries VALUES (?, ?, ?, ?, ?)",
        (
            (e.item.id, domain, e.key, e.acclaim, _packed(_ranked(one.item for one in e.links)))
            for e in kept
        ),
    )
    db.run("DELETE FROM scenes WHERE domain = ?", domain)
    db.executemany(
        "INSERT INTO scenes VALUES (?, ?, ?)",
        (
            (domain, scene.name, ",".join(str(entry.item.id) for entry in members))
            for scene, members in entries.scenes.items()
        ),
    )
    items.delete_unused(db, list(set(before).difference(entry.item.id for entry in kept)))
    db.set_fact(f"atlas of {domain}", new)


def measure(db: Connection, domain: str, measured: Sequence[Measured], new: Sequence[Item]) -> None:
    """Replace what has been measured in a domain. The `new` entries came with it."""
    brought = set(db.numbers("item", "measured WHERE brought"))
    db.run("DELETE FROM measured WHERE (SELECT domain FROM items WHERE id = item) = ?", domain)
    brought.update(item.id for item in new)
    db.executemany(
        "INSERT OR IGNORE INTO measured VALUES (?, ?, ?, ?)",
        ((item.id, fame, _packed(links), item.id in brought) for item, fame, links in measured),
    )
    items.delete_unused(db, list(brought))


def count_measured(db: Connection, domain: str) -> int:
    return int(
        db.value("SELECT count(*) FROM measured JOIN items ON id = item WHERE domain = ?", domain)
    )


def read(db: Connection, domain: str, scene_numbers: Mapping[str, int]) -> Stocked:
    scenes = db.bulk("name, members", "scenes WHERE domain = ? AND members != ''", domain)
    owners, members = _unpacked(
        [(scene_numbers[n], ids) for n, ids in scenes if n in scene_numbers]
    )
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    places = np.arange(len(owners)) - starts.repeat(np.diff(starts, append=len(owners)))
    own = "atlas_entries WHERE domain = ?"
    measured = "measured JOIN items ON id = item WHERE domain = ?"
    linked = [
        row
        for source in (own, measured)
        for row in db.bulk("item, links", f"{source} AND links != ''", domain)
    ]
    sources, links = _unpacked(linked)
    graded = np.array(db.numbers("item << 3 | acclaim", f"{own} AND acclaim", domain), np.int64)
    fame: Floats = np.array(db.bulk("item, measured.fame", measured, domain)).reshape(-1, 2)
    return Stocked(
        np.column_stack([owners, members, places]),
        np.column_stack([sources, links >> 8]),
        (links & _STRONGEST).astype(np.float32) / _STRONGEST,
        np.column_stack([graded >> 3, graded & 7]),
        fame[:, 0].astype(np.int64),
        fame[:, 1],
    )


def _take_over(db: Connection, adopted: Sequence[Item], names: set[str]) -> None:
    """The operator's wording stays. A member's goes, since every server now sees the entry."""
    renamed = set(db.numbers("item", "actions WHERE kind = 'rename' AND NOT undone"))
    rows = {row.id: row for row in items.read(db, (item.id for item in adopted))}
    for item in adopted:
        old = rows[item.id].as_item(item.domain, None)
        wording = old.wording if item.id in renamed else item.wording
        if old.confirmed and item.id not in renamed:
            # An old name still finds it, unless the atlas has given that name to another.
            former = (
                n
                for n in (*old.aliases, old.name)
                if fold(n) != fold(item.name) and fold(n) not in names
            )
            aliases = tuple(dict.fromkeys((*item.aliases, *former)))
            wording = wording._replace(note=item.note or old.note, aliases=aliases)
        columns = {"genres": "\n".join(item.genres), "fame": item.fame, "confirmed": 1}
        if (wording, item.genres, item.fame, True) != (
            old.wording,
            old.genres,
            old.fame,
            old.confirmed,
        ):
            items.update(db, item.id, {**items.columns_of(wording), **columns, "panel": None})
    items.credit(
        db,
        {
            item.id: [by for by in item.credits if by.id != rows[item.id].artist]
            for item in adopted
            if item.partners
        },
    )


def _ranked(linked: Iterable[Item]) -> list[tuple[Item, float]]:
    return [(item, prominence(place)) for place, item in enumerate(linked)]


def _packed(links: Iterable[tuple[Item, float]]) -> str:
    return ",".join(
        str(to.id << 8 | round(strength * _STRONGEST)) for to, strength in links if to.id
    )


def _unpacked(lists: Sequence[Sequence[object]]) -> tuple[Ints, Ints]:
    """From rows of an owner and a list in text, each number and its owner."""
    texts = [str(text) for _, text in lists]
    owners = np.array([owner for owner, _ in lists], np.int64)
    numbers = np.fromstring(",".join(texts), np.int64, sep=",")
    return owners.repeat([text.count(",") + 1 for text in texts]), numbers
