"""The one record of what members have said, from which `ratings`, `marks` and `reviews` follow.

Each score, mark or review is a version, as is clearing one. Nothing is overwritten: undoing a
press, a reaction or an import takes its versions away, a merge reads two entries' versions as one
entry's, and then what stands is worked out again. So they unwind in any order.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from engine.periods import DAY
from engine.store import releases, withdrawals
from engine.store.connection import Connection, as_json

UNDOABLE_FOR = 30 * DAY


class Kind(StrEnum):
    SCORE = "score"
    MARK = "mark"
    REVIEW = "review"


class Said(NamedTuple):
    item: int
    # A score in tenths, a mark, or a review's text. None clears it.
    value: int | str | None
    # When it was first said, if that was before Ringo heard of it.
    given_at: float | None = None
    signed: bool = False
    shared: bool = False


class Source(NamedTuple):
    member: int
    now: float
    server: int | None = None
    upload: int | None = None
    reaction: int | None = None


class Version(NamedTuple):
    id: int
    item: int
    kind: Kind
    value: int | str | None
    given_at: float
    signed: bool
    imported: bool
    reacted: bool
    undone: bool
    standing: bool


# The ids under which the entry in ?2 has versions: its own, and those of its duplicates.
STORED = "(SELECT ?2 UNION ALL SELECT id FROM items WHERE merged_into = ?2)"
_PAIRS = "member << 32 | coalesce(merged_into, item)"
_WITH_ITEMS = "history JOIN items ON items.id = item"
_RECORD = """
    WITH source AS MATERIALIZED (
        SELECT json_extract(value, '$[0]') AS member, json_extract(value, '$[1]') AS now,
               json_extract(value, '$[2]') AS server, json_extract(value, '$[3]') AS upload,
               json_extract(value, '$[4]') AS reaction, json_extract(value, '$[5]') AS said
        FROM json_each(?2))
    INSERT INTO history (member, recorded_at, server, upload, reaction, kind,
                         item, value, given_at, signed, shared, reacted)
    SELECT member, now, (SELECT number FROM servers WHERE id = server), upload, reaction, ?1,
           coalesce(merged_into, json_extract(value, '$[0]')), json_extract(value, '$[1]'),
           coalesce(json_extract(value, '$[2]'), now), json_extract(value, '$[3]'),
           json_extract(value, '$[4]'), reaction NOT NULL AND server NOT NULL
    FROM source CROSS JOIN json_each(said)
    LEFT JOIN items ON items.id = json_extract(value, '$[0]')
"""
# Each stored id has its latest version. Of those, the latest that says anything stands, but a
# review that was written or shared here stands before a private one from a file.
_STANDING = """
    WITH pairs AS (SELECT DISTINCT value >> 32 AS member, value & 0xFFFFFFFF AS item
                   FROM json_each(?1)),
         stored AS (SELECT member, item, iif(merged_into, NULL, item) AS id
                    FROM pairs JOIN items ON items.id = item
                    UNION ALL
                    SELECT member, item, id FROM pairs JOIN items ON merged_into = item)
    INSERT INTO standing
    SELECT stored.member, stored.item, nullif(max(iif(value IS NULL, 0, history.id +
           iif(kind = 'review' AND upload AND NOT shared, 0, 1 << 48))) & ~(1 << 48), 0)
    FROM stored LEFT JOIN history ON history.id = (
        SELECT max(id) FROM history INDEXED BY history_by_item
        WHERE item = stored.id AND member = stored.member AND kind = ?2 AND undone_at IS NULL)
    GROUP BY stored.item, stored.member
"""
_TABLES = {Kind.SCORE: "ratings", Kind.MARK: "marks", Kind.REVIEW: "reviews"}
# Of a row of `history` joined to its row of `items`.
STANDS = "history.id IN ({})".format(
    " UNION ALL ".join(
        f"""SELECT version FROM {table}
            WHERE member = history.member AND item = coalesce(merged_into, history.item)"""
        for table in _TABLES.values()
    )
)
_VERSIONS = f"""
    SELECT history.id, coalesce(merged_into, item), kind, value, given_at, signed, upload NOT NULL,
           reaction NOT NULL, undone_at NOT NULL, {STANDS}
    FROM {_WITH_ITEMS} WHERE +member = ?1 AND part_of IS NULL
"""


def record(db: Connection, source: Source, kind: Kind, said: Sequence[Said]) -> int:
    """Add versions, which stand from now on. Returns the id of the last."""
    return _record(db, kind, [(source, said)])


def record_scores(db: Connection, scores: Sequence[tuple[Source, Said]]) -> Sequence[int]:
    """As `record`, for a score from each of several members. Returns the id of each."""
    last = _record(db, Kind.SCORE, [(source, [said]) for source, said in scores])
    return range(last - len(scores) + 1, last + 1)


def get(db: Connection, member: int, version: int) -> Version | None:
    row = db.row(f"{_VERSIONS} AND history.id = ?2", member, version)
    return _version(row) if row else None


def set_undone(db: Connection, member: int, version: Version, when: float | None) -> Version:
    """Take a version back or, with no time, let it count again. Returns it as it now is."""
    where = "history.id = ?1 OR part_of = ?1"
    db.run(f"UPDATE history SET undone_at = ?2 WHERE {where}", version.id, when)
    _settle(db, version.kind, db.numbers(_PAIRS, f"{_WITH_ITEMS} WHERE {where}", version.id))
    return get(db, member, version.id) or version


def share(db: Connection, versions: Sequence[int]) -> None:
    """Publish imported reviews, unsigned."""
    db.run(
        "UPDATE history SET shared = 1, signed = 0 WHERE id IN (SELECT value FROM json_each(?))",
        as_json(versions),
    )


def delete(db: Connection, versions: Sequence[int], *, erasing: bool = False) -> list[int]:
    """Take versions away for good. Returns the ids that they were stored under."""
    chosen = "history.id IN (SELECT value FROM json_each(?))"
    rows = db.bulk(f"kind, {_PAIRS}, item", f"{_WITH_ITEMS} WHERE {chosen}", as_json(versions))
    # They are set aside first, since what stands refers to them until it has been settled.
    db.run(f"UPDATE history SET undone_at = 0 WHERE {chosen}", as_json(versions))
    for kind in Kind:
        _settle(db, kind, [pair for of, pair, _ in rows if of == kind], by_author=not erasing)
    db.run(f"DELETE FROM history WHERE {chosen}", as_json(versions))
    return [item for _, _, item in rows]


def regroup(db: Connection, items: Iterable[int]) -> None:
    """Work out again all that stands for entries that have been merged or parted."""
    for item in items:
        for kind, table in _TABLES.items():
            members = db.numbers(
                "member",
                f"""(SELECT member FROM history WHERE kind = ?1 AND item IN {STORED}
                     UNION SELECT member FROM {table} WHERE item = ?2)""",
                kind,
                item,
            )
            _settle(db, kind, [member << 32 | item for member in members], by_author=False)


def adopt_outsiders(db: Connection, items: Iterable[int]) -> None:
    """Outsiders' scores have no versions until a merge needs a way back to them."""
    db.run(
        """INSERT INTO history (member, item, kind, value, given_at, recorded_at)
           SELECT member, item, 'score', tenths, 0, 0 FROM ratings
           WHERE version IS NULL AND item IN (SELECT value FROM json_each(?))""",
        as_json(items),
    )


def versions_of(db: Connection, member: int, item: int, count: int) -> list[Version]:
    """The member's scores and reviews of one entry, the latest first."""
    sql = f"""{_VERSIONS} AND kind != 'mark' AND history.id IN (
                  SELECT id FROM history INDEXED BY history_by_item
                  WHERE item IN {STORED} AND member = ?1) ORDER BY 1 DESC LIMIT ?3"""
    return list(map(_version, db.rows(sql, member, item, count)))


def recently_replaced(db: Connection, member: int, since: float, count: int) -> list[int]:
    """The entries on which a press has lately replaced, cleared or undone a score or review."""
    return db.column(
        f"""SELECT coalesce(merged_into, item) FROM {_WITH_ITEMS}
            WHERE member = ?1 AND upload IS NULL AND kind != 'mark'
            AND coalesce(undone_at, recorded_at) > ?2 AND (
                undone_at OR value IS NULL OR EXISTS (
                    SELECT 1 FROM history AS old INDEXED BY history_by_item
                    WHERE (old.item, old.member, old.kind) = (items.id, ?1, history.kind)
                    AND old.id < history.id))
            GROUP BY 1 ORDER BY max(history.id) DESC LIMIT ?3""",
        member,
        since,
        count,
    )


def expired_reviews(db: Connection, now: float) -> list[int]:
    """Words that were rewritten, deleted or undone too long ago to be brought back."""
    return db.column(
        """SELECT id FROM history INDEXED BY history_of_reviews
           WHERE kind = 'review' AND value NOT NULL AND (undone_at < ?1 OR EXISTS (
               SELECT 1 FROM history AS later INDEXED BY history_by_item
               WHERE (item, member, kind) = (history.item, history.member, 'review')
               AND id > history.id AND upload IS NULL AND undone_at IS NULL AND recorded_at < ?1))
           LIMIT 1000""",
        now - UNDOABLE_FOR,
    )


def _record(db: Connection, kind: Kind, sources: Sequence[tuple[Source, Sequence[Said]]]) -> int:
    db.run(_RECORD, kind, as_json((*source, said) for source, said in sources))
    last, said = db.last_id("history"), [one for _, said in sources for one in said]
    if any(one.value is None for one in said):
        # Clearing a merged entry clears its duplicates too, or their versions would take over.
        db.run(
            """INSERT INTO history (member, item, kind, given_at, recorded_at, part_of)
               SELECT member, items.id, kind, given_at, recorded_at, new.id
               FROM history AS new JOIN items ON merged_into = item
               WHERE new.id > ? AND value IS NULL AND EXISTS (
                   SELECT 1 FROM history
                   WHERE item = items.id AND member = new.member AND kind = new.kind)""",
            last - len(said),
        )
    pairs = db.numbers(_PAIRS, f"{_WITH_ITEMS} WHERE history.id > ?", last - len(said))
    _settle(db, kind, pairs)
    return last


def _version(row: Sequence[object]) -> Version:
    version = Version._make(row)
    return version._replace(kind=Kind(version.kind))


def _settle(db: Connection, kind: Kind, pairs: Sequence[int], *, by_author: bool = True) -> None:
    """Bring the derived table up to date for pairs of `member << 32 | item`."""
    if not pairs:
        return
    db.run("CREATE TEMP TABLE IF NOT EXISTS standing (member INT, item INT, version INT)")
    db.run(_STANDING, as_json(pairs), kind)
    if kind is Kind.SCORE:
        releases.follow_standing(db)
    else:
        if kind is Kind.REVIEW and by_author:
            withdrawals.note_reviews(db)
        db.run(
            f"""DELETE FROM {_TABLES[kind]} WHERE (member, item) IN
                (SELECT member, item FROM standing WHERE version IS NULL)"""
        )
        db.run(
            f"""INSERT INTO {_TABLES[kind]} (member, item, version)
                SELECT member, item, version FROM standing WHERE version
                ON CONFLICT (member, item) DO UPDATE SET version = excluded.version"""
        )
    db.run("DELETE FROM standing")
