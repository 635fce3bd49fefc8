-- The row that stands for each entry of the atlas. Lists of ids are separated by commas.
CREATE TABLE atlas_entries (
    item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    domain TEXT NOT NULL,
    key TEXT NOT NULL,
    -- From 1 to 5, or 0.
    acclaim INTEGER NOT NULL,
    -- Each is `id << 8 | strength`, with strengths up to 255.
    links TEXT NOT NULL
);

CREATE TABLE scenes (domain TEXT NOT NULL, name TEXT NOT NULL, members TEXT NOT NULL);

-- Fame and links that were measured on real listeners, and extend the atlas.
CREATE TABLE measured (
    item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    fame REAL NOT NULL,
    links TEXT NOT NULL,
    -- The entry came with them, and goes with them unless somebody has a use for it.
    brought INTEGER NOT NULL
);

-- The member named it as a favourite.
ALTER TABLE seeds ADD favourite INTEGER NOT NULL DEFAULT 0;
