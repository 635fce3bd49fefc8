"""Keeps `ratings` in step with the history, and lets private scores into tallies in batches.

A row's `counted` is the score that tallies may use for someone who cannot see the member's own. It
changes only when `BATCH` secret scores of one entry, given in one server, change together. A score
is secret if nobody has ever been shown it. Any other rides along with a batch, but gives no cover.
"""

from collections import Counter

from engine.store.connection import Connection, as_json
from engine.tallies import BATCH

# Scores that wait in servers too small to fill a batch go in together, as no server's.
_SCATTERED = 3 * BATCH

# Of a row of `ratings`.
_IS_SECRET = """(ratings.secret AND EXISTS (
    SELECT 1 FROM members WHERE id = ratings.member AND open_until < ratings.version
    AND NOT EXISTS (SELECT 1 FROM memberships WHERE member = members.id AND open)))"""
_WAITING = "counted IS NOT tenths"

# A score that goes, or gives way to a public one, must not be the only change to its tally.
_LEAVING = """
    standing CROSS JOIN ratings USING (item, member)
    LEFT JOIN history ON history.id = standing.version
    WHERE batch AND (history.id IS NULL OR (reacted AND ratings.secret))
"""
# A member who has reacted to an entry has no secret score for it: a later one is likely the same.
_UPSERT = """
    INSERT INTO ratings (item, member, version, tenths, counted, server, secret, public, fresh)
    SELECT standing.item, standing.member, version, value, iif(account IS NULL, value, NULL),
           coalesce(server, (SELECT min(number) FROM memberships JOIN servers ON id = server
                             WHERE member = standing.member), 0),
           account NOT NULL AND NOT EXISTS (
               SELECT 1 FROM history INDEXED BY history_by_item
               WHERE (item, member) = (said.item, said.member) AND reacted),
           account IS NULL OR reacted, account NOT NULL
    FROM standing CROSS JOIN history AS said ON said.id = version
    CROSS JOIN members ON members.id = standing.member WHERE true
    ON CONFLICT (item, member) DO UPDATE SET
        version = excluded.version, tenths = excluded.tenths, secret = excluded.secret,
        counted = coalesce(excluded.counted, counted),
        server = iif(batch, server, excluded.server),
        public = excluded.public AND (batch IS NULL OR server = excluded.server),
        fresh = iif(tenths = excluded.tenths, fresh, counted IS NOT excluded.tenths)
    WHERE version IS NOT excluded.version
"""
_FRESH = f"""(
    SELECT ratings.item, server, count(*) AS count, max(ratings.version) AS latest
    FROM (SELECT DISTINCT item FROM standing) AS changed
    CROSS JOIN ratings INDEXED BY ratings_waiting ON ratings.item = changed.item
    WHERE {_WAITING} AND fresh AND {_IS_SECRET} GROUP BY 1, 2)
    WHERE true"""
# A changed score brings its old batch along, or withdrawing the new one would leave the old one
# short of just that score.
_RELEASE = f"""
    WITH due AS (SELECT json_extract(value, '$[0]') AS item, json_extract(value, '$[1]') AS server,
                        json_extract(value, '$[2]') << 20 AS number FROM json_each(?)),
         waiting AS (SELECT item, member, batch, number
                     FROM due CROSS JOIN ratings INDEXED BY ratings_waiting USING (item, server)
                     WHERE {_WAITING})
    UPDATE ratings SET counted = tenths, fresh = 0, secret = {_IS_SECRET}, batch = number
    FROM (SELECT item, member, number FROM waiting
          UNION SELECT item, ratings.member, number
          FROM waiting CROSS JOIN ratings USING (item, batch) WHERE waiting.batch) AS released
    WHERE (ratings.item, ratings.member) = (released.item, released.member)
"""
# A batch whose members have become open has too little cover left, and takes the newest with it.
_WITHDRAW = f"""
    WITH leaving AS (SELECT DISTINCT json_extract(value, '$[0]') AS item,
                            json_extract(value, '$[1]') AS server,
                            json_extract(value, '$[2]') AS batch FROM json_each(?)),
         newest AS (SELECT item, server, (
                        SELECT max(batch) FROM ratings WHERE item = leaving.item
                        AND server = leaving.server AND batch != leaving.batch) AS batch
                    FROM leaving WHERE {BATCH} > (
                        SELECT count(*) FROM ratings
                        WHERE item = leaving.item AND batch = leaving.batch AND {_IS_SECRET}))
    UPDATE ratings SET counted = NULL, batch = NULL
    FROM (SELECT * FROM leaving UNION SELECT * FROM newest) AS gone
    WHERE ratings.item = gone.item AND ratings.batch = gone.batch
"""


def follow_standing(db: Connection) -> None:
    """Make `ratings` agree with the history's table of what now stands."""
    if leaving := db.bulk("ratings.item, ratings.server, batch", _LEAVING):
        db.run(_WITHDRAW, as_json(leaving))
    db.run(
        """DELETE FROM ratings
           WHERE (item, member) IN (SELECT item, member FROM standing WHERE version IS NULL)"""
    )
    db.run(_UPSERT)
    _release(db)


def carry_over(db: Connection, duplicate: int, survivor: int) -> None:
    """Move a duplicate's rows with their batches, where the member has not rated both."""
    both = """ratings WHERE item = ?1 AND batch
              AND member IN (SELECT member FROM ratings WHERE item = ?2)"""
    db.run(_WITHDRAW, as_json(db.bulk("item, server, batch", both, duplicate, survivor)))
    db.run("UPDATE OR IGNORE ratings SET item = ? WHERE item = ?", survivor, duplicate)


def _release(db: Connection) -> None:
    due = []
    scattered: Counter[int] = Counter()
    for item, server, count, latest in db.bulk("item, server, count, latest", _FRESH):
        if count >= BATCH:
            due.append((item, server, latest))
        else:
            scattered[item] += count
    if due:
        db.run(_RELEASE, as_json(due))
    crowded = [item for item, count in scattered.items() if count >= _SCATTERED]
    if crowded and db.run(
        f"""UPDATE ratings SET server = 0 WHERE item IN (SELECT value FROM json_each(?))
            AND server AND batch IS NULL AND fresh AND {_IS_SECRET}""",
        as_json(crowded),
    ):
        _release(db)
