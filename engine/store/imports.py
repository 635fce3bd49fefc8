"""Saving an import and taking it back, a slice at a time so that other writes can come between.

An import that is not finished is one to take back: it failed, was cut short, or is being undone.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.store import additions, history, identifiers, opinions
from engine.store.connection import Connection, Row, as_json
from engine.store.history import Kind, Said, Source

_MOST_SEEDS_KEPT = 1_000
_PRIVATE_REVIEWS = """reviews CROSS JOIN history ON history.id = version
    WHERE reviews.member = ?1 AND NOT shared AND upload = """


class HeldRating(NamedTuple):
    tenths: int
    recorded_at: float
    imported: bool


class HeldReview(NamedTuple):
    text: str
    shared: bool
    imported: bool


@dataclass(frozen=True, slots=True)
class Holdings:
    """What a member has already said, by item id."""

    ratings: dict[int, HeldRating]
    reviews: dict[int, HeldReview]
    marks: dict[int, str]
    seeds: list[int]


class PastImport(NamedTuple):
    number: int
    source: str
    made_at: float
    # Those that are still as it left them.
    ratings: int
    private_reviews: int


def holdings(db: Connection, member: int) -> Holdings:
    def standing(table: str, columns: str) -> list[Row]:
        source = f"{table} AS now JOIN history ON history.id = version WHERE now.member = ?"
        return db.bulk(f"now.item, {columns}", source, member)

    ratings = standing("ratings", "value, recorded_at, upload NOT NULL")
    reviews = standing("reviews", "value, shared, upload NOT NULL")
    return Holdings(
        {row[0]: HeldRating._make(row[1:]) for row in ratings},
        {row[0]: HeldReview._make(row[1:]) for row in reviews},
        {row[0]: row[1] for row in standing("marks", "value")},
        opinions.seeds(db, member),
    )


def begin(db: Connection, member: int, source: str, now: float) -> int:
    upload: int = db.value(
        "INSERT INTO uploads (member, source, made_at, finished) VALUES (?, ?, ?, 0) RETURNING id",
        member,
        source,
        now,
    )
    return upload


def save(
    db: Connection, source: Source, said: Mapping[Kind, Sequence[Said]], seeds: Sequence[int]
) -> None:
    # Scores go first, since a later score would settle a mark.
    for kind in Kind:
        if said[kind]:
            history.record(db, source, kind, said[kind])
    if seeds:
        db.run(
            "UPDATE seeds SET position = position + ? WHERE member = ?", len(seeds), source.member
        )
        db.run(
            """INSERT INTO seeds (member, item, position, upload)
               SELECT ?, value, key, ? FROM json_each(?) WHERE true
               ON CONFLICT DO UPDATE SET position = excluded.position""",
            source.member,
            source.upload,
            as_json(seeds),
        )
        db.run(
            """DELETE FROM seeds WHERE member = ?1 AND NOT favourite AND item NOT IN
               (SELECT item FROM seeds WHERE member = ?1 ORDER BY position LIMIT ?2)""",
            source.member,
            _MOST_SEEDS_KEPT,
        )


def set_finished(db: Connection, member: int, upload: int, finished: bool) -> bool:
    """False if the member has no such import, or it is so already."""
    sql = "UPDATE uploads SET finished = ?1 WHERE id = ?2 AND member = ?3 AND finished != ?1"
    return bool(db.run(sql, finished, upload, member))


def unfinished(db: Connection) -> list[tuple[int, int]]:
    return [
        (row[0], row[1]) for row in db.rows("SELECT member, id FROM uploads WHERE NOT finished")
    ]


def credit(db: Connection, member: int, upload: int, credits: Sequence[tuple[int, int]]) -> None:
    """Add artists to albums, by id, where nobody but the member has named or rated the album."""
    db.run(
        """INSERT OR IGNORE INTO credits (album, artist, position, upload)
           SELECT album.id, partner.id, key + (SELECT coalesce(max(position) + 1, 0) FROM credits
                                               WHERE credits.album = album.id), ?2
           FROM json_each(?3)
           CROSS JOIN items AS album ON album.id = json_extract(value, '$[0]')
           CROSS JOIN items AS partner ON partner.id = json_extract(value, '$[1]')
           WHERE NOT album.confirmed
           AND NOT EXISTS (SELECT 1 FROM additions WHERE item = album.id AND member != ?1)
           AND NOT EXISTS (SELECT 1 FROM history WHERE item = album.id AND member != ?1)
           AND NOT EXISTS (SELECT 1 FROM items WHERE merged_into = album.id)""",
        member,
        upload,
        as_json(credits),
    )


def take_back(db: Connection, member: int, upload: int, count: int) -> Counter[str] | None:
    """Remove up to `count` versions. Returns how many of each kind stood, or None when done."""
    rows = db.bulk(
        "id, kind, standing",
        f"""(SELECT history.id, kind, {history.STANDS} AS standing
             FROM history INDEXED BY history_by_member CROSS JOIN items ON items.id = item
             WHERE member = ?1 AND upload = ?2 LIMIT ?3)""",
        member,
        upload,
        count,
    )
    seeds = db.column(
        "DELETE FROM seeds WHERE member = ? AND upload = ? RETURNING item", member, upload
    )
    if not (identifiers.forget_some(db, upload, count) or rows or seeds):
        db.run("DELETE FROM uploads WHERE id = ?", upload)
        return None
    entries = history.delete(db, [row[0] for row in rows])
    additions.withdraw(db, member, additions.unneeded(db, member, [*entries, *seeds]))
    return Counter(kind for _, kind, standing in rows if standing) + Counter(seed=len(seeds))


def past(db: Connection, member: int, count: int) -> list[PastImport]:
    rows = db.rows(
        f"""SELECT id, source, made_at,
                (SELECT count(*) FROM ratings JOIN history ON history.id = version
                 WHERE ratings.member = ?1 AND upload = uploads.id),
                (SELECT count(*) FROM {_PRIVATE_REVIEWS} uploads.id)
            FROM uploads WHERE member = ?1 AND finished ORDER BY id DESC LIMIT ?2""",
        member,
        count,
    )
    return list(map(PastImport._make, rows))


def private_reviews(db: Connection, member: int, upload: int) -> list[int]:
    """Their versions."""
    return db.numbers("history.id", f"{_PRIVATE_REVIEWS} ?2", member, upload)
