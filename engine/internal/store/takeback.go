package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// Span picks the writes that an undo or a rewind takes back. Links are never among them.
type Span struct {
	// Night is set for an undo, and From, a journal entry, for a rewind.
	Night, From int64
	// Fields and Keys narrow a rewind. Empty is all.
	Fields, Keys []string
}

// Has says whether a write is in the span, whatever its fields.
func (s Span) Has(w *Write) bool {
	if s.From == 0 {
		return w.Night == s.Night
	}
	return w.Run >= s.From && w.Action != report.Link && (len(s.Keys) == 0 || slices.Contains(s.Keys, w.Identity))
}

// Written is a record that was written under a key. A key has several when its record was replaced.
type Written struct{ Identity, RecordID string }

// WrittenIn lists the records that a span is about, each key's latest first. For an undo, those that it has
// dealt with are left out.
func (db *Reader) WrittenIn(ctx context.Context, scope ScopeID, s Span) ([]Written, error) {
	const order = ` GROUP BY identity, record_id ORDER BY identity, max(id) DESC`
	targets := func(w *Written) []any { return []any{&w.Identity, &w.RecordID} }
	if s.From == 0 {
		return list(ctx, db, targets, `SELECT identity, record_id FROM writes INDEXED BY writes_by_run WHERE `+leftOfNight+order, scope, s.Night)
	}
	return list(ctx, db, targets, `SELECT identity, record_id FROM writes WHERE scope = ?1 AND state != 'intent' AND action != 'link'
		AND (run >= ?2 OR turns_json != '' AND EXISTS (SELECT 1 FROM json_tree(turns_json) WHERE atom >= ?2))
		AND (?3 OR identity IN (SELECT value FROM json_each(?4)))
		AND (?5 OR EXISTS (SELECT 1 FROM json_each(changes_json) WHERE value ->> 'field' IN (SELECT value FROM json_each(?6))))`+order,
		scope, s.From, len(s.Keys) == 0, encode(s.Keys), len(s.Fields) == 0, encode(s.Fields))
}

// FieldsSince names the fields that the source's values have been written to, from an entry on.
func (db *Reader) FieldsSince(ctx context.Context, scope ScopeID, entry int64) ([]string, error) {
	return list(ctx, db, itself[string], `SELECT DISTINCT value ->> 'field' FROM writes INDEXED BY writes_by_run, json_each(changes_json)
		WHERE run >= ? AND scope = ? AND type = 'object' AND action NOT IN ('link', 'withdraw', 'undo') ORDER BY 1`, entry, scope)
}

// leftOfNight matches the writes of the night ?2 that have not been taken back.
const leftOfNight = `run IN (SELECT id FROM runs WHERE scope = ?1 AND night = ?2) AND state = 'done' AND action != 'undo'`

// WritesAround gives, oldest first, some keys' writes in a span, and the earlier ones that a rewind may bring back.
func (db *Reader) WritesAround(ctx context.Context, scope ScopeID, s Span, identities []string) ([]Write, error) {
	return db.writes(ctx, `INDEXED BY writes_by_key WHERE scope = ?1 AND identity IN (SELECT value FROM json_each(?2)) AND state != 'intent'
		AND iif(?3 = 0, night = ?4, run >= ?3 OR turns_json != '') ORDER BY id`, scope, encode(identities), s.From, s.Night)
}

// sameEntity selects the scope ?1, and the others on its entity and Espo.
const sameEntity = `SELECT id FROM scopes WHERE (espo, entity) = (SELECT espo, entity FROM scopes WHERE id = ?1)`

// Shared gives, by record, what other integrations know of the records of some keys.
func (db *Reader) Shared(ctx context.Context, scope ScopeID, identities []string) (map[string]plan.Shared, error) {
	records := map[string]plan.Shared{}
	err := db.each(ctx, func(rows *sql.Rows) error {
		var id string
		var shared plan.Shared
		err := rows.Scan(&id, &shared.Edited, &shared.Writes)
		records[id] = shared
		return err
	}, `SELECT record_id, max(flags & ?3) != 0, sum((SELECT count(*) FROM writes w
			WHERE (w.scope, w.identity, w.record_id) = (k.scope, k.identity, k.record_id) AND state != 'intent'))
		FROM keys k WHERE scope IN (`+sameEntity+` AND id != ?1) AND identity IN (SELECT value FROM json_each(?2)) GROUP BY record_id`,
		scope, encode(identities), plan.Edited)
	return records, err
}

// Fields names the fields of a write. One that has none has the empty name, so that it can be taken back too.
func (w *Write) Fields() []string {
	fields := make([]string, max(1, len(w.Changes)))
	for i, change := range w.Changes {
		fields[i] = change.Field
	}
	return fields
}

// IsUndone says whether one field of the write is taken back today.
func (w *Write) IsUndone(field string) bool { return len(w.Flips[field])%2 == 1 }

// WasUndone says whether it was, just before a journal entry.
func (w *Write) WasUndone(field string, entry int64) bool {
	earlier, _ := slices.BinarySearch(w.Flips[field], entry)
	return earlier%2 == 1
}

// SetUndone notes that a journal entry has taken one field back, or brought it back. It says whether that is news.
func (w *Write) SetUndone(field string, undone bool, entry int64) bool {
	if w.IsUndone(field) == undone {
		return false
	}
	if w.Flips == nil {
		w.Flips = map[string][]int64{}
	}
	w.Flips[field] = append(w.Flips[field], entry)
	return true
}

// SaveFlips stores what SetUndone has noted.
func (tx *Tx) SaveFlips(w *Write) {
	state, by := "undone", int64(0)
	for _, field := range w.Fields() {
		if w.IsUndone(field) {
			by = max(by, slices.Max(w.Flips[field]))
		} else {
			state = "done"
		}
	}
	tx.exec(`UPDATE writes SET state = ?, undone_by = ?, turns_json = ? WHERE id = ?`, state, by, encode(w.Flips), w.ID)
}

// FinishUndo notes that a night is undone, so that a second undo finds nothing, unless some of it is left.
func (tx *Tx) FinishUndo(scope ScopeID, night int64) {
	tx.exec(`UPDATE scopes SET undone_night = ?2 WHERE id = ?1
		AND NOT EXISTS (SELECT 1 FROM writes INDEXED BY writes_by_run WHERE `+leftOfNight+`)`, scope, night)
}

// BeginRewind notes how far back an entry goes, and removes the retries that the runs since then left waiting.
func (tx *Tx) BeginRewind(scope ScopeID, run int64, s Span) {
	tx.exec(`UPDATE runs SET rewinds_to = ? WHERE id = ?`, s.From, run)
	tx.exec(`DELETE FROM retries WHERE scope = ? AND night >= ? AND state = ? AND (? OR identity IN (SELECT value FROM json_each(?)))`,
		scope, s.From, string(report.RetryWaiting), len(s.Keys) == 0, encode(s.Keys))
}

// Entry is a place in the journal. The zero Entry is none.
type Entry struct {
	ID      int64
	Started time.Time
}

// FirstEntry gives a scope's first entry from a number and from a time on.
func (db *Reader) FirstEntry(ctx context.Context, scope ScopeID, id int64, started time.Time) (Entry, error) {
	entries, err := list(ctx, db, func(e *Entry) []any { return []any{&e.ID, moment{&e.Started}} },
		`SELECT id, started_at FROM runs WHERE scope = ? AND id >= ? AND started_at >= ? ORDER BY id LIMIT 1`, scope, id, started.UnixMilli())
	if len(entries) == 0 {
		return Entry{}, err
	}
	return entries[0], err
}

// Kept gives the time from which a scope's history is whole, which is zero if none has been pruned, and the
// last entry that has any.
func (db *Reader) Kept(ctx context.Context, scope ScopeID) (from time.Time, lastWriter int64, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT (SELECT kept_from FROM scopes WHERE id = ?1),
		coalesce((SELECT id FROM runs WHERE scope = ?1 AND EXISTS (SELECT 1 FROM writes WHERE run = runs.id) ORDER BY id DESC LIMIT 1), 0)`,
		scope).Scan(moment{&from}, &lastWriter)
	return from, lastWriter, db.explain(err)
}

// takenBackOf is the JSON of a report.TakenBack for the run r.
const takenBackOf = `coalesce((SELECT json_object('undone_by', latest,
		iif(EXISTS (SELECT 1 FROM writes WHERE run = r.id AND state = 'done'), 'partly_undone', 'undone'), json('true'),
		'rewound', json(iif((SELECT kind FROM runs WHERE id = latest) IS 'undo', 'false', 'true')))
	FROM (SELECT max(undone_by) AS latest FROM writes INDEXED BY undone_writes WHERE run = r.id AND undone_by != 0) WHERE latest), '')`

// LastTakenBack says what has become of the last run that had something to read.
func (db *Reader) LastTakenBack(ctx context.Context, scope ScopeID) (taken report.TakenBack, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT coalesce((SELECT `+takenBackOf+` FROM runs r
		WHERE scope = ? AND kind IN (?, ?) AND NOT idle AND status NOT IN (?, ?, ?) ORDER BY id DESC LIMIT 1), '')`,
		scope, report.SourceRun, report.CheckRun, report.Failed, report.Running, report.Suspect).Scan(decoded{&taken})
	return taken, db.explain(err)
}

// NightOfRejects gives the night that left the newest of the open rejects.
func (db *Reader) NightOfRejects(ctx context.Context, scope ScopeID) (night int64, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT coalesce(max(night), 0) FROM runs
		WHERE scope = ?1 AND started_at <= (SELECT max(first_seen) FROM
			(SELECT scope, first_seen FROM rejects UNION ALL SELECT scope, first_seen FROM cell_rejects) WHERE scope = ?1)`, scope).Scan(&night)
	return night, db.explain(err)
}
