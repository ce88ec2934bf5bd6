-- +goose Up
-- The file, or the connection, and the line that a write's values came from. Older writes have neither.
ALTER TABLE writes ADD COLUMN file TEXT NOT NULL DEFAULT '';
ALTER TABLE writes ADD COLUMN line INTEGER NOT NULL DEFAULT 0;

-- What a run read, as a report.Input.
ALTER TABLE runs ADD COLUMN input_json TEXT NOT NULL DEFAULT '{}';
