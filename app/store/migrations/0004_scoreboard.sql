-- +goose Up

-- When staff closed it ahead of its deadline.
ALTER TABLE contests ADD COLUMN closed_at INTEGER;
-- The configured dates that were last in force, so that a start can tell what an edit changes. NULL if unknown.
ALTER TABLE contests ADD COLUMN configured_opens_at INTEGER;
ALTER TABLE contests ADD COLUMN configured_freezes_at INTEGER;
ALTER TABLE contests ADD COLUMN configured_closes_at INTEGER;

ALTER TABLE tickets ADD COLUMN hidden_reason TEXT NOT NULL DEFAULT '';
CREATE INDEX hidden_tickets ON tickets (contest) WHERE hidden_reason <> '';

-- A contest.Breakdown. The next migration, which is written in Go, fills it in.
ALTER TABLE jobs ADD COLUMN breakdown BLOB;

-- A reveal keeps its step and who is in it. Each run of a final has the revision that it ran under.
ALTER TABLE finales ADD COLUMN step INTEGER NOT NULL DEFAULT 0;
ALTER TABLE finales ADD COLUMN lineup TEXT; -- JSON
UPDATE finales SET
    step = CASE stage
        WHEN 'places' THEN 1 + top - ifnull(json_array_length(withheld), 0)
        WHEN 'race' THEN top + 2
        WHEN 'podium' THEN max(top, 1) + 3
        ELSE 0 END,
    top = iif(stage = '', 0, max(top, 1));
ALTER TABLE finales DROP COLUMN kit;
ALTER TABLE finales DROP COLUMN stage;
ALTER TABLE finales DROP COLUMN below;
ALTER TABLE finales DROP COLUMN withheld;
