"""Reading the reviews that now stand. The history writes them."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.store.connection import Connection, as_json

_WITH_WORDS = "reviews JOIN history ON history.id = version"


class StoredReview(NamedTuple):
    id: int
    author: int
    item: int
    version: int
    signed: bool
    shared: bool
    text: str
    # The author's score for it.
    tenths: int | None


class Offer(NamedTuple):
    """A published review, before its text is read."""

    version: int
    id: int
    author: int
    item: int
    signed: bool


_COLUMNS = """reviews.id, reviews.member, reviews.item, version, signed, shared, value,
    (SELECT tenths FROM ratings WHERE member = reviews.member AND item = reviews.item)"""


def by_author(db: Connection, member: int, item: int | None) -> list[StoredReview]:
    """Newest first: all of them, or that of one item."""
    return _read(
        db,
        "reviews.member = ?1 AND " + ("reviews.item = ?2" if item else "?2 IS NULL"),
        member,
        item,
    )


def published(db: Connection, ids: Iterable[int]) -> list[StoredReview]:
    return _read(db, "shared AND reviews.id IN (SELECT value FROM json_each(?))", as_json(ids))


def signed_by(db: Connection, members: Iterable[int], item: int) -> list[StoredReview]:
    return _read(
        db,
        """signed AND shared AND reviews.item = ?
           AND reviews.member IN (SELECT value FROM json_each(?))""",
        item,
        as_json(members),
    )


def latest_signed(db: Connection, member: int, domain: str, count: int) -> list[StoredReview]:
    return _read(
        db,
        f"""reviews.id IN (SELECT reviews.id FROM {_WITH_WORDS}
            JOIN items ON items.id = reviews.item
            WHERE reviews.member = ? AND domain = ? AND signed AND shared
            ORDER BY version DESC LIMIT ?)""",
        member,
        domain,
        count,
    )


def on_offer(db: Connection, items: Iterable[int], servers: Iterable[int]) -> list[Offer]:
    """The reviews of these items by these servers' members, newest first."""
    rows = db.bulk(
        "version, reviews.id, reviews.member, reviews.item, signed",
        f"""{_WITH_WORDS} WHERE reviews.item IN (SELECT value FROM json_each(?)) AND shared
            AND EXISTS (SELECT 1 FROM memberships WHERE member = reviews.member
                        AND server IN (SELECT value FROM json_each(?)))""",
        as_json(items),
        as_json(servers),
    )
    return sorted(map(Offer._make, rows), reverse=True)


def count(db: Connection, member: int, domain: str) -> int:
    sql = (
        "SELECT count(*) FROM reviews JOIN items ON items.id = item WHERE member = ? AND domain = ?"
    )
    return int(db.value(sql, member, domain))


def _read(db: Connection, condition: str, *values: object) -> list[StoredReview]:
    rows = db.rows(
        f"SELECT {_COLUMNS} FROM {_WITH_WORDS} WHERE {condition} ORDER BY 4 DESC", *values
    )
    return list(map(StoredReview._make, rows))
