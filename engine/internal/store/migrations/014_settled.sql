-- +goose Up
-- The last person who is known to have saved the record, and when. Nesso's own next write would hide that.
ALTER TABLE conflicts ADD COLUMN saved_json TEXT NOT NULL DEFAULT '';

-- The last settled conflict of each field, so that the choice can be taken back. id is the one it had in the queue.
CREATE TABLE settled (
    id          INTEGER PRIMARY KEY,
    scope       INTEGER NOT NULL REFERENCES scopes,
    identity    TEXT NOT NULL,
    field       TEXT NOT NULL,
    record_id   TEXT NOT NULL,
    name        TEXT NOT NULL,
    change_json TEXT NOT NULL,
    since       INTEGER NOT NULL,
    saved_json  TEXT NOT NULL,
    kept        TEXT NOT NULL,
    -- The journal entry that wrote the choice, or 0 when nothing was written.
    run         INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    UNIQUE (scope, identity, field)
) STRICT;
