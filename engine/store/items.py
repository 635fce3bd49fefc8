"""The catalogue's rows."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engine.catalogue.item import Item, StoredItem, Wording
from engine.domains import Domain
from engine.errors import RingoError
from engine.store import sanctions
from engine.store.connection import Connection, as_json

Columns = Mapping[str, Any]

_COLUMNS = """id, domain, artist, name, note, year, genres, aliases, fame, confirmed, mbid,
              merged_into, removed"""
_CHOSEN = "(SELECT value FROM json_each(?1))"
_INSERTED = "id, domain, artist, name, note, year, genres, aliases, fame, confirmed, mbid"
# The tables in which a member puts an entry to use without giving an opinion, and their column.
MEMBERS_USES = {
    "seeds": "member",
    "notes": "member",
    "nominations": "member",
    "club_weeks": "member",
    "recommendations": "sender",
}
# Every table in which a row shows that somebody has a use for an entry. Plays are read afresh
# daily, and must not keep a name that its owner has withdrawn.
_USES = ("additions", "history", "ratings", "listens", "atlas_entries", "measured")
_UNUSED = " AND ".join(
    f"NOT EXISTS (SELECT 1 FROM {table} WHERE item = items.id AND {who})"
    for table, who in (dict.fromkeys(_USES, "true") | MEMBERS_USES).items()
)
_READ_AT_ONCE = 5_000


def read_all(db: Connection) -> list[StoredItem]:
    # In slices, since nothing else in the process runs while one is being decoded.
    return [
        row
        for start in range(0, db.last_id("items") + 1, _READ_AT_ONCE)
        for row in _read(db, "BETWEEN ?1 AND ?2", start, start + _READ_AT_ONCE - 1)
    ]


def read(db: Connection, ids: Iterable[int]) -> list[StoredItem]:
    return _read(db, f"IN {_CHOSEN}", as_json(ids))


def out_of_use(db: Connection, ids: Iterable[int], member: int) -> dict[int, Item]:
    """Entries that have been removed or merged away, in the member's own words if they have any."""
    rows = read(db, ids)
    artists = {row.id: row for row in read(db, {row.artist for row in rows if row.artist})}

    def worded(row: StoredItem) -> Item:
        item = row.as_item(row.domain, worded(artists[row.artist]) if row.artist else None)
        return item.worded((row.wordings or {}).get(member, item.wording), item.artist)

    return {row.id: worded(row) for row in rows}


def related(db: Connection, ids: Iterable[int]) -> list[int]:
    """These entries with all that depend on them: albums, duplicates, and whatever those join."""
    return db.numbers(
        "id",
        f"""(WITH RECURSIVE related(id) AS (
                 SELECT id FROM items WHERE id IN {_CHOSEN}
                 UNION SELECT items.id FROM related JOIN items ON artist = related.id
                 UNION SELECT album FROM related JOIN credits ON artist = related.id
                 UNION SELECT items.id FROM related JOIN items ON merged_into = related.id
                 UNION SELECT merged_into FROM related JOIN items USING (id) WHERE merged_into)
             SELECT id FROM related)""",
        as_json(ids),
    )


def keep_scale(db: Connection, domain: Domain) -> None:
    """Hold a domain to the scale that it was first used with."""
    fact = f"scale of {domain.name}"
    if (top := db.fact(fact)) is None:
        db.set_fact(fact, domain.scale.high)
    elif top != domain.scale.high:
        raise RingoError(
            f"The {domain.name} domain was created with scores from 1 to {top:g}; "
            "keep that many descriptions, or give the new scale a new domain."
        )


def has_scale(db: Connection, domain: Domain) -> bool:
    return bool(db.fact(f"scale of {domain.name}") == domain.scale.high)


def insert(db: Connection, drafts: Sequence[Item], panel: str | None = None) -> None:
    """Save new entries, artists before their albums, and give each its id."""
    if not drafts:
        return
    for number, item in enumerate(drafts, start=db.last_id("items") + 1):
        item.id = number
    rows = (
        (
            *(item.id, item.domain, item.artist and item.artist.id, item.name, item.note),
            *(item.year, "\n".join(item.genres), "\n".join(item.aliases), item.fame),
            *(item.confirmed, item.mbid),
        )
        for item in drafts
    )
    values = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(_INSERTED.count(",") + 1))
    db.run(
        f"INSERT INTO items ({_INSERTED}, panel) SELECT {values}, ? FROM json_each(?)",
        panel,
        as_json(rows),
    )
    credit(db, {item.id: item.partners for item in drafts if item.partners})
    sanctions.recognise_entries(db, drafts)


def credit(db: Connection, partners: Mapping[int, Sequence[Item]]) -> None:
    """Credit albums, by id, to these artists as well as those that they have."""
    db.run(
        """INSERT OR IGNORE INTO credits (album, artist, position)
           SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), key
           FROM json_each(?)""",
        as_json((album, artist.id) for album, artists in partners.items() for artist in artists),
    )


def update(db: Connection, item: int, columns: Columns) -> dict[str, Any]:
    """Returns what those columns held before."""
    [before] = db.rows(f"SELECT {', '.join(columns)} FROM items WHERE id = ?", item)
    assignments = ", ".join(f"{column} = ?" for column in columns)
    db.run(f"UPDATE items SET {assignments} WHERE id = ?", *columns.values(), item)
    return dict(zip(columns, before, strict=True))


def columns_of(wording: Wording) -> Columns:
    return wording._asdict() | {"aliases": "\n".join(wording.aliases)}


def confirm(db: Connection, ids: Iterable[int]) -> None:
    db.run(f"UPDATE items SET confirmed = 1 WHERE id IN {_CHOSEN} AND NOT confirmed", as_json(ids))


def used_by(db: Connection, member: int) -> list[int]:
    """Apart from those that they added or gave an opinion of."""
    each = (f"SELECT item FROM {table} WHERE {who} = ?1" for table, who in MEMBERS_USES.items())
    return db.column(" UNION ".join(each), member)


def delete_unused(db: Connection, ids: Sequence[int]) -> None:
    # Albums and merged duplicates go first, which may free the entries that they lean on.
    while unused := db.numbers(
        "id",
        f"""items WHERE id IN {_CHOSEN} AND {_UNUSED}
            AND NOT EXISTS (SELECT 1 FROM items AS other WHERE other.artist = items.id)
            AND NOT EXISTS (SELECT 1 FROM credits WHERE artist = items.id)
            AND NOT EXISTS (SELECT 1 FROM items AS other WHERE other.merged_into = items.id)
            AND NOT EXISTS (SELECT 1 FROM history WHERE item = items.merged_into)""",
        as_json(ids),
    ):
        sanctions.outlive_entries(db, unused)
        db.run(f"DELETE FROM items WHERE id IN {_CHOSEN}", as_json(unused))


def _read(db: Connection, condition: str, *values: Any) -> list[StoredItem]:
    wordings: dict[int, dict[int, Wording]] = {}
    for item, owner, wording in db.bulk(
        "item, owner, wording", f"owners WHERE wording NOT NULL AND item {condition}", *values
    ):
        wordings.setdefault(item, {})[owner] = Wording.read(json.loads(wording))
    partners: dict[int, list[int]] = {}
    for album, _, artist in sorted(
        map(tuple, db.bulk("album, position, artist", f"credits WHERE album {condition}", *values))
    ):
        partners.setdefault(album, []).append(artist)
    rows = db.bulk(f"{_COLUMNS}, NULL, NULL", f"items WHERE id {condition}", *values)
    return [
        row._replace(wordings=wordings.get(row.id), partners=partners.get(row.id))
        if row.id in wordings or row.id in partners
        else row
        for row in map(StoredItem._make, rows)
    ]
