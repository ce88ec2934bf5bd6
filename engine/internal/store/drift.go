package store

import (
	"context"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// Drift is a listed field that a person edited.
type Drift struct {
	Identity, RecordID, Name string
	Change                   plan.Drift
	Since                    time.Time
}

// Shown gives the entry as a person reads it.
func (d Drift) Shown() report.DriftedField {
	change := d.Change.Shown(report.Drift)
	return report.DriftedField{Key: d.Identity, Name: d.Name, RecordID: d.RecordID, Field: change.Field, Espo: change.Old, Source: change.New, Since: d.Since}
}

// UpdateDrift lists a final decision's drift, and ends what it no longer found.
func (tx *Tx) UpdateDrift(scope ScopeID, d *plan.Decision, now time.Time) {
	for _, drift := range d.Drift {
		tx.exec(`INSERT INTO drift VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
			SET record_id = excluded.record_id, name = excluded.name, change_json = excluded.change_json,
				since = iif(change_json ->> 'old' IS excluded.change_json ->> 'old', since, excluded.since)`,
			scope, d.Row.Identity, drift.Field, d.RecordID, d.Name, encode(drift), now.UnixMilli())
	}
	for _, field := range d.DriftEnded {
		tx.exec(`DELETE FROM drift WHERE scope = ? AND identity = ? AND field = ?`, scope, d.Row.Identity, field)
	}
}

func (db *Reader) drift(ctx context.Context, where string, args ...any) ([]Drift, error) {
	return list(ctx, db, func(d *Drift) []any {
		return []any{&d.Identity, &d.RecordID, &d.Name, decoded{&d.Change}, moment{&d.Since}}
	}, `SELECT identity, drift.record_id, name, change_json, since FROM drift `+where, args...)
}

// standingDrift leaves out the entries whose key has another record by now, or no longer has a row to differ from.
const standingDrift = `JOIN keys USING (scope, identity, record_id) WHERE scope = ?1 AND flags & ?2 = 0 AND flags & (?3 | ?4) != ?3`

// Drift gives a scope's drift, the newest first.
func (db *Reader) Drift(ctx context.Context, scope ScopeID) ([]Drift, error) {
	return db.drift(ctx, standingDrift+` ORDER BY since DESC, identity, field`, scope, plan.Ignored, plan.Absent, plan.Closed)
}

// CountDrift counts what Drift gives.
func (db *Reader) CountDrift(ctx context.Context, scope ScopeID) (n int, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT count(*) FROM drift CROSS `+standingDrift, scope, plan.Ignored, plan.Absent, plan.Closed).Scan(&n)
	return n, db.explain(err)
}

// DriftOf gives the drift of some keys.
func (db *Reader) DriftOf(ctx context.Context, scope ScopeID, identities []string) ([]Drift, error) {
	return db.drift(ctx, `WHERE scope = ? AND identity IN (SELECT value FROM json_each(?))`, scope, encode(identities))
}

// DropDrift ends all the drift of a key.
func (tx *Tx) DropDrift(scope ScopeID, identity string) {
	tx.exec(`DELETE FROM drift WHERE scope = ? AND identity = ?`, scope, identity)
}
