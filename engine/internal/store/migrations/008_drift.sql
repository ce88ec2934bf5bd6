-- +goose Up
-- Memory is filed under the API user's id alone, no longer under "address id". Where one Espo was known at
-- several addresses, the memory of the connected one is kept, or else the newest.
UPDATE scopes SET espo = substr(espo, instr(espo, ' ') + 1) WHERE id IN (
    SELECT first_value(id) OVER (
        PARTITION BY substr(espo, instr(espo, ' ') + 1), integration, entity
        ORDER BY espo IS (SELECT (value ->> 'url') || ' ' || (value ->> 'user_id') FROM settings WHERE name = 'espo') DESC, id DESC
    ) FROM scopes
);

-- The turn with which a run signed its writes, or 0.
ALTER TABLE runs ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
CREATE INDEX latest_changes ON writes (scope, id) WHERE action != 'create';

-- The source-owned fields that people have edited in Espo.
CREATE TABLE drift (
    scope       INTEGER NOT NULL REFERENCES scopes,
    identity    TEXT NOT NULL,
    field       TEXT NOT NULL,
    record_id   TEXT NOT NULL,
    name        TEXT NOT NULL,
    change_json TEXT NOT NULL,
    since       INTEGER NOT NULL,
    PRIMARY KEY (scope, identity, field)
) STRICT;

-- Where Espo's keyed records are known to differ from the table of keys, so that one count can tell of news.
CREATE TABLE mismatches (
    scope     INTEGER NOT NULL REFERENCES scopes,
    identity  TEXT NOT NULL,
    record_id TEXT NOT NULL,
    in_espo   INTEGER NOT NULL,
    PRIMARY KEY (scope, identity, record_id)
) STRICT, WITHOUT ROWID;
