-- What one member has recommended to another. `member` received it.
CREATE TABLE recommendations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    sender INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    server INTEGER NOT NULL,
    note TEXT NOT NULL,
    sent_at REAL NOT NULL,
    -- The last id in `history` when it was sent. A later score settles it.
    after_version INTEGER NOT NULL,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    dismissed INTEGER NOT NULL DEFAULT 0,
    -- Its recipient wants no more from its sender.
    muted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX recommendations_by_member ON recommendations (member, sender);
CREATE INDEX recommendations_by_sender ON recommendations (sender);
CREATE INDEX recommendations_by_item ON recommendations (item);

ALTER TABLE members ADD takes_recommendations INTEGER NOT NULL DEFAULT 1;
-- One has arrived that they have yet to be told of.
ALTER TABLE members ADD recommended_to INTEGER NOT NULL DEFAULT 0;

-- The favourites that a member has been asked to review, so that each is asked about once.
CREATE TABLE review_prompts (
    member INTEGER NOT NULL REFERENCES members ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    asked_at REAL NOT NULL,
    PRIMARY KEY (member, item)
) WITHOUT ROWID;
CREATE INDEX review_prompts_by_item ON review_prompts (item);
