-- +goose Up
-- The calls that came with an Idempotency-Key. The key and the body are kept as digests.
CREATE TABLE calls (
    connection TEXT NOT NULL,
    key        TEXT NOT NULL,
    body       TEXT NOT NULL,
    -- The name that the body had until it was accepted. While that file exists, it was not.
    temporary  TEXT NOT NULL,
    at         INTEGER NOT NULL,
    PRIMARY KEY (connection, key)
) STRICT, WITHOUT ROWID;
