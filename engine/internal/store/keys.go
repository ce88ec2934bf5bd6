package store

import (
	"context"
	"database/sql"

	"nesso/engine/internal/plan"
)

// EachKey calls key for every key of a scope. known is true when the key has a record.
func (db *Reader) EachKey(ctx context.Context, scope ScopeID, key func(identity string, hash plan.Hash, flags plan.Flags, known bool)) error {
	var identity string
	var hash, flags, known int64
	return db.each(ctx, func(rows *sql.Rows) error {
		if err := rows.Scan(&identity, &hash, &flags, &known); err != nil {
			return err
		}
		key(identity, plan.Hash(hash), plan.Flags(flags), known != 0)
		return nil
	}, `SELECT identity, hash, flags, record_id != '' FROM keys WHERE scope = ?`, scope)
}

// Memories gives what is remembered of some keys. An unknown one has the zero Memory.
func (db *Reader) Memories(ctx context.Context, scope ScopeID, identities []string) (map[string]plan.Memory, error) {
	memories := make(map[string]plan.Memory, len(identities))
	err := db.each(ctx, func(rows *sql.Rows) error {
		var identity string
		var m plan.Memory
		err := rows.Scan(&identity, &m.RecordID, &m.Hash, &m.Flags, decoded{&m.Fields}, decoded{&m.Queued})
		memories[identity] = m
		return err
	}, `SELECT identity, record_id, hash, flags, fields_json,
		(SELECT json_group_array(field) FROM conflicts c WHERE c.scope = keys.scope AND c.identity = keys.identity) FROM keys
		WHERE scope = ? AND identity IN (SELECT value FROM json_each(?))`, scope, encode(identities))
	return memories, err
}

// CountKeys counts a scope's keys.
func (db *Reader) CountKeys(ctx context.Context, scope ScopeID) (int, error) {
	var n int
	err := db.sql.QueryRowContext(ctx, `SELECT count(*) FROM keys WHERE scope = ?`, scope).Scan(&n)
	return n, db.explain(err)
}

// OpenKeys counts the keys whose record Nesso has not closed.
func (db *Reader) OpenKeys(ctx context.Context, scope ScopeID) (int, error) {
	var n int
	err := db.sql.QueryRowContext(ctx, `SELECT count(*) FROM keys WHERE scope = ? AND record_id != '' AND flags & ? = 0`,
		scope, plan.Closed|plan.Ignored).Scan(&n)
	return n, db.explain(err)
}

// HasKeys says whether an integration has given any record a key, in any Espo.
func (db *Reader) HasKeys(ctx context.Context, integration string) (bool, error) {
	var found bool
	err := db.sql.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM keys
		WHERE scope IN (SELECT id FROM scopes WHERE integration = ?) AND record_id != '')`, integration).Scan(&found)
	return found, db.explain(err)
}

// Remember replaces what is remembered of a key.
func (tx *Tx) Remember(scope ScopeID, identity string, m plan.Memory) {
	var fields string
	if len(m.Fields) > 0 {
		fields = encode(m.Fields)
	}
	tx.exec(`INSERT OR REPLACE INTO keys VALUES (?, ?, ?, ?, ?, ?)`, scope, identity, m.RecordID, int64(m.Hash), int64(m.Flags), fields)
}

// Flag sets and clears flags of a key.
func (tx *Tx) Flag(scope ScopeID, identity string, set, unset plan.Flags) {
	tx.exec(`INSERT INTO keys (scope, identity, flags) VALUES (?1, ?2, ?3)
		ON CONFLICT DO UPDATE SET flags = flags & ~?4 | ?3`, scope, identity, int64(set), int64(unset))
}

// EraseHash has the next run compare a key afresh.
func (tx *Tx) EraseHash(scope ScopeID, identity string) {
	tx.exec(`UPDATE keys SET hash = 0 WHERE scope = ? AND identity = ?`, scope, identity)
}

// moveKey forgets a key whose record has moved to another, which takes over its history, conflicts and corrections.
func (tx *Tx) moveKey(scope ScopeID, identity, movedTo string) {
	tx.exec(`DELETE FROM keys WHERE scope = ? AND identity = ?`, scope, identity)
	tx.exec(`UPDATE writes SET identity = ? WHERE scope = ? AND identity = ?`, movedTo, scope, identity)
	tx.exec(`UPDATE OR REPLACE conflicts SET identity = ? WHERE scope = ? AND identity = ?`, movedTo, scope, identity)
	tx.exec(`UPDATE OR REPLACE settled SET identity = ? WHERE scope = ? AND identity = ?`, movedTo, scope, identity)
	tx.exec(`UPDATE OR IGNORE corrections SET identity = ? WHERE scope = ? AND identity = ?`, movedTo, scope, identity)
	tx.exec(`DELETE FROM cell_rejects WHERE scope = ? AND identity = ?`, scope, identity)
	tx.moveAliases(scope, identity, movedTo)
	tx.EndClose(scope, identity)
}
