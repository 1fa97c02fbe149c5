-- +goose Up
-- A final's runs are jobs. This holds the rest of it, and where the reveal stands.
CREATE TABLE finales (
    contest   TEXT PRIMARY KEY,
    kit       TEXT NOT NULL,    -- the digest of the kit that the final began under
    published INTEGER NOT NULL, -- the final's results are public
    stage     TEXT NOT NULL,    -- empty without a reveal
    top       INTEGER NOT NULL, -- how many places the reveal goes through
    below     INTEGER NOT NULL, -- the best submission whose place has been given, or 0
    withheld  TEXT              -- the submissions whose places are still to come, as JSON
) STRICT;
