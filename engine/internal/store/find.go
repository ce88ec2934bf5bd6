package store

import (
	"context"
	"database/sql"
	"strings"
	"unicode"
)

// containing is a LIKE pattern for the texts that hold a word. SQLite ignores the case of plain letters only,
// so any other character matches everything, and the caller looks again at what comes.
func containing(word string) string {
	return "%" + strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '_'
		}
		return r
	}, word) + "%"
}

// KeysLike gives the keys that may hold a word, the shortest first.
func (db *Reader) KeysLike(ctx context.Context, scope ScopeID, word string, most int) ([]string, error) {
	return list(ctx, db, itself[string], `SELECT identity FROM keys WHERE scope = ? AND identity LIKE ? ORDER BY length(identity), identity LIMIT ?`,
		scope, containing(word), most)
}

// EachWriteLike hands over, newest first, the writes whose record's name may hold a word, until yield gives false.
// With inValues it also looks in what they wrote. Only Identity, Name and Changes are read.
func (db *Reader) EachWriteLike(ctx context.Context, scope ScopeID, word string, inValues bool, yield func(Write) bool) error {
	wanted := true
	return db.each(ctx, func(rows *sql.Rows) (err error) {
		var w Write
		if wanted {
			err = rows.Scan(&w.Identity, &w.Name, decoded{&w.Changes})
			wanted = yield(w)
		}
		return err
	}, `SELECT identity, name, changes_json FROM writes NOT INDEXED
		WHERE scope = ?1 AND state != 'intent' AND (name LIKE ?2 OR ?3 AND changes_json LIKE ?2) ORDER BY id DESC`, scope, containing(word), inValues)
}

// RejectsOf gives a key's rejects: of its row, of damaged rows that seem to be its own, and of its cells.
func (db *Reader) RejectsOf(ctx context.Context, scope ScopeID, key string) ([]Reject, error) {
	rows, err := db.rejects(ctx, `scope = ?1 AND (identity = ?2 OR identity = '' AND reject_json ->> 'key' = ?2)`, scope, key)
	if err != nil {
		return nil, err
	}
	cells, err := db.cellRejects(ctx, ` AND identity = ?2`, scope, key)
	return append(rows, cells...), err
}

// RecordWrites gives what every integration on a scope's entity has written to a record, newest first.
func (db *Reader) RecordWrites(ctx context.Context, scope ScopeID, recordID string) ([]Write, error) {
	return db.writes(ctx, `INDEXED BY writes_by_key WHERE (scope, identity) IN (SELECT scope, identity FROM keys WHERE scope IN (`+sameEntity+`)
		AND record_id = ?2) AND record_id = ?2 AND state != 'intent' ORDER BY id DESC`, scope, recordID)
}

// IntegrationOf names the integration whose memory a scope is.
func (db *Reader) IntegrationOf(ctx context.Context, scope ScopeID) (id string, err error) {
	err = db.sql.QueryRowContext(ctx, `SELECT integration FROM scopes WHERE id = ?`, scope).Scan(&id)
	return id, db.explain(err)
}
