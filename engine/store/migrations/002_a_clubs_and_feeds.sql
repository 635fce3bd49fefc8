-- Clubs that members steer, and each server's feed.

ALTER TABLE clubs ADD picker TEXT NOT NULL DEFAULT 'ringo';
-- This week's ballot has been posted.
ALTER TABLE clubs ADD polled INTEGER NOT NULL DEFAULT 0;

-- A week keeps no figures: its verdict is worked out afresh, so that it obeys every erasure.
CREATE TABLE club_weeks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL,
    -- Format 1 kept neither the channel nor the date of a past pick.
    channel INTEGER,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    began_at REAL,
    -- Who nominated it.
    member INTEGER REFERENCES members ON DELETE SET NULL,
    thread INTEGER,
    -- Until its verdict is posted.
    running INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX club_weeks_by_server ON club_weeks (server);
CREATE INDEX club_weeks_by_item ON club_weeks (item);
CREATE INDEX club_weeks_by_member ON club_weeks (member) WHERE member NOT NULL;

INSERT INTO club_weeks (server, item, began_at)
SELECT server, item, (SELECT min(posted_at) FROM posts
                      WHERE (server, item) = (club_picks.server, club_picks.item))
FROM club_picks WHERE (server, item) NOT IN (SELECT server, item FROM clubs WHERE item) ORDER BY 3;
INSERT INTO club_weeks (server, channel, item, began_at, running)
SELECT server, channel, item, (SELECT max(posted_at) FROM posts
                               WHERE (channel, item) = (clubs.channel, clubs.item)), 1
FROM clubs WHERE item;
DROP TABLE club_picks;
ALTER TABLE clubs DROP item;

CREATE TABLE nominations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    nominated_at REAL NOT NULL,
    UNIQUE (channel, member)
);
CREATE INDEX nominations_by_item ON nominations (item);

CREATE TABLE votes (
    channel INTEGER NOT NULL REFERENCES clubs ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    nomination INTEGER NOT NULL REFERENCES nominations ON DELETE CASCADE,
    PRIMARY KEY (channel, member)
) WITHOUT ROWID;

-- A feed keeps no copy of what it will post, only its place in the history.
CREATE TABLE feeds (
    server INTEGER PRIMARY KEY,
    channel INTEGER NOT NULL,
    -- The last version that has had its chance.
    seen INTEGER NOT NULL,
    due_at REAL NOT NULL,
    recap_at REAL NOT NULL
);

-- What a feed has posted, so that rewording a review or rating again is not news a second time.
CREATE TABLE feed_mentions (
    server INTEGER NOT NULL REFERENCES feeds ON DELETE CASCADE,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    review INTEGER NOT NULL,
    PRIMARY KEY (member, item, server, review)
) WITHOUT ROWID;
CREATE INDEX feed_mentions_by_item ON feed_mentions (item);
