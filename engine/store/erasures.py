"""Deleting a member, and remembering that it was done without remembering who they were."""

import os
from pathlib import Path

from engine.errors import RingoError
from engine.store.database import Transaction
from engine.store.items import delete_unused

ERASURES_FILE = "erasures.txt"
# Set while deleted rows may still lie in the file's unused space or in its log.
NEEDS_SCRUB = "needs scrub"


def note_erasure(database: Path, ticket: str) -> None:
    """Keep the ticket outside the database, where restoring a backup cannot roll it back."""
    path = database.with_name(ERASURES_FILE)
    try:
        path.touch(mode=0o600)
        with path.open("a") as erasures:
            erasures.write(f"\n{ticket}")
            erasures.flush()
            os.fsync(erasures.fileno())
    except OSError as error:
        raise RingoError(
            f"Nothing was erased, because of a disk fault ({error.strerror})."
        ) from error


def erased_tickets(database: Path) -> list[str]:
    path = database.with_name(ERASURES_FILE)
    return path.read_text().split() if path.exists() else []


async def erase(tx: Transaction, member: int, now: float) -> bool:
    """Delete the member and all that is theirs; returns whether they had added items."""
    await tx.run(
        """UPDATE posts SET erased_at = ?
           WHERE message IN (SELECT message FROM reactions WHERE member = ?)""",
        now,
        member,
    )
    await tx.run(
        "DELETE FROM posts WHERE channel = (SELECT dm_channel FROM members WHERE id = ?)", member
    )
    added = await tx.column(
        "SELECT item FROM additions JOIN items ON id = item WHERE member = ? AND NOT confirmed",
        member,
    )
    await tx.run("DELETE FROM members WHERE id = ?", member)
    # A merged duplicate looks unused, but undoing the merge gives others their ratings back.
    awaited = set(await tx.column("SELECT DISTINCT duplicate FROM merged_rows"))
    await delete_unused(tx, [item for item in added if item not in awaited])
    await tx.set_fact(NEEDS_SCRUB, True)
    return bool(added)
