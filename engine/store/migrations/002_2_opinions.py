"""Turns format 1's three ways back (reactions, imports and merges) into one history."""

import json
import sqlite3
from collections import defaultdict
from typing import Any, NamedTuple

# For each kind: its table, and its columns in the order that `merged_rows` kept them.
_KINDS = {
    "score": ("ratings", "rated_at, tenths, reaction, upload"),
    "review": ("reviews", "written_at, text, signed, shared"),
    "mark": ("marks", "marked_at, mark"),
}
_STAGED = "member, item, kind, value, at, signed, shared, upload, reaction"

Place = tuple[int, int]  # a member and an item


class _Said(NamedTuple):
    value: Any
    at: float
    signed: int = 0
    shared: int = 0
    upload: int | None = None
    reaction: int | None = None


class _Rewriter:
    """Gathers the versions of one kind, the older first."""

    def __init__(self, db: sqlite3.Connection, kind: str) -> None:
        self._db, self._kind = db, kind
        self._table, self._columns = _KINDS[kind]
        uploads = db.execute("SELECT member, made_at, id FROM uploads")
        self._uploads = {(member, made_at): number for member, made_at, number in uploads}
        # What a merge carried over to a survivor, and from which entries.
        self._carried: dict[Place, _Said] = {}
        self._merged: dict[Place, set[int]] = defaultdict(set)

    def run(self) -> None:
        for member, duplicate, survivor, rows in self._db.execute(
            """SELECT member, duplicate, survivor, rows FROM merged_rows
               JOIN merges USING (duplicate) WHERE source = ? ORDER BY action""",
            (self._table,),
        ).fetchall():
            for _, item, *columns in json.loads(rows):
                self._add(member, item, last := self._said(member, columns))
            self._carried[member, survivor] = last
            self._merged[member, survivor] |= {
                duplicate,
                *self._merged.pop((member, duplicate), ()),
            }
        for member, item, *columns in self._db.execute(
            f"""SELECT member, item, {self._columns} FROM {self._table}
                WHERE member IN (SELECT id FROM members WHERE account)
                OR item IN (SELECT survivor FROM merges)"""
        ):
            self._add(member, item, self._said(member, columns))
            self._merged.pop((member, item), None)
        # What is left was cleared after its merge.
        for (member, survivor), duplicates in self._merged.items():
            for item in (survivor, *duplicates):
                self._stage(member, item, _Said(None, self._carried[member, survivor].at))

    def _add(self, member: int, item: int, said: _Said | None) -> None:
        """Stage a row, after all that it replaced and can still give way to."""
        stack: list[_Said] = []
        while said and said != self._carried.get((member, item)) and said not in stack:
            stack.append(said._replace(at=min(said.at, stack[-1].at)) if stack else said)
            said = self._replaced_by(member, item, said)
        for one in reversed(stack):
            self._stage(member, item, one)

    def _replaced_by(self, member: int, item: int, said: _Said) -> _Said | None:
        if said.reaction:
            before = self._db.execute(
                """SELECT tenths_before, reaction_before FROM reactions
                   WHERE id = ? AND tenths_before""",
                (said.reaction,),
            ).fetchone()
            carried = self._carried.get((member, item))
            if not before or (carried and (carried.value, carried.reaction) == before):
                return None
            return _Said(before[0], said.at, reaction=before[1])
        if not said.upload or self._kind == "mark":
            return None
        row = self._db.execute(
            f"""SELECT {self._columns} FROM replaced_{self._table}
                WHERE (member, item, replaced_by) = (?, ?, ?)""",
            (member, item, said.upload),
        ).fetchone()
        return row and self._said(member, row)

    def _said(self, member: int, columns: Any) -> _Said:
        at, value, *rest = columns
        if self._kind == "score":
            return _Said(value, at, reaction=rest[0], upload=rest[1])
        signed, shared = rest or (0, 0)
        return _Said(value, at, signed, shared, self._uploads.get((member, at)))

    def _stage(self, member: int, item: int, said: _Said) -> None:
        self._db.execute(
            f"INSERT INTO staged ({_STAGED}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (member, item, self._kind, *said),
        )


def run(db: sqlite3.Connection) -> None:
    db.execute(f"CREATE TEMP TABLE staged ({_STAGED})")
    for kind in _KINDS:
        _Rewriter(db, kind).run()
    db.execute(
        """INSERT INTO history (member, item, kind, value, given_at, recorded_at, signed, shared,
                                upload, reaction, reacted, server)
           SELECT staged.member, staged.item, kind, value, at, at, signed, shared,
                  upload, reactions.id, reaction NOT NULL AND coalesce(posts.server, 0) > 0, number
           FROM staged LEFT JOIN reactions ON reactions.id = reaction
           LEFT JOIN posts USING (message) LEFT JOIN servers ON servers.id = posts.server
           ORDER BY at, staged.rowid"""
    )
    db.execute("DROP TABLE staged")
