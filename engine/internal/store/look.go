package store

import (
	"context"
	"time"

	"nesso/engine/internal/plan"
)

// Look is what a run's look at Espo leaves for the next. Its times are Espo's.
type Look struct {
	// At is when the look began, and Until when its run had made its last write.
	At    time.Time `json:"at,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Address is where Espo was, and Place stands for where the data folder was.
	Address string `json:"address,omitempty"`
	Place   string `json:"place,omitempty"`
	// Yielded spells the fields that were left to other sources.
	Yielded string `json:"yielded,omitempty"`
	// Folder is the name under which this data folder signs, which it alone has had the right to since Claimed.
	Folder  string    `json:"folder,omitempty"`
	Claimed plan.Turn `json:"claimed,omitempty"`
	// Turn is that of the look's run, and LastTurn that of any work since.
	Turn     plan.Turn `json:"turn,omitempty"`
	LastTurn plan.Turn `json:"last_turn,omitempty"`
	// Rival is the earliest turn in which another data folder was seen writing. Runs stop while it is set.
	Rival plan.Turn `json:"rival,omitempty"`
	// TakenOver is true from a take-over until the next look, which then doubts every key.
	TakenOver bool `json:"taken_over,omitempty"`
	// UnknownFrom is where the writes begin that this data file turned out not to know of.
	UnknownFrom plan.Turn `json:"unknown_from,omitempty"`
	// LostBefore is the turn that found Espo gone back in time. Earlier writes prove nothing new.
	LostBefore plan.Turn `json:"lost_before,omitempty"`
	// Newest is the record with the latest save that a look has seen, and NewestAt the time of that save.
	Newest   string `json:"newest,omitempty"`
	NewestAt string `json:"newest_at,omitempty"`
}

// Keyed is a record together with the identity in its key.
type Keyed struct{ Identity, RecordID string }

// Mismatch is a keyed record that only Espo has, or that only the memory has.
type Mismatch struct {
	Keyed
	InEspo, InMemory bool
}

// CountKeyed counts the keys that have a record.
func (db *Reader) CountKeyed(ctx context.Context, scope ScopeID) (n int, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT count(*) FROM keys WHERE scope = ? AND record_id != ''`, scope).Scan(&n)
	return n, db.explain(err)
}

// AllKeyed gives the keys that have a record.
func (db *Reader) AllKeyed(ctx context.Context, scope ScopeID) ([]Keyed, error) {
	return list(ctx, db, func(k *Keyed) []any { return []any{&k.Identity, &k.RecordID} },
		`SELECT identity, record_id FROM keys WHERE scope = ? AND record_id != ''`, scope)
}

// Mismatches gives those that were noted. The memory may have come to agree with one since.
func (db *Reader) Mismatches(ctx context.Context, scope ScopeID) ([]Mismatch, error) {
	return list(ctx, db, func(m *Mismatch) []any { return []any{&m.Identity, &m.RecordID, &m.InEspo, &m.InMemory} },
		`SELECT identity, record_id, in_espo, keys.flags IS NOT NULL FROM mismatches LEFT JOIN keys USING (scope, identity, record_id)
		WHERE scope = ?`, scope)
}

// NoteMismatch stores a mismatch, or removes it when both sides agree.
func (tx *Tx) NoteMismatch(scope ScopeID, m Mismatch) {
	if m.InEspo == m.InMemory {
		tx.exec(`DELETE FROM mismatches WHERE scope = ? AND identity = ? AND record_id = ?`, scope, m.Identity, m.RecordID)
		return
	}
	tx.exec(`INSERT OR REPLACE INTO mismatches VALUES (?, ?, ?, ?)`, scope, m.Identity, m.RecordID, m.InEspo)
}

// Doubt flags a key, if it has a record.
func (tx *Tx) Doubt(scope ScopeID, identity string) {
	tx.exec(`UPDATE keys SET flags = flags | ? WHERE scope = ? AND identity = ? AND record_id != ''`, plan.Doubted, scope, identity)
}

// DoubtAll flags every key that has a record.
func (tx *Tx) DoubtAll(scope ScopeID, flags plan.Flags) {
	tx.exec(`UPDATE keys SET flags = flags | ? WHERE scope = ? AND record_id != ''`, flags, scope)
}

// SignRun notes the turn with which a run signs.
func (tx *Tx) SignRun(run int64, turn plan.Turn) {
	tx.exec(`UPDATE runs SET turn = ? WHERE id = ?`, turn, run)
}

// TurnsAfter gives the later turns in which this data file wrote.
func (db *Reader) TurnsAfter(ctx context.Context, scope ScopeID, turn plan.Turn) ([]plan.Turn, error) {
	return list(ctx, db, itself[plan.Turn], `SELECT turn FROM runs WHERE scope = ? AND turn > ?`, scope, turn)
}

// LastUnsignedRun gives the latest run that wrote with no signature, as the first release did, or 0.
func (db *Reader) LastUnsignedRun(ctx context.Context, scope ScopeID) (run int64, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT coalesce(max(id), 0) FROM runs
		WHERE scope = ? AND turn = 0 AND EXISTS (SELECT 1 FROM writes WHERE run = runs.id)`, scope).Scan(&run)
	return run, db.explain(err)
}

// SignedWrite is a write of the history, with its run's turn.
type SignedWrite struct {
	RecordID string
	Changes  []plan.Change
	Turn     plan.Turn
}

// LatestChanges gives the last few writes to records that were there already, the newest first.
func (db *Reader) LatestChanges(ctx context.Context, scope ScopeID, most int) ([]SignedWrite, error) {
	return list(ctx, db, func(w *SignedWrite) []any { return []any{&w.RecordID, decoded{&w.Changes}, &w.Turn} },
		`SELECT record_id, changes_json, (SELECT turn FROM runs WHERE runs.id = run) FROM writes INDEXED BY latest_changes
		WHERE scope = ? AND action != 'create' AND state != 'intent' ORDER BY id DESC LIMIT ?`, scope, most)
}

// WritesOf gives the history of some keys, oldest first.
func (db *Reader) WritesOf(ctx context.Context, scope ScopeID, identities []string) ([]Write, error) {
	return db.writes(ctx, `INDEXED BY writes_by_key WHERE scope = ? AND identity IN (SELECT value FROM json_each(?))
		AND state != 'intent' ORDER BY id`, scope, encode(identities))
}

// Remembers says whether any integration has run against an Espo.
func (db *Reader) Remembers(ctx context.Context, espo string) (found bool, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM scopes WHERE espo = ?)`, espo).Scan(&found)
	return found, db.explain(err)
}

// KeepRejectedRow has AnswerReject keep a row, so that the next run writes it even with no file.
func (tx *Tx) KeepRejectedRow(scope ScopeID, identity string) {
	tx.exec(`UPDATE rejects SET row_json = json_set(row_json, '$.once', json('true'))
		WHERE scope = ? AND identity = ? AND row_json ->> 'cells' IS NOT NULL`, scope, identity)
}
