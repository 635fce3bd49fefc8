"""What members have lately said themselves, in their own name, and still stand by."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.store.connection import Connection, as_json


class StoredRemark(NamedTuple):
    """A score or a signed review."""

    version: int
    member: int
    item: int
    # The score that now stands, which beside a review may be an old one.
    tenths: int | None
    review: str | None


# The versions after ?2 that the members in ?1 did not import.
_THEIRS = """json_each(?1) AS chosen CROSS JOIN history AS said INDEXED BY history_by_member
             ON said.member = chosen.value AND said.upload IS NULL AND said.id > ?2"""


def remarks(
    db: Connection, members: Iterable[int], since: float, now: float, after: int = 0
) -> list[StoredRemark]:
    """Those made between two times and after a version, the latest first."""
    rows = db.bulk(
        """said.id, said.member, coalesce(merged_into, said.item), tenths,
            iif(kind = 'review', said.value, NULL)""",
        f"""{_THEIRS} CROSS JOIN items ON items.id = said.item
            LEFT JOIN ratings
            ON (ratings.item, ratings.member) = (coalesce(merged_into, said.item), said.member)
            WHERE recorded_at > ?3 AND recorded_at <= ?4 AND (
                ratings.version = said.id OR (signed AND shared AND EXISTS (
                    SELECT 1 FROM reviews WHERE member = said.member
                    AND item = coalesce(merged_into, said.item) AND version = said.id)))""",
        *(as_json(members), after, since, now),
    )
    return sorted(map(StoredRemark._make, rows), reverse=True)


def last_before(
    db: Connection, members: Iterable[int], after: int, since: float, until: float
) -> int:
    """The version just before the first that these members recorded between two times."""
    last = db.last_id("history")
    first = db.value(
        f"SELECT min(said.id) FROM {_THEIRS} WHERE recorded_at > ?3 AND recorded_at <= ?4",
        *(as_json(members), after, since, until),
    )
    return min(last, first - 1) if first else last
