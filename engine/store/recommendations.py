"""What members recommend to each other."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from engine.periods import WEEK
from engine.store.connection import Connection, as_json
from engine.store.withdrawals import Withdrawn, note_by

# From one member to another, in a week.
MOST_TO_ONE = 5


# What a member, in ?1, can take back. In ?2 is a recommendation's number.
TAKING_BACK: dict[str, str] = {
    Withdrawn.RECOMMENDATION: """UPDATE recommendations SET withdrawn = 1, note = ''
                                 WHERE sender = ?1 AND id = ?2 RETURNING id""",
    Withdrawn.SENDER: """UPDATE recommendations SET muted = 1, dismissed = 1 WHERE member = ?1
                         AND sender = (SELECT sender FROM recommendations
                                       WHERE member = ?1 AND id = ?2) RETURNING id""",
}


class Letter(NamedTuple):
    member: int
    sender: int
    item: int
    server: int
    note: str
    sent_at: float


class Refusal(Enum):
    UNWANTED = auto()
    REPEATED = auto()
    TOO_MANY = auto()


def send(db: Connection, letter: Letter) -> int | Refusal:
    """No refusal depends on what the recipient has rated, marked or dismissed."""
    [(muted, repeated, lately)] = db.rows(
        """SELECT total(muted), total(NOT withdrawn AND coalesce(merged_into, item) = ?3),
                  total(sent_at > ?4 - ?5 AND sent_at <= ?4)
           FROM recommendations JOIN items ON items.id = item WHERE member = ?1 AND sender = ?2""",
        *(letter.member, letter.sender, letter.item, letter.sent_at, WEEK),
    )
    if muted or not are_taken(db, letter.member):
        return Refusal.UNWANTED
    if repeated or lately >= MOST_TO_ONE:
        return Refusal.REPEATED if repeated else Refusal.TOO_MANY
    db.run("UPDATE members SET recommended_to = 1 WHERE id = ?", letter.member)
    number: int = db.value(
        """INSERT INTO recommendations (member, sender, item, server, note, sent_at, after_version)
           VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        *letter,
        db.last_id("history"),
    )
    return number


def waiting(db: Connection, member: int) -> dict[int, Letter]:
    """By id, newest first."""
    rows = db.rows(
        """SELECT sent.id, member, sender, coalesce(merged_into, item), server, sent.note, sent_at
           FROM recommendations AS sent JOIN items ON items.id = item
           WHERE member = ?1 AND NOT (withdrawn OR dismissed) AND NOT EXISTS (
               SELECT 1 FROM ratings WHERE ratings.item = coalesce(merged_into, sent.item)
               AND ratings.member = ?1 AND version > after_version)
           ORDER BY 1 DESC""",
        member,
    )
    return {row[0]: Letter._make(row[1:]) for row in rows}


def withdraw(db: Connection, sender: int, number: int) -> bool:
    return _take_back(db, sender, Withdrawn.RECOMMENDATION, number)


def dismiss(db: Connection, member: int, numbers: Iterable[int]) -> None:
    db.run(
        """UPDATE recommendations SET dismissed = 1
           WHERE member = ? AND id IN (SELECT value FROM json_each(?))""",
        member,
        as_json(numbers),
    )


def mute_sender(db: Connection, member: int, number: int) -> None:
    _take_back(db, member, Withdrawn.SENDER, number)


def unmute_all(db: Connection, member: int) -> None:
    db.run("UPDATE recommendations SET muted = 0 WHERE member = ?", member)


def muted_senders(db: Connection, member: int) -> int:
    sql = "SELECT count(DISTINCT sender) FROM recommendations WHERE member = ? AND muted"
    return int(db.value(sql, member))


def are_taken(db: Connection, member: int) -> bool:
    return bool(db.value("SELECT takes_recommendations FROM members WHERE id = ?", member))


def set_taken(db: Connection, member: int, taken: bool) -> None:
    db.run("UPDATE members SET takes_recommendations = ? WHERE id = ?", taken, member)
    if not taken:
        note_by(db, member, Withdrawn.TAKING)


def _take_back(db: Connection, member: int, what: Withdrawn, number: int) -> bool:
    if changed := db.column(TAKING_BACK[what], member, number):
        # The oldest is the likeliest to be in a backup.
        note_by(db, member, what, [min(changed)])
    return bool(changed)
