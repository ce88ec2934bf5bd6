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
	Intent   Intent
	// File and Line are those of the row behind the write, if there was one.
	File string
	Line int
	// Flips has, for each field, the entries that took it back and brought it back, in order.
	Flips map[string][]int64
	// BackTo is, for the write of an undo or a rewind, the first entry that it took back.
	BackTo int64

	takenBack report.TakenBack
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
	decision := plan.Decision{Row: plan.Row{Identity: w.Identity, Line: w.Line}, Action: w.Action, Name: w.Name, RecordID: w.RecordID, Changes: w.Changes}
	shown := report.Write{Row: decision.Shown(), RunID: w.Run, At: w.At, File: w.File, TakenBack: w.takenBack}
	for i, change := range shown.Changes {
		shown.Changes[i].Undone = w.IsUndone(change.Field)
	}
	return shown
}

// TakesKeyAway is true of a write that leaves its record with no key: a withdrawal, or a link that is taken back.
func (w Write) TakesKeyAway() bool {
	return w.Action == report.Withdraw || w.Action == report.Link && len(w.Changes) > 0 && w.Changes[0].New == ""
}

// Intend notes a write before it leaves, and erases its key's hash.
func (tx *Tx) Intend(w *Write) {
	w.ID = tx.exec(`INSERT INTO writes (run, scope, night, identity, record_id, name, action, changes_json, state, intent_json, at, file, line)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'intent', ?, ?, ?, ?)`,
		w.Run, w.Scope, w.Night, w.Identity, w.RecordID, w.Name, string(w.Action), encode(w.Changes), encode(w.Intent), w.At.UnixMilli(),
		w.File, w.Line)
	tx.EraseHash(w.Scope, w.Identity)
}

// NoteTimeOut notes that an intent's write may yet land.
func (tx *Tx) NoteTimeOut(w *Write, now time.Time) {
	w.Intent.TimedOut = now
	tx.exec(`UPDATE writes SET intent_json = ? WHERE id = ?`, encode(w.Intent), w.ID)
}

// Abandon drops an intent that is known not to have landed.
func (tx *Tx) Abandon(w *Write) { tx.exec(`DELETE FROM writes WHERE id = ?`, w.ID) }

// Amend stores an intent's changes again, once they say what Espo stored.
func (tx *Tx) Amend(w *Write) {
	tx.exec(`UPDATE writes SET changes_json = ? WHERE id = ?`, encode(w.Changes), w.ID)
}

// Land turns an intent into history, with all that follows from it.
func (tx *Tx) Land(w *Write) {
	tx.exec(`UPDATE writes SET state = 'done', intent_json = '', record_id = ? WHERE id = ?`, w.RecordID, w.ID)
	w.Intent.After.RecordID = w.RecordID
	tx.Remember(w.Scope, w.Identity, w.Intent.After)
	if w.TakesKeyAway() {
		// Those that borrow the key must write the record that gets it next.
		tx.exec(`UPDATE keys SET record_id = '', hash = 0 WHERE scope IN (`+sameEntity+`) AND identity = ?2 AND record_id = ?3`,
			w.Scope, w.Identity, w.RecordID)
		tx.exec(`DELETE FROM conflicts WHERE scope = ? AND identity = ?`, w.Scope, w.Identity)
		tx.exec(`DELETE FROM cell_rejects WHERE scope = ? AND identity = ?`, w.Scope, w.Identity)
		tx.EndClose(w.Scope, w.Identity)
		return
	}
	switch w.Action {
	case report.Restore:
		return
	case report.Settle:
		tx.EndConflict(w.Scope, w.Identity, w.Changes[0].Field)
		return
	case report.Link:
		if w.Intent.Replaces != "" {
			tx.moveKey(w.Scope, w.Intent.Replaces, w.Identity)
		}
		tx.DropAlias(w.Scope, w.Identity)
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
			&w.ID, &w.Run, &w.Scope, &w.Night, &w.Identity, &w.RecordID, &w.Name, &w.Action, &w.File, &w.Line,
			decoded{&w.Changes}, moment{&w.At}, decoded{&w.Intent}, decoded{&w.Flips}, &w.BackTo,
			&w.takenBack.Undone, &w.takenBack.Partly, &w.takenBack.By, &w.takenBack.Rewound,
		}
	}, `SELECT id, run, scope, night, identity, record_id, name, action, file, line, changes_json, at, intent_json, turns_json,
			max(night, (SELECT rewinds_to FROM runs WHERE id = run)), state = 'undone', state = 'done' AND undone_by != 0, undone_by,
			undone_by != 0 AND (SELECT kind FROM runs WHERE id = undone_by) IS NOT 'undo'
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
