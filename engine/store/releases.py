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
# A member's reaction gives their other scores of that entry away too, more often than not.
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
# A large release is split into batches, so that one withdrawal does not take it all back.
_RELEASE = f"""
    UPDATE ratings SET counted = tenths, fresh = 0, secret = due.secret,
                       batch = (latest << 20) + min(place, secrets - {BATCH}) / {BATCH}
    FROM (SELECT item, member, secret, latest, sum(secret) OVER pool AS secrets,
                 row_number() OVER (pool ORDER BY secret DESC, fresh DESC) - 1 AS place
          FROM (SELECT item, member, server, fresh, {_IS_SECRET} AS secret,
                       json_extract(value, '$[2]') AS latest
                FROM json_each(?) CROSS JOIN ratings INDEXED BY ratings_waiting
                ON item = json_extract(value, '$[0]') AND server = json_extract(value, '$[1]')
                WHERE {_WAITING})
          WINDOW pool AS (PARTITION BY item, server)) AS due
    WHERE (ratings.item, ratings.member) = (due.item, due.member)
"""
# Changed scores move to newer batches. One that they have left short goes with the newest.
_WITHDRAW = f"""
    WITH leaving AS (SELECT json_extract(value, '$[0]') AS item,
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
