"""What members have put up for their club, and their votes. Each member has one of each."""

from typing import NamedTuple

from engine.errors import RingoError
from engine.store.clubs import Club
from engine.store.connection import Connection


class StoredNomination(NamedTuple):
    id: int
    member: int
    item: int
    # The last week that this member picked, or 0.
    last_turn: int


def of_club(db: Connection, club: Club) -> list[StoredNomination]:
    """The oldest first."""
    rows = db.rows(
        """SELECT id, member, item, (SELECT coalesce(max(id), 0) FROM club_weeks
                                     WHERE member = nominations.member AND channel = ?1)
           FROM nominations WHERE channel = ?1 ORDER BY id""",
        club.channel,
    )
    return list(map(StoredNomination._make, rows))


def votes(db: Connection, channel: int) -> dict[int, int]:
    """By member, the nomination that they voted for."""
    rows = db.bulk("member, nomination", "votes WHERE channel = ?", channel)
    return {row[0]: row[1] for row in rows}


def nominate(db: Connection, channel: int, member: int, item: int, now: float) -> None:
    withdraw(db, channel, member)
    if not db.run(
        """INSERT INTO nominations (channel, member, item, nominated_at)
           SELECT channel, ?, ?, ? FROM clubs WHERE channel = ?""",
        *(member, item, now, channel),
    ):
        raise RingoError("That club has just ended.")


def withdraw(db: Connection, channel: int, member: int) -> bool:
    return bool(db.run("DELETE FROM nominations WHERE (channel, member) = (?, ?)", channel, member))


def vote(db: Connection, channel: int, member: int, nomination: int) -> bool:
    """False if there is no such nomination, in which case any earlier vote stands."""
    return bool(
        db.run(
            """REPLACE INTO votes
               SELECT channel, ?, id FROM nominations WHERE (channel, id) = (?, ?)""",
            *(member, channel, nomination),
        )
    )


def abstain(db: Connection, channel: int, member: int) -> None:
    db.run("DELETE FROM votes WHERE (channel, member) = (?, ?)", channel, member)
