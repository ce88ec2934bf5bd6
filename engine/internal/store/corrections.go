package store

import (
	"context"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Correction is a remembered correction.
type Correction struct {
	plan.Correction
	Identity string
	Since    time.Time
	// Waiting is true until a run has looked at the key's row.
	Waiting bool
}

// Shown gives the correction as a person reads it.
func (c Correction) Shown() report.Correction {
	shown := report.Correction{Key: c.Identity, Column: c.Column, Sent: c.Sent, LeaveOut: c.Cell.Kind == source.Absent, Since: c.Since}
	if !shown.LeaveOut {
		shown.Value = c.Cell.Text
	}
	return shown
}

// AddCorrection remembers a correction, in the place of an earlier one of its cell.
func (tx *Tx) AddCorrection(scope ScopeID, identity string, c plan.Correction, now time.Time) {
	tx.exec(`INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?, 1)`, scope, identity, source.ColumnKey(c.Column), encode(c), now.UnixMilli())
	// The key is noted too, so that the source's row is known under this spelling of it.
	tx.Flag(scope, identity, 0, 0)
}

// DropCorrection forgets the correction of one cell.
func (tx *Tx) DropCorrection(scope ScopeID, identity, column string) {
	tx.exec(`DELETE FROM corrections WHERE scope = ? AND identity = ? AND column_key = ?`, scope, identity, source.ColumnKey(column))
}

// NoteCorrectionsRun notes that a run has looked at a key's row.
func (tx *Tx) NoteCorrectionsRun(scope ScopeID, identity string) {
	tx.exec(`UPDATE corrections SET waiting = 0 WHERE scope = ? AND identity = ? AND waiting`, scope, identity)
}

// Corrections gives a scope's corrections, by key and column.
func (db *Reader) Corrections(ctx context.Context, scope ScopeID) ([]Correction, error) {
	return list(ctx, db, func(c *Correction) []any {
		return []any{&c.Identity, decoded{&c.Correction}, moment{&c.Since}, &c.Waiting}
	},
		`SELECT identity, correction_json, since, waiting FROM corrections WHERE scope = ? ORDER BY identity, column_key`, scope)
}

// CorrectionsByKey gives the same by identity, with the keys whose rows no run has looked at since.
func (db *Reader) CorrectionsByKey(ctx context.Context, scope ScopeID) (byKey map[string]plan.Corrections, waiting []string, err error) {
	all, err := db.Corrections(ctx, scope)
	byKey = map[string]plan.Corrections{}
	for _, c := range all {
		if byKey[c.Identity] = append(byKey[c.Identity], c.Correction); c.Waiting {
			waiting = append(waiting, c.Identity)
		}
	}
	return byKey, waiting, err
}
