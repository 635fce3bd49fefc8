-- Rebuilds the tables of what now stands, so that each row points into the history.

CREATE INDEX history_by_item ON history (item, member, kind);
CREATE INDEX history_by_member ON history (member, upload);
CREATE INDEX history_by_reaction ON history (reaction) WHERE reaction NOT NULL;
CREATE INDEX history_by_whole ON history (part_of) WHERE part_of NOT NULL;
CREATE INDEX history_of_reviews ON history (id) WHERE kind = 'review';

CREATE TEMP TABLE latest (item, member, kind, version, PRIMARY KEY (item, member, kind)) WITHOUT ROWID;
INSERT INTO latest
SELECT coalesce(merged_into, item), member, kind, max(history.id)
FROM history JOIN items ON items.id = item WHERE value NOT NULL GROUP BY 1, 2, 3;

DROP VIEW open_marks;
DROP TRIGGER review_deleted;
DROP TABLE replaced_ratings;
DROP TABLE replaced_reviews;
DROP TABLE merged_rows;
ALTER TABLE reactions DROP tenths_before;
ALTER TABLE reactions DROP reaction_before;
ALTER TABLE ratings RENAME TO old_ratings;
ALTER TABLE marks RENAME TO old_marks;
DROP INDEX marks_by_item;

CREATE TABLE ratings (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    tenths INTEGER NOT NULL CHECK (tenths BETWEEN 10 AND 100),
    -- In `history`. An outsider's score has none until a merge needs one.
    version INTEGER,
    -- The number of the server in whose tallies it counts, or 0.
    server INTEGER NOT NULL DEFAULT 0,
    -- The score that tallies may use, and the batch that let it in.
    counted INTEGER,
    batch INTEGER,
    -- No reaction has shown it; its server has seen it; no batch has ever held it.
    secret INTEGER NOT NULL DEFAULT 0,
    public INTEGER NOT NULL DEFAULT 0,
    fresh INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (item, member)
) WITHOUT ROWID;

INSERT INTO ratings (item, member, tenths, version, counted, public)
SELECT old.item, old.member, tenths, version, tenths, 1
FROM old_ratings AS old JOIN members ON members.id = old.member
LEFT JOIN latest ON (latest.item, latest.member, kind) = (old.item, old.member, 'score')
WHERE account IS NULL ORDER BY 1, 2;

-- Members' scores are let in four at a time, wherever a server has that many secret ones.
INSERT INTO ratings
SELECT item, member, tenths, version, server, iif(secrets >= 4, tenths, NULL),
       iif(secrets >= 4, (latest << 20) + min(place, secrets - 4) / 4, NULL),
       NOT reacted, reacted, secrets < 4
FROM (
    SELECT *, sum(NOT reacted) OVER pool AS secrets, max(version) OVER pool AS latest,
           row_number() OVER (pool ORDER BY reacted, version) - 1 AS place
    FROM (
        SELECT old.item, old.member, tenths, version, reacted,
               coalesce(server, (SELECT min(number) FROM memberships JOIN servers ON id = server
                                 WHERE member = old.member), 0) AS server
        FROM old_ratings AS old JOIN members ON members.id = old.member
        JOIN latest ON (latest.item, latest.member, latest.kind) = (old.item, old.member, 'score')
        JOIN history ON history.id = version WHERE account
    ) WINDOW pool AS (PARTITION BY item, server)
);
DROP TABLE old_ratings;
CREATE INDEX ratings_by_member ON ratings (member);
CREATE INDEX ratings_waiting ON ratings (item) WHERE counted IS NOT tenths;

CREATE TABLE marks (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    version INTEGER NOT NULL,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
INSERT INTO marks
SELECT member, item, version FROM old_marks JOIN latest USING (member, item) WHERE kind = 'mark';
DROP TABLE old_marks;
CREATE INDEX marks_by_item ON marks (item);

-- A later rating settles a mark; clearing or undoing that rating brings the mark back.
CREATE VIEW open_marks AS
SELECT marks.member, marks.item, value AS mark, recorded_at AS marked_at
FROM marks JOIN history ON history.id = marks.version
WHERE NOT EXISTS (
    SELECT 1 FROM ratings
    WHERE item = marks.item AND member = marks.member AND version > marks.version
);

-- A review keeps its id, which old buttons carry, through every edit.
ALTER TABLE reviews ADD version INTEGER NOT NULL DEFAULT 0;
UPDATE reviews SET version = latest.version FROM latest
WHERE (latest.item, latest.member, kind) = (reviews.item, reviews.member, 'review');
ALTER TABLE reviews DROP signed;
ALTER TABLE reviews DROP shared;
ALTER TABLE reviews DROP written_at;
ALTER TABLE reviews DROP text;
UPDATE reports SET version = (
    SELECT version FROM reviews WHERE member = reports.author AND item = reports.item
);
UPDATE actions SET version = (
    SELECT version FROM reviews WHERE member = actions.member AND item = actions.item
) WHERE kind = 'hide review';

DROP TABLE latest;
