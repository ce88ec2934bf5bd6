package store

import (
	"context"
	"database/sql"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

var rejectTables = []string{"rejects", "cell_rejects"}

// RunAgain has the next run take the rejected rows that have a fault in a field, with or without a file.
// Rejecting such a row again takes the mark away.
func (tx *Tx) RunAgain(scope ScopeID, field string) {
	for _, table := range rejectTables {
		tx.exec(`UPDATE `+table+` SET row_json = json_set(row_json, '$.again', json('true'))
			WHERE scope = ?1 AND identity != '' AND row_json ->> 'cells' IS NOT NULL
			AND EXISTS (SELECT 1 FROM json_each(reject_json, '$.faults') WHERE value ->> 'field' = ?2)`, scope, field)
	}
}

// KeysToRunAgain gives the keys of the rows that RunAgain has marked.
func (db *Reader) KeysToRunAgain(ctx context.Context, scope ScopeID) ([]string, error) {
	return list(ctx, db, itself[string], `SELECT identity FROM rejects WHERE scope = ?1 AND row_json ->> 'again'
		UNION SELECT identity FROM `+shownCells+` AND row_json ->> 'again'`, scope)
}

// LastNames gives the name that each of some keys' records had when it was last written.
func (db *Reader) LastNames(ctx context.Context, scope ScopeID, identities []string) (map[string]string, error) {
	names := map[string]string{}
	return names, db.each(ctx, func(rows *sql.Rows) error {
		var identity, name string
		err := rows.Scan(&identity, &name)
		names[identity] = name
		return err
	}, `SELECT identity, name FROM writes INDEXED BY writes_by_key
		WHERE scope = ? AND identity IN (SELECT value FROM json_each(?)) AND name != '' ORDER BY id`, scope, encode(identities))
}

// RenameColumn keeps a column's corrections, and its cells in the rejected rows, under its new name.
func (tx *Tx) RenameColumn(scope ScopeID, from, to string) {
	fromKey, toKey := source.ColumnKey(from), source.ColumnKey(to)
	rename := func(names []string) {
		if at := source.FindColumn(names, from); at >= 0 && source.FindColumn(names, to) < 0 {
			names[at] = to
		}
	}
	for _, table := range rejectTables {
		editScope(tx, table, "row_json", scope, func(row *RejectedRow) {
			for _, cells := range []map[string]source.Cell{row.Cells, row.Unread} {
				if cell, has := cells[fromKey]; has {
					delete(cells, fromKey)
					cells[toKey] = cell
				}
			}
		})
		editScope(tx, table, "reject_json", scope, func(r *report.Reject) {
			rename(r.Header)
			for _, fault := range r.Faults {
				rename(fault.Columns)
			}
		})
	}
	tx.exec(`UPDATE OR REPLACE corrections SET column_key = ? WHERE scope = ? AND column_key = ?`, toKey, scope, fromKey)
	editScope(tx, "corrections", "correction_json", scope, func(c *plan.Correction) {
		if source.SameColumn(c.Column, from) {
			c.Column = to
		}
	})
}

// editScope edits the values of a JSON column in all of a scope's rows.
func editScope[T any](tx *Tx, table, column string, scope ScopeID, edit func(*T)) {
	editRows(tx, table, column, tx.texts(`SELECT rowid, `+column+` FROM `+table+` WHERE scope = ?`, scope), edit)
}
