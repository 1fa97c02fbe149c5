-- +goose Up
-- Empty in a contest that lists no languages.
ALTER TABLE submissions ADD COLUMN language TEXT NOT NULL DEFAULT '';
