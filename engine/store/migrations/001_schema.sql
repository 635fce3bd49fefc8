-- Times are Unix seconds. Servers, channels, messages and accounts are Discord's ids.
-- Whatever belongs to a member cascades from `members`, so that erasing them is one DELETE.

CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Outside panels. The fingerprint is of the ratings, so it outlives a change of file name.
CREATE TABLE panels (
    name TEXT PRIMARY KEY,
    domain TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    scale TEXT NOT NULL,
    UNIQUE (domain, fingerprint)
) WITHOUT ROWID;

CREATE TABLE members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER UNIQUE,
    -- Outsiders have a panel and a label in it, and never an account.
    panel TEXT,
    label TEXT,
    -- Random, so the list of erasures can point into old backups without naming anyone.
    ticket TEXT NOT NULL DEFAULT (lower(hex(randomblob(12)))),
    joined_at REAL,
    visible INTEGER NOT NULL DEFAULT 0,
    greeted INTEGER NOT NULL DEFAULT 0,
    missed_digest INTEGER NOT NULL DEFAULT 0,
    dm_channel INTEGER,
    UNIQUE (panel, label),
    CHECK ((account IS NULL) != (panel IS NULL))
);

CREATE TABLE memberships (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    server INTEGER NOT NULL,
    PRIMARY KEY (member, server)
) WITHOUT ROWID;

CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    domain TEXT NOT NULL,
    artist INTEGER REFERENCES items,
    name TEXT NOT NULL,
    note TEXT NOT NULL DEFAULT '',
    year INTEGER,
    -- One a line.
    genres TEXT NOT NULL DEFAULT '',
    aliases TEXT NOT NULL DEFAULT '',
    fame REAL NOT NULL DEFAULT 0,
    confirmed INTEGER NOT NULL,
    -- The outside panel that brought it, and takes it away again if nobody has used it.
    panel TEXT,
    mbid TEXT,
    looked_up_at REAL,
    merged_into INTEGER REFERENCES items,
    removed INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX items_by_artist ON items (artist) WHERE artist IS NOT NULL;
CREATE INDEX items_by_survivor ON items (merged_into) WHERE merged_into IS NOT NULL;

-- Who added an unconfirmed item; it is seen only in their servers.
CREATE TABLE additions (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    PRIMARY KEY (item, member)
) WITHOUT ROWID;
CREATE INDEX additions_by_member ON additions (member);

CREATE TABLE ratings (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    tenths INTEGER NOT NULL CHECK (tenths BETWEEN 10 AND 100),
    rated_at REAL NOT NULL DEFAULT 0,
    -- The reaction or the upload that set this score, if one did.
    reaction INTEGER,
    upload INTEGER,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
CREATE INDEX ratings_by_item ON ratings (item, member, tenths);

CREATE TABLE marks (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    mark TEXT NOT NULL CHECK (mark IN ('must', 'never', 'unknown')),
    marked_at REAL NOT NULL,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
CREATE INDEX marks_by_item ON marks (item);

-- A later rating settles a mark; clearing that rating brings the mark back.
CREATE VIEW open_marks AS
SELECT marks.* FROM marks LEFT JOIN ratings USING (member, item)
WHERE rated_at IS NULL OR rated_at <= marked_at;

CREATE TABLE suggested (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
CREATE INDEX suggested_by_item ON suggested (item);

CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    signed INTEGER NOT NULL DEFAULT 0,
    shared INTEGER NOT NULL DEFAULT 1,
    written_at REAL NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (member, item)
);
CREATE INDEX reviews_by_item ON reviews (item);

-- A member's imports. The marks and reviews that one brought bear its `made_at` until changed.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    source TEXT NOT NULL,
    made_at REAL NOT NULL,
    -- JSON lists of the items that it made the member's additions, and their interview's seeds.
    added TEXT NOT NULL,
    seeded TEXT NOT NULL
);
CREATE INDEX uploads_by_member ON uploads (member);

-- What an import overwrote, kept for its undo.
CREATE TABLE replaced_ratings (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    replaced_by INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    tenths INTEGER NOT NULL,
    rated_at REAL NOT NULL,
    reaction INTEGER,
    upload INTEGER,
    PRIMARY KEY (member, item, replaced_by)
) WITHOUT ROWID;
CREATE INDEX replaced_ratings_by_item ON replaced_ratings (item);

CREATE TABLE replaced_reviews (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    replaced_by INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    signed INTEGER NOT NULL,
    shared INTEGER NOT NULL,
    written_at REAL NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (member, item, replaced_by)
);
CREATE INDEX replaced_reviews_by_item ON replaced_reviews (item);

-- Deleting a review deletes its earlier wordings too.
CREATE TRIGGER review_deleted AFTER DELETE ON reviews BEGIN
    DELETE FROM replaced_reviews WHERE member = OLD.member AND item = OLD.item;
END;

CREATE TABLE liked_genres (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    domain TEXT NOT NULL,
    genre TEXT NOT NULL,
    PRIMARY KEY (member, domain, genre)
) WITHOUT ROWID;

-- What the interview asks first, from a member's playlists and listening history.
CREATE TABLE seeds (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    position INTEGER NOT NULL,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
CREATE INDEX seeds_by_item ON seeds (item);

-- Outsiders' favourites and similar-artist links inform relevance; they never become scores.
CREATE TABLE listens (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
CREATE INDEX listens_by_item ON listens (item);

CREATE TABLE similar (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (item, other)
) WITHOUT ROWID;
CREATE INDEX similar_by_other ON similar (other);

CREATE TABLE listening_links (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    url TEXT NOT NULL,
    PRIMARY KEY (item, url)
) WITHOUT ROWID;

CREATE TABLE posts (
    message INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    server INTEGER,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    posted_at REAL NOT NULL,
    -- When someone who had reacted here was last erased; their reaction may still be showing.
    erased_at REAL
);
CREATE INDEX posts_by_item ON posts (item);

-- Each reaction remembers what it replaced, so removing them in any order unwinds correctly.
CREATE TABLE reactions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    message INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    score INTEGER NOT NULL,
    tenths_before INTEGER,
    reaction_before INTEGER,
    UNIQUE (message, member, score)
);
CREATE INDEX reactions_by_member ON reactions (member);

CREATE TABLE gatherings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    domain TEXT NOT NULL,
    albums INTEGER NOT NULL,
    genre TEXT NOT NULL,
    opened_at REAL NOT NULL
);

CREATE TABLE guests (
    gathering INTEGER NOT NULL REFERENCES gatherings ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    PRIMARY KEY (gathering, member)
) WITHOUT ROWID;

CREATE TABLE subscriptions (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    domain TEXT NOT NULL,
    days INTEGER NOT NULL,
    due_at REAL NOT NULL,
    sent_at REAL NOT NULL DEFAULT 0,
    paused INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (member, domain)
) WITHOUT ROWID;
CREATE INDEX subscriptions_by_time ON subscriptions (due_at) WHERE NOT paused;

CREATE TABLE channels (channel INTEGER PRIMARY KEY, server INTEGER NOT NULL, domain TEXT NOT NULL);

CREATE TABLE news (
    server INTEGER PRIMARY KEY,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    text TEXT NOT NULL,
    written_at REAL NOT NULL
);

CREATE TABLE clubs (
    channel INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    domain TEXT NOT NULL,
    due_at REAL NOT NULL,
    retry_at REAL,
    -- This week's pick, until its verdict is posted.
    item INTEGER REFERENCES items ON DELETE SET NULL
);

CREATE TABLE club_picks (
    server INTEGER NOT NULL,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (server, item)
) WITHOUT ROWID;

CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    approved INTEGER NOT NULL DEFAULT 0,
    text TEXT NOT NULL
);
CREATE INDEX notes_by_item ON notes (item);

CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Without a server it is the operator's.
    server INTEGER,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER REFERENCES items ON DELETE CASCADE,
    -- Set when the report is about this member's review of the item.
    author INTEGER REFERENCES members ON DELETE CASCADE,
    text TEXT NOT NULL
);

-- The moderators' log. A hide or a block is in force for as long as its row is not undone.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER,
    moderator INTEGER REFERENCES members ON DELETE SET NULL,
    kind TEXT NOT NULL,
    item INTEGER REFERENCES items ON DELETE CASCADE,
    member INTEGER REFERENCES members ON DELETE SET NULL,
    detail TEXT NOT NULL DEFAULT '',
    -- What an undo needs: an item's columns as JSON, or a note's id.
    before,
    acted_at REAL NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX actions_by_item ON actions (item);

-- What a merge joined: the pair that the operator named, and their albums of the same title.
CREATE TABLE merges (
    action INTEGER NOT NULL REFERENCES actions ON DELETE CASCADE,
    duplicate INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    survivor INTEGER NOT NULL REFERENCES items ON DELETE CASCADE
);

-- A member's rows in one table as they stood before a merge, as JSON, oldest first.
CREATE TABLE merged_rows (
    duplicate INTEGER NOT NULL REFERENCES merges ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    source TEXT NOT NULL,
    rows TEXT NOT NULL,
    PRIMARY KEY (duplicate, member, source)
) WITHOUT ROWID;
