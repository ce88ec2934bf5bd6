-- +goose Up
-- The records that an integration with new_for has sent, or that a person told it to leave out.
CREATE TABLE sent_records (
    scope     INTEGER NOT NULL REFERENCES scopes,
    record_id TEXT NOT NULL,
    PRIMARY KEY (scope, record_id)
) STRICT, WITHOUT ROWID;
