"""The catalogue's way into and out of the database."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.item import Item
from engine.catalogue.starters import starter_items
from engine.collector import collector_paused
from engine.domains import Domains
from engine.errors import RingoError
from engine.store.database import Database, Reader, Row, Transaction, as_json

# Every table in which a row shows that somebody has a use for an item.
_USES = ("additions", "ratings", "marks", "reviews", "seeds", "listens", "notes")


async def stock(db: Database, domains: Domains) -> None:
    """Give each new domain its starter list, and hold it to the scale it was first used with."""
    for domain in domains.values():
        fact = f"scale of {domain.name}"
        top = await db.fact(fact)
        if top is None:
            async with db.transaction() as tx:
                if await tx.fact(fact) is None:
                    await insert_items(tx, starter_items(domain.name))
                    await tx.set_fact(fact, domain.scale.high)
        elif top != domain.scale.high:
            raise RingoError(
                f"The {domain.name} domain was created with scores from 1 to {top:g}; "
                "keep that many descriptions, or give the new scale a new domain."
            )


async def insert_items(tx: Transaction, drafts: Sequence[Item], panel: str | None = None) -> None:
    """Save new items, artists before their albums, and give each its id."""
    last = await tx.value("SELECT seq FROM sqlite_sequence WHERE name = 'items'") or 0
    for number, item in enumerate(drafts, start=last + 1):
        item.id = number
    await tx.run_many(
        """INSERT INTO items
           (id, domain, artist, name, note, year, genres, aliases, fame, confirmed, mbid, panel)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            (
                *(item.id, item.domain, item.artist and item.artist.id, item.name, item.note),
                *(item.year, "\n".join(item.genres), "\n".join(item.aliases), item.fame),
                *(item.confirmed, item.mbid, panel),
            )
            for item in drafts
        ),
    )


async def delete_unused(tx: Transaction, item_ids: Sequence[int]) -> int:
    """Delete those of these items that nobody has a use for; returns how many went."""
    unused = " AND ".join(f"NOT EXISTS (SELECT 1 FROM {t} WHERE item = items.id)" for t in _USES)
    gone = 0
    # Albums and merged duplicates go first, which may free the items that they lean on.
    while deleted := await tx.column(
        f"""DELETE FROM items WHERE id IN (SELECT value FROM json_each(?)) AND {unused}
            AND NOT EXISTS (SELECT 1 FROM items AS other WHERE other.artist = items.id)
            AND NOT EXISTS (SELECT 1 FROM items AS other WHERE other.merged_into = items.id)
            RETURNING id""",
        as_json(item_ids),
    ):
        gone += len(deleted)
    return gone


async def read_catalogue(db: Reader, domains: Domains) -> Catalogue:
    rows = await db.rows(
        """SELECT id, domain, artist, name, note, year, genres, aliases, fame, confirmed, mbid,
                  merged_into
           FROM items WHERE NOT removed"""
    )
    additions = await db.rows(
        "SELECT item, member FROM additions JOIN items ON id = item WHERE NOT confirmed"
    )
    return await asyncio.to_thread(_assemble, domains, rows, additions)


@collector_paused()
def _assemble(domains: Domains, rows: list[Row], additions: list[Row]) -> Catalogue:
    catalogue = Catalogue(domains)
    albums = Counter(row[2] for row in rows)
    merged = {row[0]: row[11] for row in rows if row[11]}
    # Artists before albums, survivors before duplicates, and the best known first for searches.
    rows.sort(key=lambda row: (bool(row[2]), bool(row[11]), -row[8], -albums[row[0]]))
    names = {name: name for name in domains}
    for row in rows:
        number, domain, by, name, note, year, genres, aliases, fame, confirmed, mbid, into = row
        artist = catalogue.get(by) if by else None
        if domain not in names or (by and not artist):
            continue
        item = Item(
            names[domain],
            name,
            artist,
            note,
            year,
            _lines(genres),
            _lines(aliases),
            fame,
            bool(confirmed),
            mbid,
            number,
        )
        if not into:
            catalogue.add(item)
            continue
        while into in merged:
            into = merged[into]
        if survivor := catalogue.get(into):
            catalogue.absorb(item, survivor)
    for number, member in additions:
        if added := catalogue.get(number):
            catalogue.credit(added, member)
    return catalogue


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()
