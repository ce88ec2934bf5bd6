-- +goose Up
-- The query of an outbound address may hold a token, so such an address is a secret, and only what comes before its query is shown.
UPDATE connections SET config_json = json_set(config_json, '$.secret_url', config_json ->> 'url')
WHERE config_json ->> 'url' GLOB '*[?]?*' AND config_json ->> 'kind' = 'http';

UPDATE connections
SET config_json = json_set(config_json, '$.url', substr(config_json ->> 'url', 1, instr(config_json ->> 'url', '?')) || '…')
WHERE config_json ->> 'url' GLOB '*[?]?*';
