-- The name under which a member's listening can be read at another service.
CREATE TABLE listening_accounts (
    member INTEGER PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    service TEXT NOT NULL,
    username TEXT NOT NULL,
    -- When the service was last asked, and why that failed if it did.
    asked_at REAL NOT NULL,
    trouble TEXT NOT NULL DEFAULT ''
);

-- What they play most. It never becomes a score, and goes with the link.
CREATE TABLE plays (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    plays INTEGER NOT NULL,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
CREATE INDEX plays_by_item ON plays (item);

CREATE INDEX listening_links_by_url ON listening_links (url);
