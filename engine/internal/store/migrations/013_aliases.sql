-- +goose Up
-- An alias is a code that stands for the record of another code of the same integration, which is no alias itself.
CREATE TABLE aliases (
    scope    INTEGER NOT NULL REFERENCES scopes,
    identity TEXT NOT NULL,
    target   TEXT NOT NULL,
    since    INTEGER NOT NULL,
    PRIMARY KEY (scope, identity)
) STRICT;
