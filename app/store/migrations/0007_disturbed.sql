-- +goose Up

-- No clean run could be had for the job's time.
ALTER TABLE jobs ADD COLUMN disturbed INTEGER NOT NULL DEFAULT 0;
