"""The hides, blocks and removals in force, which outlast the erasure of what they are about.

Once a member or a name has been erased, a keyed hash is all that is kept, to know it again by.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from engine.catalogue.credits import people
from engine.catalogue.item import Item
from engine.catalogue.names import fold, loose, spellings
from engine.catalogue.titles import Cut, readings
from engine.store.connection import Connection, as_json

SECRET = "secret"


class Sanction(StrEnum):
    HIDE_ITEM = "hide item"
    HIDE_REVIEW = "hide review"
    BLOCK = "block"
    REMOVE = "remove"


_IN_FORCE = f"NOT undone AND kind IN {tuple(map(str, Sanction))}"


@dataclass(slots=True)
class InForce:
    secret: bytes = b""
    # By server.
    blocked: dict[int | None, set[int]] = field(default_factory=lambda: defaultdict(set))
    hidden_items: dict[int | None, set[int]] = field(default_factory=lambda: defaultdict(set))
    # By server and author.
    hidden_reviews: dict[tuple[int | None, int], set[int]] = field(default_factory=dict)
    removed_names: set[str] = field(default_factory=set)

    def is_removed(self, draft: Item) -> bool:
        return bool(self.removed_names and self.removed_names & _probes(self.secret, draft))


def in_force(db: Connection) -> InForce:
    found = InForce(db.fact(SECRET))
    for kind, server, member, item, hashes in db.rows(
        f"SELECT kind, server, member, item, name_hashes FROM actions WHERE {_IN_FORCE}"
    ):
        if kind == Sanction.REMOVE:
            found.removed_names.update(_hashes(db, item) if item else hashes.split())
        elif kind == Sanction.BLOCK and member:
            found.blocked[server].add(member)
        elif kind == Sanction.HIDE_ITEM and item:
            found.hidden_items[server].add(item)
        elif kind == Sanction.HIDE_REVIEW and member and item:
            found.hidden_reviews.setdefault((server, member), set()).add(item)
    return found


def outlive_member(db: Connection, member: int) -> None:
    account = db.value("SELECT account FROM members WHERE id = ?", member)
    db.run(
        f"UPDATE actions SET member_hash = ? WHERE member = ? AND {_IN_FORCE} AND ? > 0",
        _hash(db.fact(SECRET), account),
        member,
        account,
    )


def recognise_member(db: Connection, member: int, account: int) -> None:
    db.run(
        "UPDATE actions SET member = ?, member_hash = NULL WHERE member_hash = ?",
        member,
        _hash(db.fact(SECRET), account),
    )


def outlive_entries(db: Connection, entries: Sequence[int]) -> None:
    """Keep a server's log whole, and the operator's removals, when entries are deleted."""
    for action, item, needed in db.rows(
        f"""SELECT id, item, {_IN_FORCE} AND kind != 'block' FROM actions
            WHERE item IN (SELECT value FROM json_each(?)) AND (server OR kind = 'remove')""",
        as_json(entries),
    ):
        db.run(
            "UPDATE actions SET item = NULL, detail = '', name_hashes = ? WHERE id = ?",
            " ".join(_hashes(db, item)) if needed else None,
            action,
        )


def recognise_entries(db: Connection, entries: Iterable[Item]) -> None:
    """Apply to new entries the hides that were placed on erased ones of the same name."""
    actions = defaultdict(list)
    for action, hashes in db.rows(
        "SELECT id, name_hashes FROM actions WHERE name_hashes NOT NULL AND server"
    ):
        for one in hashes.split():
            actions[one].append(action)
    secret = db.fact(SECRET)
    for item in entries if actions else ():
        for probe in _probes(secret, item) & actions.keys():
            db.run(
                """UPDATE actions SET item = ?, name_hashes = NULL
                   WHERE id IN (SELECT value FROM json_each(?)) AND item IS NULL""",
                item.id,
                as_json(actions[probe]),
            )


def _hashes(db: Connection, item: int) -> set[str]:
    """Of each name that the entry has, for its own year and for an unknown one."""
    secret = db.fact(SECRET)
    return {
        _hash(secret, domain, by, key, when)
        for domain, artist, names, year in db.rows(
            """SELECT items.domain, coalesce(artists.name, ''),
                      items.name || char(10) || items.aliases, items.year
               FROM items LEFT JOIN items AS artists ON artists.id = items.artist
               WHERE items.id = ?1 OR items.merged_into = ?1""",
            item,
        )
        for by in _artist_keys([artist] if artist else [])
        for name in names.splitlines()
        for key in _keys(name)
        for when in (year, "any")
    }


def _probes(secret: bytes, draft: Item) -> set[str]:
    """The hashes that this name would have left. Two years apart, it is another work."""
    years = (draft.year - 1, draft.year, draft.year + 1, None) if draft.year else ("any",)
    return {
        _hash(secret, draft.domain, by, key, year)
        for by in _artist_keys([artist.name for artist in draft.credits])
        for name in (draft.name, *draft.aliases)
        for key in _keys(name)
        for year in years
    }


def _keys(name: str) -> set[str]:
    """The readings that the matcher takes for the same name."""
    keys = {key for key, cut in readings(name).items() if cut <= Cut.ORIGINAL}
    return keys | set(map(loose, spellings(fold(name))))


def _artist_keys(names: Sequence[str]) -> set[str]:
    return set().union(*map(_keys, names), *people(names)) or {""}


def _hash(secret: bytes, *parts: object) -> str:
    text = "\n".join(map(str, parts)).encode()
    return hashlib.blake2b(text, key=secret, digest_size=12).hexdigest()
