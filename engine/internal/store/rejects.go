package store

import (
	"context"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Reject is an open reject.
type Reject struct {
	report.Reject
	// Identity is empty when the reject has none that can be trusted.
	Identity string
	Row      RejectedRow
}

// RejectedRow is enough of a row to plan it again.
type RejectedRow struct {
	// Cells holds the mapped cells, by column.
	Cells map[string]source.Cell `json:"cells,omitempty"`
	// Unread takes the place of Cells for a webhook's row that was refused before they were looked at.
	Unread map[string]source.Cell `json:"unread,omitempty"`
	// Once is true when the source will not send the row again by itself.
	Once bool `json:"once,omitempty"`
}

// CellsFor gives the row's cells for some columns, which need not be those that were mapped when it was rejected.
func (r Reject) CellsFor(columns []string) []source.Cell {
	cells := make([]source.Cell, len(columns))
	for n, column := range columns {
		cell, wasMapped := r.Row.Cells[source.ColumnKey(column)]
		if !wasMapped {
			cell = source.Cell{Kind: source.Absent}
			if i := source.FindColumn(r.Header, column); i >= 0 && i < len(r.Cells) {
				cell = source.Cell{Text: r.Cells[i]}
			}
		}
		cells[n] = cell
	}
	return cells
}

// AddReject opens or refreshes a reject. Its key loses its hash, so that the row is looked at again.
func (tx *Tx) AddReject(scope ScopeID, run int64, r Reject, now time.Time) {
	var place string
	if r.Level == report.FileLevel {
		place = fmt.Sprint(r.File, ":", r.Line)
	} else if r.Identity == "" {
		place = fmt.Sprint(xxh3.HashString(encode(r.Cells)))
	}
	tx.exec(`INSERT INTO rejects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, ?7) ON CONFLICT DO UPDATE
		SET reject_json = ?4, row_json = ?5, last_seen = ?6, last_run = ?7`,
		scope, r.Identity, place, encode(r.Reject), encode(r.Row), now.UnixMilli(), run)
	tx.EraseHash(scope, r.Identity)
}

// EndReject ends a key's reject because its row has gone through.
func (tx *Tx) EndReject(scope ScopeID, identity string) {
	tx.exec(`DELETE FROM rejects WHERE scope = ? AND identity = ?`, scope, identity)
	tx.exec(`UPDATE retries SET state = ? WHERE scope = ? AND identity = ?`, string(report.RetryDone), scope, identity)
}

// DropReject ends a key's reject, and those of its cells, because its row no longer matters.
func (tx *Tx) DropReject(scope ScopeID, identity string) {
	tx.exec(`DELETE FROM rejects WHERE scope = ? AND identity = ?`, scope, identity)
	tx.exec(`DELETE FROM cell_rejects WHERE scope = ? AND identity = ?`, scope, identity)
	tx.DropRetry(scope, identity)
}

var answered = report.Say("row.answered")

// IsAnswered says whether a reject only waits for the next run to write its row.
func IsAnswered(r Reject) bool { return r.Message.Is(answered) }

// AnswerReject ends a reject that a person has dealt with. One whose row the source will not send again
// stays, since it holds the only copy of the row.
func (tx *Tx) AnswerReject(scope ScopeID, identity string) {
	tx.exec(`UPDATE rejects SET reject_json = json_remove(json_set(reject_json, '$.message', json(?)), '$.choices', '$.others', '$.faults')
		WHERE scope = ? AND identity = ?`, encode(answered), scope, identity)
	tx.exec(`DELETE FROM retries WHERE (scope, identity) IN
		(SELECT scope, identity FROM rejects WHERE scope = ? AND identity = ? AND row_json ->> 'once' IS NULL)`, scope, identity)
	tx.exec(`DELETE FROM rejects WHERE scope = ? AND identity = ? AND row_json ->> 'once' IS NULL`, scope, identity)
}

// DropKeylessRejects ends the file-level rejects that a run did not meet again and, after a whole list,
// those of rows with no identity to trust.
func (tx *Tx) DropKeylessRejects(scope ScopeID, run int64, whole bool) {
	tx.exec(`DELETE FROM rejects WHERE scope = ? AND identity = '' AND last_run != ? AND (? OR reject_json ->> 'level' = ?)`,
		scope, run, whole, string(report.FileLevel))
}

// DropGuessedReject ends the rejects of damaged rows that seemed to be about a key that has now gone through.
func (tx *Tx) DropGuessedReject(scope ScopeID, run int64, key string) {
	tx.exec(`DELETE FROM rejects WHERE scope = ? AND identity = '' AND last_run != ? AND reject_json ->> 'key' = ?`, scope, run, key)
}

func rejectColumns(r *Reject) []any {
	return []any{&r.Identity, decoded{&r.Reject}, decoded{&r.Row}, moment{&r.FirstSeen}, moment{&r.LastSeen}}
}

func (db *Reader) rejects(ctx context.Context, where string, args ...any) ([]Reject, error) {
	return list(ctx, db, rejectColumns, `SELECT identity, reject_json, row_json, first_seen, last_seen FROM rejects WHERE `+where+`
		ORDER BY reject_json ->> 'level', reject_json ->> 'file', reject_json ->> 'line'`, args...)
}

// Rejects gives the open rejects, those of whole files first.
func (db *Reader) Rejects(ctx context.Context, scope ScopeID) ([]Reject, error) {
	return db.rejects(ctx, `scope = ?`, scope)
}

// CountRejects counts the open rejects of one level, and says when the latest of them was first seen.
func (db *Reader) CountRejects(ctx context.Context, scope ScopeID, level report.Level) (n int, newest time.Time, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT count(*), max(first_seen) FROM rejects WHERE scope = ? AND reject_json ->> 'level' = ?`,
		scope, string(level)).Scan(&n, moment{&newest})
	return n, newest, db.explain(err)
}

// AnsweredRejects gives the rows that AnswerReject kept, for the next run to write.
func (db *Reader) AnsweredRejects(ctx context.Context, scope ScopeID) ([]Reject, error) {
	return db.rejects(ctx, `scope = ? AND reject_json ->> '$.message.code' = ?`, scope, answered.Code)
}

// RejectedKey names the key of an open reject. Trusted is false when the key is only a guess.
type RejectedKey struct {
	Key     string
	Trusted bool
}

// RejectedKeys gives the keys of the open row-level rejects.
func (db *Reader) RejectedKeys(ctx context.Context, scope ScopeID) ([]RejectedKey, error) {
	return list(ctx, db, func(k *RejectedKey) []any { return []any{&k.Key, &k.Trusted} },
		`SELECT iif(identity = '', reject_json ->> 'key', identity), identity != '' FROM rejects WHERE scope = ?`, scope)
}
