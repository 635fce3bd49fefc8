"""What a commit changed, among the rows that memory mirrors.

Triggers on the writing connection note each such row, so no function here can forget to.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.catalogue.item import StoredItem
from engine.store import additions, items, members, sanctions, servers, snapshots
from engine.store.connection import Connection
from engine.store.members import Member
from engine.store.sanctions import InForce
from engine.store.servers import Servers
from engine.tallies import Scores

_ALL = ("INSERT", "UPDATE", "DELETE")
_DESCRIPTION = "name, note, year, genres, aliases, fame, confirmed, mbid, merged_into, removed"
# A table, the events on it, and what to note: a kind of change, and which row or else NULL.
_WATCHED = (
    ("ratings", _ALL, "rating", "{row}.item << 32 | {row}.member"),
    ("items", ["INSERT"], "new item", "{row}.id"),
    ("items", ["DELETE"], "deleted item", "{row}.id"),
    ("items", [f"UPDATE OF {_DESCRIPTION}"], "item", "{row}.id"),
    ("items", ["UPDATE OF merged_into", "DELETE"], "item", "{row}.merged_into"),
    ("items", ["UPDATE OF removed"], "removal", "{row}.id"),
    ("credits", _ALL, "item", "{row}.album"),
    ("additions", _ALL, "addition", "{row}.member << 32 | {row}.item"),
    ("additions", _ALL, "item", "iif({row}.wording IS NULL, NULL, {row}.item)"),
    ("kept_names", _ALL, "addition", "-{row}.server << 32 | {row}.item"),
    ("kept_names", _ALL, "item", "iif({row}.wording IS NULL, NULL, {row}.item)"),
    ("members", _ALL, "member", "{row}.id"),
    ("memberships", _ALL, "member", "{row}.member"),
    ("servers", _ALL, "servers", "0"),
    ("channels", _ALL, "servers", "0"),
    ("actions", _ALL, "sanctions", "0"),
    ("similar", ["INSERT"], "links", "0"),
)


@dataclass(slots=True)
class Changes:
    """Rows as they now stand, so that applying the same changes twice does no harm."""

    # Entries to forget, and then entries to learn afresh.
    stale_items: Sequence[int] = ()
    items: Sequence[StoredItem] = ()
    # By owner, the entries that they have gained and lost.
    added: dict[int, list[int]] = field(default_factory=dict)
    withdrawn: dict[int, list[int]] = field(default_factory=dict)
    # None for a member who has been erased.
    members: dict[int, Member | None] = field(default_factory=dict)
    servers: Servers | None = None
    sanctions: InForce | None = None
    scores: Scores | None = None
    new_links: bool = False


def everything(db: Connection) -> Changes:
    """What an empty memory needs, apart from additions and ratings, which are read as arrays."""
    return Changes(
        items=items.read_all(db),
        members=dict(members.read(db)),
        servers=servers.read(db),
        sanctions=sanctions.in_force(db),
    )


def watch(db: Connection) -> None:
    db.run("CREATE TEMP TABLE changed (kind TEXT, key INTEGER)")
    for number, (table, events, kind, key) in enumerate(_WATCHED):
        for event in events:
            verb = event.split()[0]
            rows = {"INSERT": ["NEW"], "DELETE": ["OLD"]}.get(verb, ["OLD", "NEW"])
            noted = " UNION ".join(f"SELECT {key.format(row=row)} AS key" for row in rows)
            db.run(
                f"""CREATE TEMP TRIGGER watch_{number}_{verb} AFTER {event} ON main.{table} BEGIN
                    INSERT INTO changed SELECT '{kind}', key FROM ({noted}) WHERE key NOT NULL;
                    END"""
            )


def collect(db: Connection) -> Changes:
    """Read the rows noted since the last call."""
    keys: dict[str, set[int]] = defaultdict(set)
    for kind, key in db.bulk("kind, key", "changed"):
        keys[kind].add(key)
    changes = Changes(new_links="links" in keys)
    if not keys:
        return changes
    db.run("DELETE FROM changed")
    if keys["item"] or keys["new item"] or keys["deleted item"]:
        related = items.related(db, keys["item"])
        changes.stale_items = [*keys["deleted item"], *related]
        changes.items = items.read(db, {*related, *keys["new item"]})
    if keys["addition"]:
        changes.added, changes.withdrawn = additions.read(db, keys["addition"])
    if keys["member"]:
        changes.members = dict.fromkeys(keys["member"]) | members.read(db, keys["member"])
    if keys["servers"]:
        changes.servers = servers.read(db)
    if keys["sanctions"]:
        changes.sanctions = sanctions.in_force(db)
    if keys["removal"]:
        keys["rating"].update(snapshots.rating_keys(db, items.related(db, keys["removal"])))
    if keys["rating"]:
        changes.scores = snapshots.read_scores(db, keys["rating"])
    return changes
