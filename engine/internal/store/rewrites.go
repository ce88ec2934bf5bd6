package store

import "context"

// rewritesKept bounds the nights remembered for a field that changes every night.
const rewritesKept = 30

// takenBack matches a row of rewrites when its field has been undone or rewound in at least half of its records.
const takenBack = `records <= 2 * (SELECT count(*) FROM writes INDEXED BY undone_writes
	WHERE run IN (SELECT id FROM runs WHERE (scope, night) = (rewrites.scope, rewrites.night)) AND undone_by != 0
	AND json_array_length(turns_json, '$.' || json_quote(rewrites.field)) % 2 = 1)`

// NoteRewrite notes that a night rewrites a field in bulk.
func (tx *Tx) NoteRewrite(scope ScopeID, night int64, field string, records int) {
	tx.exec(`INSERT OR IGNORE INTO rewrites VALUES (?, ?, ?, ?)`, scope, field, night, records)
	tx.exec(`DELETE FROM rewrites WHERE scope = ?1 AND field = ?2
		AND night NOT IN (SELECT night FROM rewrites WHERE scope = ?1 AND field = ?2 ORDER BY night DESC LIMIT ?3)`, scope, field, rewritesKept)
}

// OftenRewritten names the fields that at least so many nights have rewritten in bulk and that were not taken back.
func (db *Reader) OftenRewritten(ctx context.Context, scope ScopeID, nights int) ([]string, error) {
	return list(ctx, db, itself[string], `SELECT field FROM rewrites WHERE scope = ? AND NOT `+takenBack+`
		GROUP BY field HAVING count(*) >= ? ORDER BY field`, scope, nights)
}

// ForgetRewrites forgets that a field has ever been rewritten in bulk.
func (tx *Tx) ForgetRewrites(scope ScopeID, field string) {
	tx.exec(`DELETE FROM rewrites WHERE scope = ? AND field = ?`, scope, field)
}

// pruneRewrites comes before the history goes, which alone says that a night was taken back.
func (tx *Tx) pruneRewrites(before int64) {
	tx.exec(`DELETE FROM rewrites WHERE night IN (SELECT id FROM runs WHERE started_at < ?) AND `+takenBack, before)
}
