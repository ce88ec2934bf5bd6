package store

import (
	"context"
	"time"

	"nesso/engine/report"
)

// Settled is a conflict as it stood when a person chose.
type Settled struct {
	Conflict
	Kept report.Kept
	// Run is the journal entry that wrote the choice, or 0 when nothing was written.
	Run int64
	At  time.Time
}

// Settle ends an entry of the queue, and keeps it in the place of its field's last settled one.
func (tx *Tx) Settle(s Settled) {
	tx.exec(`INSERT OR REPLACE INTO settled VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, s.ID, s.Scope, s.Identity, s.Change.Field,
		s.RecordID, s.Name, encode(s.Change), s.Since.UnixMilli(), encode(s.Saved), string(s.Kept), s.Run, s.At.UnixMilli())
	tx.EndConflict(s.Scope, s.Identity, s.Change.Field)
}

// Unsettle puts an entry back in the queue, under its old number.
func (tx *Tx) Unsettle(id int64) {
	const columns = `id, scope, identity, field, record_id, name, change_json, since, saved_json`
	tx.exec(`INSERT OR IGNORE INTO conflicts (`+columns+`) SELECT `+columns+` FROM settled WHERE id = ?`, id)
	tx.exec(`DELETE FROM settled WHERE id = ?`, id)
}

// settled leaves out the choices that a newer conflict, or another record under the key, has overtaken.
func (db *Reader) settled(ctx context.Context, where string, args ...any) ([]Settled, error) {
	return list(ctx, db, func(s *Settled) []any { return append(conflictColumns(&s.Conflict), &s.Kept, &s.Run, moment{&s.At}) },
		`SELECT c.id, scope, integration, identity, record_id, name, change_json, since, 0, saved_json, kept, run, at
		FROM settled c JOIN scopes s ON s.id = scope WHERE `+where+`
		AND NOT EXISTS (SELECT 1 FROM conflicts q WHERE (q.scope, q.identity, q.field) = (c.scope, c.identity, c.field))
		AND EXISTS (SELECT 1 FROM keys k WHERE (k.scope, k.identity, k.record_id) = (c.scope, c.identity, c.record_id))
		ORDER BY at DESC, c.id DESC`, args...)
}

// Settled gives a scope's settled conflicts, the latest first.
func (db *Reader) Settled(ctx context.Context, scope ScopeID) ([]Settled, error) {
	return db.settled(ctx, `scope = ?`, scope)
}

// SettledByID gives those of some entries that are settled.
func (db *Reader) SettledByID(ctx context.Context, ids []int64) ([]Settled, error) {
	return db.settled(ctx, `c.id IN (SELECT value FROM json_each(?))`, encode(ids))
}
