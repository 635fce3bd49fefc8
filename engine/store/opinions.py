"""What a member's scores and marks now are, and what they have told the interview."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.store.connection import Connection, as_json
from engine.store.history import STORED
from engine.store.plays import played


class Mark(StrEnum):
    MUST = "must"
    NEVER = "never"
    UNKNOWN = "unknown"
    KNOWN = "known"


@dataclass(frozen=True, slots=True)
class Opinion:
    """All that one member has said about one item."""

    score: float | None
    mark: Mark | None
    reviewed: bool
    suggested: bool
    # An earlier score or review can be brought back.
    has_past: bool


class Exported(NamedTuple):
    item: int
    tenths: int | None
    rated_at: float | None
    mark: str | None
    review: str | None
    signed: bool | None
    shared: bool | None


class Leanings(NamedTuple):
    """What steers a member's picks, apart from their scores."""

    favourites: list[int]
    known: list[int]
    refused: list[int]
    genres: list[str]


def opinion(db: Connection, member: int, item: int) -> Opinion:
    [(tenths, mark, reviewed, suggested, versions)] = db.rows(
        f"""SELECT (SELECT tenths FROM ratings WHERE member = ?1 AND item = ?2),
                  (SELECT mark FROM open_marks WHERE member = ?1 AND item = ?2),
                  EXISTS (SELECT 1 FROM reviews WHERE member = ?1 AND item = ?2),
                  EXISTS (SELECT 1 FROM suggested WHERE member = ?1 AND item = ?2),
                  (SELECT count(*) FROM history INDEXED BY history_by_item
                   WHERE member = ?1 AND kind != 'mark' AND value NOT NULL
                   AND item IN {STORED})""",
        member,
        item,
    )
    has_past = versions > bool(tenths) + reviewed
    return Opinion(
        tenths and tenths / 10, mark and Mark(mark), bool(reviewed), bool(suggested), has_past
    )


_DATED = """json_each(?2) AS chosen
            CROSS JOIN ratings ON (ratings.item, ratings.member) = (chosen.value, ?1)
            CROSS JOIN history ON history.id = version"""


def rated_at(db: Connection, member: int, items: Iterable[int]) -> dict[int, float]:
    rows = db.bulk("ratings.item, given_at", _DATED, member, as_json(items))
    return {row[0]: row[1] for row in rows}


def by_date(
    db: Connection, member: int, items: Iterable[int], newest: bool, count: int
) -> list[int]:
    """The first few of these items, by when the member rated them."""
    way = "DESC" if newest else "ASC"
    source = f"(SELECT ratings.item FROM {_DATED} ORDER BY given_at {way}, version {way} LIMIT ?3)"
    return db.numbers("item", source, member, as_json(items), count)


def has_any(db: Connection, member: int, item: int) -> bool:
    return bool(
        db.row(
            f"""SELECT 1 FROM history INDEXED BY history_by_item WHERE member = ?1
               AND item IN {STORED}""",
            member,
            item,
        )
    )


def marked(db: Connection, member: int, marks: Iterable[Mark], since: float = 0) -> list[int]:
    return db.numbers(
        "item",
        """open_marks WHERE member = ? AND marked_at >= ?
           AND mark IN (SELECT value FROM json_each(?))""",
        member,
        since,
        as_json(marks),
    )


def refused_by(db: Connection, members: Iterable[int], fewest: int) -> list[int]:
    """The items that at least `fewest` of these members have marked as of no interest."""
    return db.column(
        """SELECT item FROM open_marks
           WHERE mark = 'never' AND member IN (SELECT value FROM json_each(?))
           GROUP BY item HAVING count(*) >= ?""",
        as_json(members),
        fewest,
    )


def everything(db: Connection, member: int) -> dict[int, Exported]:
    rows = db.rows(
        """WITH said AS (SELECT item FROM ratings WHERE member = ?1
                         UNION SELECT item FROM reviews WHERE member = ?1
                         UNION SELECT item FROM open_marks WHERE member = ?1)
           SELECT said.item, tenths, score.given_at,
                  (SELECT mark FROM open_marks WHERE member = ?1 AND item = said.item),
                  review.value, review.signed, review.shared
           FROM said
           LEFT JOIN ratings ON ratings.member = ?1 AND ratings.item = said.item
           LEFT JOIN history AS score ON score.id = ratings.version
           LEFT JOIN reviews ON reviews.member = ?1 AND reviews.item = said.item
           LEFT JOIN history AS review ON review.id = reviews.version""",
        member,
    )
    return {row[0]: Exported._make(row) for row in rows}


def seeds(db: Connection, member: int) -> list[int]:
    """What the interview asks about first."""
    return db.column(
        "SELECT item FROM seeds WHERE member = ? ORDER BY NOT favourite, position", member
    )


def favourites(db: Connection, member: int) -> list[int]:
    return db.column(
        "SELECT item FROM seeds WHERE member = ? AND favourite ORDER BY position", member
    )


def add_favourites(db: Connection, member: int, items: Sequence[int]) -> None:
    """They go first, and no longer with the import that may have brought them."""
    db.run("UPDATE seeds SET position = position + ? WHERE member = ?", len(items), member)
    db.run(
        """REPLACE INTO seeds (member, item, position, favourite)
           SELECT ?, value, key, 1 FROM json_each(?)""",
        member,
        as_json(items),
    )


def drop_favourites(db: Connection, member: int, items: Iterable[int]) -> None:
    db.run(
        """DELETE FROM seeds WHERE member = ? AND favourite
           AND item IN (SELECT value FROM json_each(?))""",
        member,
        as_json(items),
    )


def leanings(db: Connection, member: int, domain: str) -> Leanings:
    return Leanings(
        favourites(db, member),
        [*seeds(db, member), *played(db, member), *marked(db, member, [Mark.KNOWN])],
        marked(db, member, [Mark.NEVER]),
        liked_genres(db, member, domain),
    )


def liked_genres(db: Connection, member: int, domain: str) -> list[str]:
    return db.column(
        "SELECT genre FROM liked_genres WHERE member = ? AND domain = ?", member, domain
    )


def set_liked_genres(db: Connection, member: int, domain: str, genres: Iterable[str]) -> None:
    db.run("DELETE FROM liked_genres WHERE member = ? AND domain = ?", member, domain)
    db.run(
        "INSERT INTO liked_genres SELECT ?, ?, value FROM json_each(?)",
        member,
        domain,
        as_json(genres),
    )
