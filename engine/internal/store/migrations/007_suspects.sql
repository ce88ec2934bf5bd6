-- +goose Up
-- The input that a run or a preview last showed as suspect. A preview may come before there is a scope.
CREATE TABLE suspects (
    espo         TEXT NOT NULL,
    integration  TEXT NOT NULL,
    entity       TEXT NOT NULL,
    suspect_json TEXT NOT NULL,
    -- 1 once a run has been stopped for it.
    held         INTEGER NOT NULL,
    PRIMARY KEY (espo, integration, entity)
) STRICT;

-- The nights that rewrote one field in bulk. They outlive the history, and hold no value.
CREATE TABLE rewrites (
    scope   INTEGER NOT NULL REFERENCES scopes,
    field   TEXT NOT NULL,
    night   INTEGER NOT NULL,
    records INTEGER NOT NULL,
    PRIMARY KEY (scope, field, night)
) STRICT, WITHOUT ROWID;

-- Those of the history so far, by the guard's default limits. A source of changes is measured against all its keys.
WITH sizes AS MATERIALIZED (
    SELECT s.id AS scope, iif(i.config_json ->> 'changes_only' OR c.config_json ->> 'cursor' != '' OR c.config_json ->> 'kind' = 'webhook',
        (SELECT count(*) FROM keys WHERE scope = s.id AND record_id != ''), 0) AS known
    FROM scopes s LEFT JOIN integrations i ON i.id = s.integration LEFT JOIN connections c ON c.id = i.config_json ->> 'connection'
), nights AS MATERIALIZED (
    SELECT scope, night, max(known, max((counts_json ->> 'update') + (counts_json ->> 'unchanged'))) AS known
    FROM runs JOIN sizes USING (scope) WHERE night != 0 AND kind IN ('run', 'check')
    GROUP BY scope, night HAVING sum(counts_json ->> 'update') > 10
)
INSERT INTO rewrites
SELECT n.scope, change.value ->> 'field', n.night, count(*)
FROM nights n CROSS JOIN runs r ON (r.scope, r.night) = (n.scope, n.night)
    CROSS JOIN writes w INDEXED BY writes_by_run ON w.run = r.id CROSS JOIN json_each(w.changes_json) change
WHERE w.action = 'update' AND w.state = 'done' AND change.type = 'object' AND change.value ->> 'old' != '' AND change.value ->> 'new' != ''
GROUP BY 1, 2, 3 HAVING count(*) > 10 AND count(*) * 100 > 30 * n.known;
