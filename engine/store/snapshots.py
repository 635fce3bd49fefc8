"""Ratings and hints as the arrays that the maths and the tallies work on."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.store.connection import Connection, as_json
from engine.tallies import Scores
from engine.taste import Hints

Ids = NDArray[np.int64]

# Ten million ratings as Python rows take gigabytes; as one number each, in text, they take seconds.
_PACKED = """(member << 35) | (server << 16) | (tenths << 9) | (coalesce(counted, 0) << 2)
             | (secret << 1) | public"""
_ITEMS_AT_ONCE = 5_000


def read_domain(db: Connection, domain: str) -> Scores:
    """Every rating, even of entries that are out of use."""
    items = np.array(db.numbers("id", "items WHERE domain = ?", domain), np.int64)
    return _unpack(*_by_item(db, "ratings", _PACKED, items))


def read_scores(db: Connection, keys: Iterable[int]) -> Scores:
    """For keys of `item << 32 | member`. Where there is no rating, its tenths are 0."""
    rows = db.bulk(
        f"value >> 32, coalesce({_PACKED}, (value & 0xFFFFFFFF) << 35)",
        "json_each(?) LEFT JOIN ratings ON item = value >> 32 AND member = value & 0xFFFFFFFF",
        as_json(keys),
    )
    items, packed = np.array(rows, np.int64).T
    return _unpack(items, packed)


def rating_keys(db: Connection, items: Iterable[int]) -> list[int]:
    source = "ratings WHERE item IN (SELECT value FROM json_each(?))"
    return db.numbers("item << 32 | member", source, as_json(items))


def read_hints(db: Connection, items: Ids) -> Hints:
    def among(table: str) -> Ids:
        held = np.array(db.numbers("item", f"(SELECT DISTINCT item FROM {table})"), np.int64)
        return held[np.isin(held, items)]

    heard, listeners = _by_item(db, "listens", "member", among("listens"))
    links = np.column_stack(_by_item(db, "similar", "other", among("similar")))
    links = links[np.isin(links[:, 1], items)]
    return Hints(listeners, heard, np.concatenate([links, links[:, ::-1]]))


def _by_item(db: Connection, table: str, number: str, items: Ids) -> tuple[Ids, Ids]:
    """A positive number from each row about these items, in two parallel arrays."""
    items = np.sort(items)
    # Each item's numbers follow minus its id, which is then written once and not for every row.
    sql = f"""SELECT group_concat((SELECT -item || ',' || group_concat({number})
                                   FROM {table} WHERE item = value)) FROM json_each(?)"""
    numbers, owners = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for start in range(0, len(items), _ITEMS_AT_ONCE):
        text = db.value(sql, as_json(items[start : start + _ITEMS_AT_ONCE].tolist()))
        read = np.fromstring(text or "", np.int64, sep=",")
        heads = np.flatnonzero(read < 0)
        owners.append(-read[heads].repeat(np.diff(heads, append=len(read)) - 1))
        numbers.append(read[read >= 0])
    return np.concatenate(owners), np.concatenate(numbers)


def _unpack(items: Ids, packed: Ids) -> Scores:
    return Scores(
        items.astype(np.int32),
        members=(packed >> 35).astype(np.int32),
        servers=(packed >> 16 & 0x7FFFF).astype(np.int32),
        tenths=(packed >> 9 & 127).astype(np.int8),
        counted=(packed >> 2 & 127).astype(np.int8),
        secret=(packed & 2).astype(np.bool_),
        public=(packed & 1).astype(np.bool_),
    )
