-- +goose Up
-- Of a ticket's submissions, the one with the highest number was chosen last.
ALTER TABLE submissions ADD COLUMN chosen INTEGER NOT NULL DEFAULT 0;
