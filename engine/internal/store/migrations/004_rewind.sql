-- +goose Up
-- For each field of a write, the entries that took it back and brought it back, in turn.
ALTER TABLE writes ADD COLUMN turns_json TEXT NOT NULL DEFAULT '';
-- The latest entry by which some of the write is taken back today.
ALTER TABLE writes ADD COLUMN undone_by INTEGER NOT NULL DEFAULT 0;
CREATE INDEX undone_writes ON writes (run, undone_by) WHERE undone_by != 0;

UPDATE writes SET undone_by = coalesce((SELECT max(id) FROM runs WHERE scope = writes.scope AND night = writes.night AND kind = 'undo'), run)
WHERE state = 'undone';
UPDATE writes SET turns_json = coalesce(
    nullif((SELECT json_group_object(value ->> 'field', json_array(undone_by)) FROM json_each(changes_json) WHERE type = 'object'), '{}'),
    json_object('', json_array(undone_by)))
WHERE state = 'undone';

-- The entry that a rewind went back to before.
ALTER TABLE runs ADD COLUMN rewinds_to INTEGER NOT NULL DEFAULT 0;

-- The history is whole from this time on. Once the first entry is gone, older writes may be too.
ALTER TABLE scopes ADD COLUMN kept_from INTEGER NOT NULL DEFAULT 0;
UPDATE scopes SET kept_from = coalesce((SELECT min(started_at) FROM runs WHERE scope = scopes.id), 0)
WHERE NOT EXISTS (SELECT 1 FROM runs WHERE id = 1);
