-- +goose Up
-- Times are Unix milliseconds, and 0 means never.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE connections (
    id          TEXT PRIMARY KEY,
    config_json TEXT NOT NULL
) STRICT;

CREATE TABLE integrations (
    id          TEXT PRIMARY KEY,
    config_json TEXT NOT NULL,
    saved_at    INTEGER NOT NULL,
    read_mode   INTEGER NOT NULL DEFAULT 0,
    paused      INTEGER NOT NULL DEFAULT 0,
    previewed   INTEGER NOT NULL DEFAULT 0,
    -- The place in the activation plan, from 1; 0 is outside it.
    plan_step   INTEGER NOT NULL DEFAULT 0,
    confirmed   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- All memory belongs to one integration, on one entity, in one Espo.
CREATE TABLE scopes (
    id            INTEGER PRIMARY KEY,
    espo          TEXT NOT NULL,
    integration   TEXT NOT NULL,
    entity        TEXT NOT NULL,
    state_json    TEXT NOT NULL DEFAULT '{}',
    -- A night is what one undo takes back. It is numbered after its first run.
    last_night    INTEGER NOT NULL DEFAULT 0,
    undone_night  INTEGER NOT NULL DEFAULT 0,
    UNIQUE (espo, integration, entity)
) STRICT;

CREATE TABLE keys (
    scope       INTEGER NOT NULL,
    identity    TEXT NOT NULL,
    record_id   TEXT NOT NULL DEFAULT '',
    hash        INTEGER NOT NULL DEFAULT 0,
    flags       INTEGER NOT NULL DEFAULT 0,
    fields_json TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (scope, identity)
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    scope       INTEGER NOT NULL REFERENCES scopes,
    kind        TEXT NOT NULL,
    automatic   INTEGER NOT NULL,
    language    TEXT NOT NULL,
    night       INTEGER NOT NULL DEFAULT 0,
    status      TEXT NOT NULL,
    idle        INTEGER NOT NULL DEFAULT 0,
    cancelled   INTEGER NOT NULL DEFAULT 0,
    started_at  INTEGER NOT NULL,
    finished_at INTEGER NOT NULL DEFAULT 0,
    counts_json TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX runs_by_scope ON runs (scope, id);

CREATE TABLE sentences (
    id       INTEGER PRIMARY KEY,
    run      INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- Set when the sentence may quote that key's values, so that Forget finds it.
    identity TEXT NOT NULL,
    text     TEXT NOT NULL
) STRICT;
CREATE INDEX sentences_by_run ON sentences (run);

-- A write is noted as an intent before it leaves, and becomes history when it is known to have landed.
CREATE TABLE writes (
    id           INTEGER PRIMARY KEY,
    run          INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    scope        INTEGER NOT NULL,
    night        INTEGER NOT NULL,
    identity     TEXT NOT NULL,
    record_id    TEXT NOT NULL,
    name         TEXT NOT NULL,
    action       TEXT NOT NULL,
    changes_json TEXT NOT NULL,
    state        TEXT NOT NULL CHECK (state IN ('intent', 'done', 'undone')),
    -- What to remember if the intent turns out to have landed.
    intent_json  TEXT NOT NULL,
    at           INTEGER NOT NULL
) STRICT;
CREATE INDEX writes_by_run ON writes (run);
CREATE INDEX writes_by_key ON writes (scope, identity);
CREATE INDEX open_intents ON writes (scope) WHERE state = 'intent';

-- The bulk lane's CSV files, from their upload until they have been removed from Espo.
CREATE TABLE uploads (
    scope         INTEGER NOT NULL REFERENCES scopes,
    attachment_id TEXT NOT NULL,
    at            INTEGER NOT NULL,
    PRIMARY KEY (scope, attachment_id)
) STRICT;

CREATE TABLE conflicts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    scope       INTEGER NOT NULL REFERENCES scopes,
    identity    TEXT NOT NULL,
    field       TEXT NOT NULL,
    record_id   TEXT NOT NULL,
    name        TEXT NOT NULL,
    change_json TEXT NOT NULL,
    since       INTEGER NOT NULL,
    -- A run found another value in Espo than the one that was last listed.
    unseen      INTEGER NOT NULL DEFAULT 0,
    UNIQUE (scope, identity, field)
) STRICT;

CREATE TABLE rejects (
    scope       INTEGER NOT NULL REFERENCES scopes,
    -- The identity; for a reject that has none to trust, '' and what tells it from the others.
    identity    TEXT NOT NULL,
    place       TEXT NOT NULL,
    reject_json TEXT NOT NULL,
    row_json    TEXT NOT NULL,
    first_seen  INTEGER NOT NULL,
    last_seen   INTEGER NOT NULL,
    last_run    INTEGER NOT NULL,
    PRIMARY KEY (scope, identity, place)
) STRICT;

CREATE TABLE closes (
    scope     INTEGER NOT NULL REFERENCES scopes,
    identity  TEXT NOT NULL,
    record_id TEXT NOT NULL,
    name      TEXT NOT NULL,
    night     INTEGER NOT NULL,
    shown     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (scope, identity)
) STRICT;

-- The row to try again is the key's open reject, which a newer row always replaces or ends.
CREATE TABLE retries (
    scope    INTEGER NOT NULL REFERENCES scopes,
    identity TEXT NOT NULL,
    hash     INTEGER NOT NULL,
    night    INTEGER NOT NULL,
    state    TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    next_at  INTEGER NOT NULL,
    PRIMARY KEY (scope, identity)
) STRICT;
