"""The gatherings of /together, and who has joined each."""

from typing import NamedTuple

from engine.errors import RingoError
from engine.periods import DAY
from engine.store.connection import Connection

LARGEST_GROUP = 25
OPEN_FOR = 30 * DAY


class StoredGathering(NamedTuple):
    domain: str
    albums: bool
    genre: str
    guests: list[int]


def open_one(db: Connection, domain: str, albums: bool, genre: str, now: float) -> int:
    db.run("DELETE FROM gatherings WHERE opened_at < ?", now - OPEN_FOR)
    number: int = db.value(
        "INSERT INTO gatherings VALUES (NULL, ?, ?, ?, ?) RETURNING id", domain, albums, genre, now
    )
    return number


def one(db: Connection, number: int, now: float) -> StoredGathering:
    row = db.row(
        "SELECT domain, albums, genre FROM gatherings WHERE id = ? AND opened_at > ?",
        number,
        now - OPEN_FOR,
    )
    if row is None:
        raise RingoError("This gathering has ended; start another with /together.")
    guests = db.column("SELECT member FROM guests WHERE gathering = ?", number)
    return StoredGathering(row[0], bool(row[1]), row[2], guests)


def attend(db: Connection, number: int, member: int, coming: bool, now: float) -> StoredGathering:
    one(db, number, now)  # refuses one that has ended
    db.run("DELETE FROM guests WHERE gathering = ? AND member = ?", number, member)
    if coming:
        db.run("INSERT INTO guests VALUES (?, ?)", number, member)
    stored = one(db, number, now)
    if len(stored.guests) > LARGEST_GROUP:
        raise RingoError(f"This gathering is full: it holds {LARGEST_GROUP} people.")
    return stored
