package store

import (
	"context"
	"database/sql"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// Aliases lists a scope's aliases, by code.
func (db *Reader) Aliases(ctx context.Context, scope ScopeID) ([]report.Alias, error) {
	return list(ctx, db, func(a *report.Alias) []any { return []any{&a.Key, &a.Of, moment{&a.Since}} },
		`SELECT identity, target, since FROM aliases WHERE scope = ? ORDER BY identity`, scope)
}

// AliasesOn gives the aliases of every integration in one Espo, by entity and then by key prefix.
func (db *Reader) AliasesOn(ctx context.Context, espo string) (map[string]map[string]plan.Aliases, error) {
	all := map[string]map[string]plan.Aliases{}
	err := db.each(ctx, func(rows *sql.Rows) error {
		var entity, prefix, identity, target string
		if err := rows.Scan(&entity, &prefix, &identity, &target); err != nil {
			return err
		}
		if all[entity] == nil {
			all[entity] = map[string]plan.Aliases{}
		}
		if all[entity][prefix] == nil {
			all[entity][prefix] = plan.Aliases{}
		}
		all[entity][prefix][identity] = target
		return nil
	}, `SELECT entity, integration || ':', identity, target FROM aliases JOIN scopes ON id = scope WHERE espo = ?`, espo)
	return all, err
}

// AddAlias makes a code, and those that were its aliases, stand for the record of target.
func (tx *Tx) AddAlias(scope ScopeID, identity, target string, now time.Time) {
	tx.DropAlias(scope, target)
	tx.exec(`UPDATE aliases SET target = ? WHERE scope = ? AND target = ?`, target, scope, identity)
	tx.exec(`INSERT OR REPLACE INTO aliases VALUES (?, ?, ?, ?)`, scope, identity, target, now.UnixMilli())
	tx.EndClose(scope, target) // the next list says whether the alias keeps it open
}

// DropAlias makes an alias a code like any other.
func (tx *Tx) DropAlias(scope ScopeID, identity string) {
	tx.exec(`DELETE FROM aliases WHERE scope = ? AND identity = ?`, scope, identity)
}

// Retire ends all that waits for a code whose row is to write nothing. Its record's id stays in the memory, so
// that without the alias the row is rejected as gone again, and not created.
func (tx *Tx) Retire(scope ScopeID, identity string) {
	tx.exec(`UPDATE keys SET hash = 0, flags = flags & ~? WHERE scope = ? AND identity = ?`, int64(plan.Ignored|plan.CreateAnyway), scope, identity)
	tx.exec(`DELETE FROM conflicts WHERE scope = ? AND identity = ?`, scope, identity)
	tx.DropReject(scope, identity)
	tx.DropDrift(scope, identity)
	tx.EndClose(scope, identity)
}

// moveAliases has aliases follow a record to its new code. If that was one of them, the two codes change places.
func (tx *Tx) moveAliases(scope ScopeID, old, moved string) {
	tx.exec(`UPDATE OR REPLACE aliases SET identity = ?2 WHERE scope = ?1 AND identity = ?3 AND target = ?2`, scope, old, moved)
	tx.exec(`UPDATE aliases SET target = ? WHERE scope = ? AND target = ?`, moved, scope, old)
}
