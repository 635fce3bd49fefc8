"""Everything stored about one member. The schema says where to look, so no table is missed."""

from typing import Any

from engine.store.connection import Connection

Record = dict[str, Any]

_WITHHELD = {
    # Someone else's report about the member's review would show who made it.
    ("reports", "author"): {"text"},
    # These would tie a review that the member reported or hid to its author's other doings.
    ("reports", "member"): {"version"},
    ("actions", "moderator"): {"version", "member_hash", "name_hashes"},
    # A sender is not told what became of a recommendation, and its words are the sender's own.
    ("recommendations", "sender"): {"dismissed", "muted", "after_version"},
    ("recommendations", "member"): {"note", "after_version"},
    # This is the number of somebody else's score.
    ("ratings", "member"): {"batch"},
}


def read(db: Connection, member: int) -> dict[str, list[Record]]:
    """By table, the rows that refer to the member, without any other member's number."""
    links = db.rows(
        """SELECT tables.name, keys."from"
           FROM sqlite_schema AS tables, pragma_foreign_key_list(tables.name) AS keys
           WHERE tables.type = 'table' AND keys."table" = 'members' ORDER BY 1, 2"""
    )
    found = {"members": _records(db, "members", "id", member, set())}
    for table, column in links:
        people = {other for same, other in links if same == table}
        left_out = people | _WITHHELD.get((table, column), set())
        name = table if column == "member" else f"{table} as {column}"
        found[name] = _records(db, table, column, member, left_out)
    # These belong to the member through their imports.
    found["identifiers"] = [
        one
        for upload in found["uploads"]
        for one in _records(db, "identifiers", "upload", upload["id"], set())
    ]
    # Each table of what stands is readable by itself, without a look at the history.
    versions = {version["id"]: version for version in found["history"]}
    for row in found["ratings"]:
        row["rated_at"] = versions[row["version"]]["given_at"]
    for row in found["marks"]:
        said = versions[row["version"]]
        row.update(mark=said["value"], marked_at=said["given_at"])
    for row in found["reviews"]:
        said = versions[row["version"]]
        row.update(text=said["value"], written_at=said["given_at"])
        row.update(signed=said["signed"], shared=said["shared"])
    return found


def _records(
    db: Connection, table: str, column: str, owner: int, left_out: set[str]
) -> list[Record]:
    names = db.column("SELECT name FROM pragma_table_info(?)", table)
    names = [name for name in names if name not in left_out]
    rows = db.rows(f"SELECT {', '.join(names)} FROM {table} WHERE {column} = ?", owner)
    return [dict(zip(names, row, strict=True)) for row in rows]
