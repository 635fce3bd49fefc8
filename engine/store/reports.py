"""Members' reports, and the notes that they offer for dossiers."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.store.actions import THEIRS, Actor, record
from engine.store.connection import Connection, as_json
from engine.store.reviews import StoredReview


class StoredReport(NamedTuple):
    id: int
    server: int | None
    text: str
    item: int | None
    # Set when it is about a review: its author, the words reported, and the review as it stands.
    author: int | None
    words: str | None
    review: int | None
    review_now: str | None


class StoredNote(NamedTuple):
    id: int
    server: int
    author: int
    item: int
    text: str


_REPORTS = """
    SELECT reports.id, reports.server, text, reports.item, author,
           (SELECT value FROM history WHERE id = reports.version), reviews.id,
           (SELECT value FROM history WHERE id = reviews.version AND shared)
    FROM reports LEFT JOIN reviews ON reviews.member = author
    AND reviews.item = (SELECT coalesce(merged_into, id) FROM items WHERE id = reports.item)
"""
_NOTES = "SELECT id, server, member, item, text FROM notes"


def submit(
    db: Connection,
    server: int | None,
    member: int,
    text: str,
    item: int | None,
    review: StoredReview | None,
) -> None:
    db.run(
        """INSERT INTO reports (server, member, text, item, author, version)
           VALUES (?, ?, ?, ?, ?, ?)""",
        *(server, member, text, item),
        *((review.author, review.version) if review else (None, None)),
    )


def waiting(db: Connection, server: int | None, operator: bool) -> list[StoredReport]:
    rows = db.rows(f"{_REPORTS} WHERE {THEIRS} ORDER BY 1", server, operator)
    return list(map(StoredReport._make, rows))


def get(db: Connection, server: int, report: int) -> StoredReport | None:
    row = db.row(f"{_REPORTS} WHERE server = ? AND reports.id = ?", server, report)
    return StoredReport._make(row) if row else None


def close(db: Connection, actor: Actor, operator: bool, report: int) -> None:
    if closed := db.row(
        f"DELETE FROM reports WHERE {THEIRS} AND id = ?3 RETURNING server, item",
        actor.server,
        operator,
        report,
    ):
        record(db, actor._replace(server=closed[0]), "close report", item=closed[1])


def pass_on(db: Connection, actor: Actor, report: int) -> bool:
    if passed := db.row(
        """UPDATE reports SET server = NULL WHERE id = ? AND server = ? AND author IS NULL
           RETURNING item""",
        report,
        actor.server,
    ):
        record(db, actor, "pass on report", item=passed[0])
    return bool(passed)


def offer_note(db: Connection, server: int | None, member: int, item: int, text: str) -> None:
    db.run(
        "INSERT INTO notes (server, member, item, text) VALUES (?, ?, ?, ?)",
        server,
        member,
        item,
        text,
    )


def waiting_notes(db: Connection, server: int | None) -> list[StoredNote]:
    rows = db.rows(f"{_NOTES} WHERE server = ? AND NOT approved ORDER BY id", server)
    return list(map(StoredNote._make, rows))


def approved_notes(db: Connection, items: Iterable[int]) -> list[StoredNote]:
    rows = db.rows(
        f"{_NOTES} WHERE approved AND item IN (SELECT value FROM json_each(?)) ORDER BY id DESC",
        as_json(items),
    )
    return list(map(StoredNote._make, rows))


def judge_note(db: Connection, actor: Actor, note: int, approve: bool) -> None:
    change = "UPDATE notes SET approved = 1" if approve else "DELETE FROM notes"
    if item := db.value(
        f"{change} WHERE id = ? AND server = ? AND NOT approved RETURNING item", note, actor.server
    ):
        record(db, actor, "approve note" if approve else "reject note", item=item, before=note)
