package store

import (
	"context"
	"time"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// Conflict is an entry of the conflict queue.
type Conflict struct {
	ID          int64
	Scope       ScopeID
	Integration string
	Identity    string
	RecordID    string
	Name        string
	Change      plan.Conflict
	Since       time.Time
	// Unseen is true when Espo's value in the entry has not been shown to anyone.
	Unseen bool
	Saved  plan.Save
}

// Shown gives the entry as a person reads it.
func (c Conflict) Shown() report.Conflict {
	change := c.Change.Shown(report.Queue)
	return report.Conflict{
		ID: c.ID, Key: c.Identity, Name: c.Name, RecordID: c.RecordID,
		Field: change.Field, Espo: change.Old, Source: change.New, Since: c.Since,
		Both: string(c.Change.Both), EditedBy: c.Saved.User, EditedAt: c.Saved.At,
	}
}

// UpdateConflicts queues a decision's conflicts, and ends those on which the two sides now agree.
func (tx *Tx) UpdateConflicts(scope ScopeID, d *plan.Decision, now time.Time) {
	for _, conflict := range d.Conflicts {
		tx.exec(`INSERT INTO conflicts (scope, identity, field, record_id, name, change_json, since) VALUES (?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET record_id = excluded.record_id, name = excluded.name, change_json = excluded.change_json,
				unseen = unseen OR change_json ->> 'old' IS NOT excluded.change_json ->> 'old'`,
			scope, d.Row.Identity, conflict.Field, d.RecordID, d.Name, encode(conflict), now.UnixMilli())
	}
	// It goes for the record's older entries too, and has to be noted before Nesso's own write hides it.
	if len(d.Conflicts) > 0 {
		tx.NoteSave(scope, d.Row.Identity, d.Saved)
	}
	for _, field := range d.Agreed {
		tx.EndConflict(scope, d.Row.Identity, field)
	}
}

// NoteSave notes in a key's entries who has saved its record, if a person has.
func (tx *Tx) NoteSave(scope ScopeID, identity string, save plan.Save) {
	if save.User != "" {
		tx.exec(`UPDATE conflicts SET saved_json = ? WHERE scope = ? AND identity = ?`, encode(save), scope, identity)
	}
}

// NoteBoth stores an entry's two texts as one, unless a run has changed the entry meanwhile.
func (tx *Tx) NoteBoth(c Conflict, both convert.Value) {
	joined := c.Change
	joined.Both = both
	tx.exec(`UPDATE conflicts SET change_json = ? WHERE id = ? AND change_json = ?`, encode(joined), c.ID, encode(c.Change))
}

// ShowConflict notes that a person has been told of an entry as it stands.
func (tx *Tx) ShowConflict(c Conflict) {
	tx.exec(`UPDATE conflicts SET unseen = 0 WHERE id = ? AND change_json ->> 'old' IS nullif(?, '')`, c.ID, string(c.Change.Old))
}

// EndConflict removes an entry.
func (tx *Tx) EndConflict(scope ScopeID, identity, field string) {
	tx.exec(`DELETE FROM conflicts WHERE scope = ? AND identity = ? AND field = ?`, scope, identity, field)
}

func conflictColumns(c *Conflict) []any {
	return []any{&c.ID, &c.Scope, &c.Integration, &c.Identity, &c.RecordID, &c.Name, decoded{&c.Change}, moment{&c.Since}, &c.Unseen, decoded{&c.Saved}}
}

func (db *Reader) conflicts(ctx context.Context, where string, args ...any) ([]Conflict, error) {
	return list(ctx, db, conflictColumns, `SELECT c.id, scope, integration, identity, record_id, name, change_json, since, unseen, saved_json
		FROM conflicts c JOIN scopes s ON s.id = scope WHERE `+where+` ORDER BY c.id`, args...)
}

// Conflicts gives a scope's queue, oldest first.
func (db *Reader) Conflicts(ctx context.Context, scope ScopeID) ([]Conflict, error) {
	return db.conflicts(ctx, `scope = ?`, scope)
}

// ConflictsOf gives the entries of some keys.
func (db *Reader) ConflictsOf(ctx context.Context, scope ScopeID, identities []string) ([]Conflict, error) {
	return db.conflicts(ctx, `scope = ? AND identity IN (SELECT value FROM json_each(?))`, scope, encode(identities))
}

// ConflictsByID gives those of some entries that are still queued.
func (db *Reader) ConflictsByID(ctx context.Context, ids []int64) ([]Conflict, error) {
	return db.conflicts(ctx, `c.id IN (SELECT value FROM json_each(?))`, encode(ids))
}
