-- +goose Up
-- The cells that a row was written without. text tells a new one from the one that was there before.
CREATE TABLE cell_rejects (
    scope       INTEGER NOT NULL REFERENCES scopes,
    identity    TEXT NOT NULL,
    field       TEXT NOT NULL,
    text        TEXT NOT NULL,
    reject_json TEXT NOT NULL,
    row_json    TEXT NOT NULL,
    first_seen  INTEGER NOT NULL,
    last_seen   INTEGER NOT NULL,
    PRIMARY KEY (scope, identity, field)
) STRICT;

CREATE TABLE corrections (
    scope           INTEGER NOT NULL REFERENCES scopes,
    identity        TEXT NOT NULL,
    column_key      TEXT NOT NULL,
    correction_json TEXT NOT NULL,
    since           INTEGER NOT NULL,
    -- No run has looked at the key's row since.
    waiting         INTEGER NOT NULL,
    PRIMARY KEY (scope, identity, column_key)
) STRICT;
