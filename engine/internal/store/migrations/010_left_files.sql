-- +goose Up
-- The files that an integration has finished with, and has left in their folder for another.
CREATE TABLE left_files (
    scope     INTEGER NOT NULL REFERENCES scopes,
    name      TEXT NOT NULL,
    mod_time  INTEGER NOT NULL,
    -- The content as the integration left it, and as it is since another has written back to it.
    left_as   TEXT NOT NULL,
    digest    TEXT NOT NULL,
    set_aside INTEGER NOT NULL,
    -- Its name in elaborati or sospetti, once it has moved.
    moved_as  TEXT NOT NULL,
    PRIMARY KEY (scope, name, mod_time, left_as)
) STRICT;
