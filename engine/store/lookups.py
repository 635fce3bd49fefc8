"""What outside services have said about entries, and which entry to ask about next."""

from collections.abc import Iterable

from engine.store.connection import Connection, as_json


def next_due(db: Connection, domain: str, before: float) -> int | None:
    """An artist whom a member has added or has an opinion on, or on one of whose albums."""
    item: int | None = db.value(
        """SELECT id FROM items
           WHERE domain = ? AND artist IS NULL AND merged_into IS NULL AND NOT removed
           AND coalesce(looked_up_at, 0) < ? AND (
               EXISTS (SELECT 1 FROM additions WHERE item = items.id)
               OR EXISTS (SELECT 1 FROM history WHERE item = items.id AND recorded_at
                          AND value IS NOT 'unknown')
               OR EXISTS (SELECT 1 FROM items AS album CROSS JOIN history ON item = album.id
                          WHERE album.artist = items.id AND recorded_at))
           ORDER BY looked_up_at IS NOT NULL, confirmed, fame DESC LIMIT 1""",
        domain,
        before,
    )
    return item


def set_looked_up(db: Connection, item: int, when: float) -> None:
    db.run("UPDATE items SET looked_up_at = ? WHERE id = ?", when, item)


def listening_links(db: Connection, item: int) -> list[str]:
    return db.column("SELECT url FROM listening_links WHERE item = ?", item)


def linked_to(db: Connection, url: str) -> list[int]:
    return db.column("SELECT item FROM listening_links WHERE url = ?", url)


def set_listening_links(db: Connection, item: int, urls: Iterable[str]) -> None:
    db.run("DELETE FROM listening_links WHERE item = ?", item)
    db.run(
        "INSERT OR IGNORE INTO listening_links SELECT ?, value FROM json_each(?)",
        item,
        as_json(urls),
    )


def set_similar(db: Connection, item: int, others: Iterable[int]) -> None:
    db.run("DELETE FROM similar WHERE item = ?", item)
    db.run(
        "INSERT OR IGNORE INTO similar SELECT ?1, value FROM json_each(?2) WHERE value != ?1",
        item,
        as_json(others),
    )
