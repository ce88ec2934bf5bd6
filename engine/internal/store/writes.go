package store

import (
	"context"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// Write is a write that is about to leave, or one of the history.
type Write struct {
	ID       int64
	Run      int64
	Scope    ScopeID
	Night    int64
	Identity string
	RecordID string
	Name     string
	Action   report.Action
	Changes  []plan.Change
	At       time.Time
	Undone   bool
	Intent   Intent
}

// Intent is what follows from a write if it lands.
type Intent struct {
	After    plan.Memory `json:"after"`
	Replaces string      `json:"replaces,omitempty"`
	// KeepsReject is true when the write leaves out values that the key's reject holds.
	KeepsReject bool `json:"keeps_reject,omitempty"`
	// TimedOut is when Nesso stopped waiting for an Espo that may have gone on with the write.
	TimedOut time.Time `json:"timed_out,omitzero"`
}

// Shown gives the write as a person reads it.
func (w Write) Shown() report.Write {
	decision := plan.Decision{Row: plan.Row{Identity: w.Identity}, Action: w.Action, Name: w.Name, RecordID: w.RecordID, Changes: w.Changes}
	return report.Write{Row: decision.Shown(), RunID: w.Run, At: w.At, Undone: w.Undone}
}

// Intend notes a write before it leaves, and erases its key's hash.
func (tx *Tx) Intend(w *Write) {
	w.ID = tx.exec(`INSERT INTO writes (run, scope, night, identity, record_id, name, action, changes_json, state, intent_json, at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'intent', ?, ?)`,
		w.Run, w.Scope, w.Night, w.Identity, w.RecordID, w.Name, string(w.Action), encode(w.Changes), encode(w.Intent), w.At.UnixMilli())
	tx.eraseHash(w.Scope, w.Identity)
}

// NoteTimeOut notes that an intent's write may yet land.
func (tx *Tx) NoteTimeOut(w *Write, now time.Time) {
	w.Intent.TimedOut = now
	tx.exec(`UPDATE writes SET intent_json = ? WHERE id = ?`, encode(w.Intent), w.ID)
}

// Abandon drops an intent that is known not to have landed.
func (tx *Tx) Abandon(w *Write) { tx.exec(`DELETE FROM writes WHERE id = ?`, w.ID) }

// Land turns an intent into history, with all that follows from it.
func (tx *Tx) Land(w *Write) {
	tx.exec(`UPDATE writes SET state = 'done', intent_json = '', record_id = ? WHERE id = ?`, w.RecordID, w.ID)
	w.Intent.After.RecordID = w.RecordID
	tx.Remember(w.Scope, w.Identity, w.Intent.After)
	switch w.Action {
	case report.Restore:
		tx.MarkUndone(w.Scope, w.Night, w.Identity)
		return
	case report.Settle:
		tx.EndConflict(w.Scope, w.Identity, w.Changes[0].Field)
		return
	case report.Link:
		if w.Intent.Replaces != "" {
			tx.moveKey(w.Scope, w.Intent.Replaces, w.Identity)
		}
		tx.exec(`UPDATE conflicts SET record_id = ? WHERE scope = ? AND identity = ?`, w.RecordID, w.Scope, w.Identity)
		tx.AnswerReject(w.Scope, w.Identity)
		return
	case report.Close:
		tx.EndClose(w.Scope, w.Identity)
	default:
		if !w.Intent.KeepsReject {
			tx.EndReject(w.Scope, w.Identity)
		}
	}
	tx.exec(`UPDATE scopes SET last_night = ?1 WHERE id = ?2 AND last_night < ?1`, w.Night, w.Scope)
}

func (db *Reader) writes(ctx context.Context, where string, args ...any) ([]Write, error) {
	return list(ctx, db, func(w *Write) []any {
		return []any{
			&w.ID, &w.Run, &w.Scope, &w.Night, &w.Identity, &w.RecordID, &w.Name, &w.Action,
			decoded{&w.Changes}, moment{&w.At}, &w.Undone, decoded{&w.Intent},
		}
	}, `SELECT id, run, scope, night, identity, record_id, name, action, changes_json, at, state = 'undone', intent_json
		FROM writes `+where, args...)
}

// Intents gives the writes whose outcome is not known.
func (db *Reader) Intents(ctx context.Context, scope ScopeID) ([]Write, error) {
	return db.writes(ctx, `INDEXED BY open_intents WHERE scope = ? AND state = 'intent' ORDER BY id`, scope)
}

// RunWrites gives a page of a run's history.
func (db *Reader) RunWrites(ctx context.Context, run int64, offset, limit int) ([]Write, error) {
	return db.writes(ctx, `WHERE run = ? AND state != 'intent' ORDER BY id LIMIT ? OFFSET ?`, run, limit, offset)
}

// KeyWrites gives a key's history, newest first.
func (db *Reader) KeyWrites(ctx context.Context, scope ScopeID, identity string) ([]Write, error) {
	return db.writes(ctx, `WHERE scope = ? AND identity = ? AND state != 'intent' ORDER BY id DESC`, scope, identity)
}

const toUndo = `scope = ?1 AND night = ?2 AND state = 'done' AND action != 'undo'`

// KeysToUndo gives the keys whose writes of a night have not been taken back.
func (db *Reader) KeysToUndo(ctx context.Context, scope ScopeID, night int64) ([]string, error) {
	return list(ctx, db, itself[string], `SELECT DISTINCT identity FROM writes INDEXED BY writes_by_run
		WHERE run IN (SELECT id FROM runs WHERE scope = ?1 AND night = ?2) AND `+toUndo+` ORDER BY identity`, scope, night)
}

// WritesToUndo gives those writes for some keys, oldest first.
func (db *Reader) WritesToUndo(ctx context.Context, scope ScopeID, night int64, identities []string) ([]Write, error) {
	return db.writes(ctx, `WHERE `+toUndo+` AND identity IN (SELECT value FROM json_each(?3)) ORDER BY id`, scope, night, encode(identities))
}

// MarkUndone notes that a key's writes of a night have been dealt with. The key loses its hash.
func (tx *Tx) MarkUndone(scope ScopeID, night int64, identity string) {
	tx.exec(`UPDATE writes SET state = 'undone' WHERE `+toUndo+` AND identity = ?3`, scope, night, identity)
	tx.eraseHash(scope, identity)
}

// FinishUndo notes that a night is undone, so that a second undo finds nothing.
func (tx *Tx) FinishUndo(scope ScopeID, night int64) {
	tx.exec(`UPDATE scopes SET undone_night = ? WHERE id = ?`, night, scope)
}
