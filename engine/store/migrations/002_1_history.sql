-- Format 2 comes in parts, which run in order in one transaction. This one adds the new tables.

INSERT INTO facts VALUES ('secret', randomblob(32));
DELETE FROM facts WHERE name = 'rewritten at';

-- A server that Ringo has left and cleared keeps its number, and loses its id.
CREATE TABLE servers (number INTEGER PRIMARY KEY, id INTEGER UNIQUE, left_at REAL);
INSERT INTO servers (id)
SELECT server FROM (
    SELECT server FROM memberships UNION SELECT server FROM channels UNION SELECT server FROM clubs
    UNION SELECT server FROM posts UNION SELECT server FROM actions UNION SELECT server FROM reports
    UNION SELECT server FROM notes UNION SELECT server FROM news
) WHERE server;

ALTER TABLE memberships ADD open INTEGER NOT NULL DEFAULT 0;
ALTER TABLE memberships ADD asked INTEGER NOT NULL DEFAULT 0;
-- Those who were visible never agreed to show their scores, so they are asked at their next visit.
ALTER TABLE memberships ADD was_visible INTEGER NOT NULL DEFAULT 0;
UPDATE memberships SET was_visible = 1 WHERE member IN (SELECT id FROM members WHERE visible);
ALTER TABLE members DROP visible;
-- The last version that was recorded while the member was open somewhere. None up to it is secret.
ALTER TABLE members ADD open_until INTEGER NOT NULL DEFAULT 0;

-- Every score, mark and review that a member has given or cleared, under the entry that they
-- gave it to. A later version has a higher id.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('score', 'mark', 'review')),
    -- Tenths of a point, a mark, or a review's text. NULL clears it.
    value,
    signed INTEGER NOT NULL DEFAULT 0,
    shared INTEGER NOT NULL DEFAULT 0,
    -- For an import, the date in the file.
    given_at REAL NOT NULL,
    recorded_at REAL NOT NULL,
    -- The number of the server that it was given in.
    server INTEGER,
    upload INTEGER,
    -- The reaction that gave it, while that is showing, and whether a server saw one give it.
    reaction INTEGER REFERENCES reactions ON DELETE SET NULL,
    reacted INTEGER NOT NULL DEFAULT 0,
    -- Clearing a merged entry adds a version for each duplicate, which is undone with the first.
    part_of INTEGER,
    undone_at REAL
);

CREATE TRIGGER member_closed AFTER UPDATE OF open ON memberships WHEN OLD.open BEGIN
    UPDATE members SET open_until = (SELECT coalesce(max(id), 0) FROM history) WHERE id = OLD.member;
END;
CREATE TRIGGER member_left AFTER DELETE ON memberships WHEN OLD.open BEGIN
    UPDATE members SET open_until = (SELECT coalesce(max(id), 0) FROM history) WHERE id = OLD.member;
END;

-- The member's own name, note, year and aliases for the entry as JSON, where they are not its own.
ALTER TABLE additions ADD wording TEXT;
-- It came with an import, and goes when undoing one leaves the member with no use for it.
ALTER TABLE additions ADD imported INTEGER NOT NULL DEFAULT 0;
UPDATE additions SET imported = 1
WHERE (item, member) IN (SELECT value, member FROM uploads, json_each(added));
CREATE INDEX additions_reworded ON additions (item) WHERE wording NOT NULL;

-- A name that stays in a server, for the members who use it, after whoever added it withdrew.
CREATE TABLE kept_names (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    server INTEGER NOT NULL REFERENCES servers,
    wording TEXT,
    PRIMARY KEY (item, server)
) WITHOUT ROWID;

CREATE VIEW owners AS
SELECT item, member AS owner, wording FROM additions
UNION ALL SELECT item, -server, wording FROM kept_names;

ALTER TABLE seeds ADD upload INTEGER;
UPDATE seeds SET upload = uploads.id FROM uploads, json_each(seeded)
WHERE seeds.member = uploads.member AND item = value;
ALTER TABLE uploads ADD finished INTEGER NOT NULL DEFAULT 1;
ALTER TABLE uploads DROP added;
ALTER TABLE uploads DROP seeded;

-- Keyed hashes, by which a sanction finds its member or its entry again after their erasure.
ALTER TABLE actions ADD member_hash TEXT;
ALTER TABLE actions ADD name_hashes TEXT;
-- The moderator was not told who the member is.
ALTER TABLE actions ADD anonymous INTEGER NOT NULL DEFAULT 0;
UPDATE actions SET anonymous = 1 WHERE kind IN ('block', 'hide review') AND item;
-- The words that were hidden or reported. Versions' ids are never given out again.
ALTER TABLE actions ADD version INTEGER;
ALTER TABLE reports ADD version INTEGER;

-- From here on, `merged_into` is where a chain of merges ends, and `merges` holds each step.
WITH RECURSIVE ends(id, survivor) AS (
    SELECT id, merged_into FROM items WHERE merged_into
    UNION SELECT ends.id, merged_into FROM ends JOIN items ON items.id = survivor WHERE merged_into
)
UPDATE items SET merged_into = survivor FROM ends
WHERE ends.id = items.id AND survivor NOT IN (SELECT duplicate FROM merges);
CREATE INDEX merges_by_survivor ON merges (survivor);
