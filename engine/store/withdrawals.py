"""What members have taken back, kept outside the database so that a restore cannot undo it.

A line is a member's random ticket, which names nobody. Alone it records an erasure. Otherwise it
goes on `:what:which:serial`, where `which` numbers an entry, a server or a recommendation.
"""

import os
import secrets
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from engine.errors import RingoError
from engine.store.connection import Connection

ERASURES_FILE = "erasures.txt"
# A database records the last line that it has had, so a backup knows which came after it.
_LAST_LINE = "last withdrawal"


class Withdrawn(StrEnum):
    REVIEW = "review"
    WORDING = "wording"
    SIGNATURE = "signature"
    OPENNESS = "openness"
    LINK = "link"
    # One that they sent; any more from the sender of one; any more from anyone.
    RECOMMENDATION = "recommendation"
    SENDER = "sender"
    TAKING = "taking"


class Withdrawal(NamedTuple):
    ticket: str
    what: str
    which: int


def note_erasure(db: Connection, ticket: str) -> None:
    _append(db.path, [ticket])


def note(db: Connection, withdrawals: Iterable[Withdrawal]) -> None:
    if lines := [":".join(map(str, (*one, secrets.token_hex(4)))) for one in withdrawals]:
        _append(db.path, lines)
        db.set_fact(_LAST_LINE, lines[-1])


def note_by(db: Connection, member: int, what: Withdrawn, which: Iterable[int] = (0,)) -> None:
    ticket = db.value("SELECT ticket FROM members WHERE id = ?", member)
    note(db, (Withdrawal(ticket, what, one) for one in which))


def note_reviews(db: Connection) -> None:
    """Note each published review that the history's table of what now stands takes back."""
    rows = db.bulk(
        "ticket, old.item, old.value, new.value, new.shared",
        """standing CROSS JOIN reviews USING (member, item)
           CROSS JOIN history AS old ON old.id = reviews.version
           CROSS JOIN members ON members.id = old.member
           LEFT JOIN history AS new ON new.id = standing.version
           WHERE old.shared AND NOT (
               old.value IS new.value AND new.shared AND new.signed >= old.signed)""",
    )
    note(db, (Withdrawal(row[0], what_went(*row[2:]), row[1]) for row in rows))


def what_went(before: str, now: str | None, shared: bool | None) -> Withdrawn:
    """Of a published review that is no longer quite as it was."""
    if now is None:
        return Withdrawn.REVIEW
    return Withdrawn.SIGNATURE if shared and now == before else Withdrawn.WORDING


def erased_tickets(database: Path) -> list[str]:
    return [line for line in _lines(database) if ":" not in line]


def missed_by(db: Connection, database: Path) -> list[Withdrawal]:
    """Those in the file beside `database` that `db` has not had. It counts as having them now."""
    lines = [line for line in _lines(database) if line.count(":") == 3]
    if (last := db.fact(_LAST_LINE)) in lines:
        lines = lines[lines.index(last) + 1 :]
    if lines:
        db.set_fact(_LAST_LINE, lines[-1])
    parts = (line.split(":") for line in lines)
    return [Withdrawal(ticket, what, int(which)) for ticket, what, which, _ in parts]


def _lines(database: Path) -> list[str]:
    path = database.with_name(ERASURES_FILE)
    return path.read_text().split() if path.exists() else []


def _append(database: Path, lines: Iterable[str]) -> None:
    path = database.with_name(ERASURES_FILE)
    try:
        path.touch(mode=0o600)
        with path.open("a") as file:
            file.writelines(f"\n{line}" for line in lines)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        cause = error.strerror
        raise RingoError(f"Nothing was changed, because of a disk fault ({cause}).") from error
