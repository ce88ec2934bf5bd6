-- +goose Up
-- This flag is plan.FirstReading. Every hash stored so far is of cells as the first release read them.
UPDATE keys SET flags = flags | (1 << 15) WHERE hash != 0;
