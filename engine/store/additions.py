"""Who has added each unconfirmed entry, and in what words.

An entry's owners are the members who added it, and any server that it was left to. A server
stands as minus its number. An owner with no wording of their own uses the entry's.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from engine.catalogue.item import Wording
from engine.store import items
from engine.store.connection import Connection, as_json
from engine.taste import Ints

Owned = dict[int, list[int]]

_CHOSEN = "(SELECT value FROM json_each(?2))"
# Of a row of `additions`, the entries that lean on it: itself, its survivor and its albums.
_LEANING = """(SELECT additions.item UNION ALL SELECT id FROM items WHERE artist = additions.item
               UNION ALL SELECT album FROM credits WHERE artist = additions.item
               UNION ALL SELECT merged_into FROM items WHERE id = additions.item)"""
# Another member of the server in `shared` uses the entry in `leaning`.
_HAS_HEIR = " OR ".join(
    f"""EXISTS (SELECT 1 FROM {table} AS used CROSS JOIN memberships AS heir
                ON (heir.member, heir.server) = (used.{who}, shared.server)
                WHERE used.item = leaning.item AND used.{who} != ?1)"""
    for table, who in {"history": "member", **items.MEMBERS_USES}.items()
)
_LEAVE_TO_SERVERS = f"""
    INSERT OR IGNORE INTO kept_names
    SELECT item, number, wording FROM additions CROSS JOIN items ON items.id = item
    CROSS JOIN memberships AS shared ON shared.member = ?1 JOIN servers ON servers.id = server
    WHERE additions.member = ?1 AND item IN {_CHOSEN} AND NOT confirmed
    AND NOT EXISTS (SELECT 1 FROM additions AS other CROSS JOIN memberships AS fellow
                    ON (fellow.member, fellow.server) = (other.member, shared.server)
                    WHERE other.item = additions.item AND other.member != ?1)
    AND EXISTS (SELECT 1 FROM {_LEANING} AS leaning WHERE {_HAS_HEIR})
    AND NOT EXISTS (SELECT 1 FROM actions WHERE kind = 'block' AND NOT undone
                    AND (actions.server, actions.member) = (shared.server, ?1))
"""


def read_all(db: Connection) -> dict[int, Ints]:
    """By owner, the ids of their entries."""
    rows = db.bulk(
        "owner, owned",
        """(SELECT member AS owner, group_concat(item) AS owned FROM additions GROUP BY member
            UNION ALL SELECT -server, group_concat(item) FROM kept_names GROUP BY server)""",
    )
    return {owner: np.fromstring(owned, np.int32, sep=",") for owner, owned in rows}


def read(db: Connection, pairs: Iterable[int]) -> tuple[Owned, Owned]:
    """Of pairs of `owner << 32 | item`, those that hold and those that do not, by owner."""
    holding: Owned = defaultdict(list)
    gone: Owned = defaultdict(list)
    for owner, item, holds in db.bulk(
        """value >> 32, value & 0xFFFFFFFF,
           EXISTS (SELECT 1 FROM additions WHERE item = value & 0xFFFFFFFF AND member = value >> 32)
           OR EXISTS (SELECT 1 FROM kept_names
                      WHERE item = value & 0xFFFFFFFF AND server = -(value >> 32))""",
        "json_each(?)",
        as_json(pairs),
    ):
        (holding if holds else gone)[owner].append(item)
    return holding, gone


def add(db: Connection, member: int, added: Mapping[int, Wording | None], imported: bool) -> None:
    db.run(
        """INSERT INTO additions (item, member, wording, imported)
           SELECT key, ?, value, ? FROM json_each(?) WHERE true
           ON CONFLICT DO UPDATE SET imported = imported AND excluded.imported""",
        member,
        imported,
        json.dumps(added, ensure_ascii=False),
    )


def some_of(db: Connection, member: int, count: int) -> list[int]:
    source = "(SELECT item FROM additions WHERE member = ? LIMIT ?)"
    return db.numbers("item", source, member, count)


def unneeded(db: Connection, member: int, entries: Sequence[int]) -> list[int]:
    """Of these entries and their artists, those that the member imported and no longer uses."""
    return db.numbers(
        "item",
        f"""additions WHERE member = ?1 AND imported
            AND item IN (SELECT value FROM json_each(?2)
                         UNION SELECT artist FROM items WHERE id IN {_CHOSEN}
                         UNION SELECT artist FROM credits WHERE album IN {_CHOSEN})
            AND NOT EXISTS (SELECT 1 FROM {_LEANING} AS leaning WHERE leaning.item IN (
                SELECT value FROM json_each(?3) UNION SELECT item FROM plays WHERE member = ?1))
            AND item NOT IN (SELECT duplicate FROM merges)
            AND NOT EXISTS (SELECT 1 FROM history INDEXED BY history_by_item
                            WHERE member = ?1 AND history.item IN {_LEANING})
            AND NOT EXISTS (SELECT 1 FROM items CROSS JOIN additions AS album
                            ON (album.item, album.member) = (id, ?1)
                            WHERE artist = additions.item AND NOT album.imported)""",
        member,
        as_json(entries),
        as_json(items.used_by(db, member)),
    )


def leave_wordings(db: Connection, member: int) -> None:
    """Those who rated what a leaver added must not come to read a stranger's words for it."""
    shared = db.numbers(
        "item",
        """(SELECT DISTINCT item FROM owners WHERE wording NOT NULL) AS reworded
           WHERE EXISTS (SELECT 1 FROM additions WHERE item = reworded.item AND member = ?)""",
        member,
    )
    db.run(_LEAVE_TO_SERVERS, member, as_json(shared))


def withdraw(db: Connection, member: int, entries: Sequence[int]) -> None:
    """The member's name for these goes, unless others in a server of theirs have come to use it."""
    chosen = as_json(entries)
    db.run(_LEAVE_TO_SERVERS, member, chosen)
    db.run(f"DELETE FROM additions WHERE member = ?1 AND item IN {_CHOSEN}", member, chosen)
    # Where the entry's own words were theirs alone, another owner's take their place.
    for item, wording in db.bulk(
        "item, wording",
        """(SELECT id AS item, min(wording) AS wording FROM (
                SELECT item, wording FROM additions WHERE item IN (SELECT value FROM json_each(?1))
                AND wording NOT NULL UNION ALL
                SELECT item, wording FROM kept_names WHERE item IN (SELECT value FROM json_each(?1))
                AND wording NOT NULL) CROSS JOIN items ON id = item
            WHERE NOT confirmed
            AND NOT EXISTS (SELECT 1 FROM additions WHERE item = id AND wording IS NULL)
            AND NOT EXISTS (SELECT 1 FROM kept_names WHERE item = id AND wording IS NULL)
            GROUP BY id)""",
        chosen,
    ):
        items.update(db, item, items.columns_of(Wording.read(json.loads(wording))))
    delete_abandoned(db, entries)


def delete_abandoned(db: Connection, entries: Sequence[int]) -> None:
    """Delete those of these unconfirmed entries, and their artists, that nobody has a use for."""
    unconfirmed = db.numbers(
        "id",
        """items WHERE NOT confirmed AND id IN (
               SELECT value FROM json_each(?1) UNION
               SELECT artist FROM items WHERE id IN (SELECT value FROM json_each(?1)) UNION
               SELECT artist FROM credits WHERE album IN (SELECT value FROM json_each(?1)))""",
        as_json(entries),
    )
    items.delete_unused(db, unconfirmed)
