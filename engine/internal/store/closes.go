package store

import (
	"context"

	"nesso/engine/report"
)

// Close is a close that waits for a yes.
type Close struct {
	Identity, RecordID, Name string
	// Status is the one that the record has now. It is not stored.
	Status string
	// Night is when it first had to wait.
	Night int64
	// Shown is true when it was in the list that a person last saw.
	Shown bool
}

// Row gives the close as a person reads it.
func (c Close) Row() report.Row {
	return report.Row{Key: c.Identity, Name: c.Name, RecordID: c.RecordID, Action: report.ClosePending}
}

// Closes gives the closes that wait.
func (db *Reader) Closes(ctx context.Context, scope ScopeID) ([]Close, error) {
	return list(ctx, db, func(c *Close) []any { return []any{&c.Identity, &c.RecordID, &c.Name, &c.Night, &c.Shown} },
		`SELECT identity, record_id, name, night, shown FROM closes WHERE scope = ? ORDER BY identity`, scope)
}

// AwaitClose makes a close wait, unless it already does.
func (tx *Tx) AwaitClose(scope ScopeID, c Close) {
	tx.exec(`INSERT INTO closes (scope, identity, record_id, name, night) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET record_id = excluded.record_id, name = excluded.name`, scope, c.Identity, c.RecordID, c.Name, c.Night)
}

// ShowClose notes that a person has seen a close.
func (tx *Tx) ShowClose(scope ScopeID, identity string) {
	tx.exec(`UPDATE closes SET shown = 1 WHERE scope = ? AND identity = ?`, scope, identity)
}

// EndClose stops a close from waiting.
func (tx *Tx) EndClose(scope ScopeID, identity string) {
	tx.exec(`DELETE FROM closes WHERE scope = ? AND identity = ?`, scope, identity)
}
