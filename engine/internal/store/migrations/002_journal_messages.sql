-- +goose Up
-- The message behind a sentence, so that each program can word it its own way. Older sentences have only their text.
ALTER TABLE sentences ADD COLUMN message_json TEXT NOT NULL DEFAULT '{}';
