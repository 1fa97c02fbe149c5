-- +goose Up
-- The kinds of machine whose times a contest ranks together: the first to take
-- one of its jobs, and those that staff have admitted since.
CREATE TABLE machines (
    id      INTEGER PRIMARY KEY,
    contest TEXT NOT NULL,
    kind    TEXT NOT NULL,
    UNIQUE (contest, kind)
) STRICT;

CREATE TABLE drained_workers (
    name TEXT PRIMARY KEY
) STRICT;
