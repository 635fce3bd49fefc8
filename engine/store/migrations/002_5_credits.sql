-- The artists of a joint credit after the first, who is the album's `artist`.
CREATE TABLE credits (
    album INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    artist INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    position INTEGER NOT NULL,
    -- The import that added it to an album that was there already. It goes when that is undone.
    upload INTEGER REFERENCES uploads ON DELETE CASCADE,
    PRIMARY KEY (album, artist)
) WITHOUT ROWID;
CREATE INDEX credits_by_artist ON credits (artist);
CREATE INDEX credits_by_upload ON credits (upload) WHERE upload NOT NULL;

-- What a member's import says an entry is: another service's id for it, such as 'imdb:tt0133093',
-- or a name that they were asked about. It goes when the import is undone.
CREATE TABLE identifiers (
    identifier TEXT NOT NULL,
    upload INTEGER NOT NULL REFERENCES uploads ON DELETE CASCADE,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (identifier, upload)
) WITHOUT ROWID;
CREATE INDEX identifiers_by_upload ON identifiers (upload);
CREATE INDEX identifiers_by_item ON identifiers (item);

-- Pairs that the operator has said are two records, the lower id first.
CREATE TABLE kept_apart (
    one INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;
CREATE INDEX kept_apart_by_other ON kept_apart (other);

-- The service joins what format 1 split, once it has the catalogue in memory.
INSERT INTO facts SELECT 'merges due', 1 WHERE EXISTS (SELECT 1 FROM items);
