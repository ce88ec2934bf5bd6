package store

import (
	"context"
	"database/sql"
	"maps"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
)

// shownCells leaves out the cells of a key whose whole row is rejected: that reject tells of them too.
const shownCells = `cell_rejects c WHERE scope = ?1 AND NOT EXISTS (SELECT 1 FROM rejects r WHERE r.scope = ?1 AND r.identity = c.identity)`

// UpdateCellRejects lists the cells that a row has gone without, ends those that are mended, and gives the key
// the hash that was held back until then. row says where the row was and what it held.
func (tx *Tx) UpdateCellRejects(scope ScopeID, d *plan.Decision, row Reject, now time.Time) {
	for _, field := range d.Mended {
		tx.exec(`DELETE FROM cell_rejects WHERE scope = ? AND identity = ? AND field = ?`, scope, row.Identity, field)
	}
	// A cell that this call left out stays listed, and a correction of it must not bring back the older call's other cells.
	if len(d.Row.Listed) > len(d.Mended) && !d.Row.AsBefore {
		newer := RejectedRow{Cells: maps.Clone(row.Row.Cells)}
		maps.DeleteFunc(newer.Cells, func(_ string, cell source.Cell) bool { return cell.Kind == source.Absent })
		tx.exec(`UPDATE cell_rejects SET row_json = json_patch(row_json, ?) WHERE scope = ? AND identity = ?`, encode(newer), scope, row.Identity)
	}
	for _, cell := range d.CellRejects {
		cell.Header, cell.Cells = row.Header, row.Cells
		tx.exec(`INSERT INTO cell_rejects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7) ON CONFLICT DO UPDATE
			SET first_seen = iif(text = ?4, first_seen, ?7), text = ?4, reject_json = ?5, row_json = ?6, last_seen = ?7`,
			scope, row.Identity, cell.Field, cell.Text, encode(cell.Reject), encode(row.Row), now.UnixMilli())
	}
	if len(d.CellRejects) > 0 && len(d.Later) == 0 {
		tx.exec(`UPDATE keys SET hash = ? WHERE scope = ? AND identity = ?`, int64(d.Row.Hash), scope, row.Identity)
	}
}

// ListedCells gives the text of each rejected cell, by identity and field.
func (db *Reader) ListedCells(ctx context.Context, scope ScopeID) (map[string]map[string]string, error) {
	listed := map[string]map[string]string{}
	return listed, db.each(ctx, func(rows *sql.Rows) error {
		var identity, field, text string
		err := rows.Scan(&identity, &field, &text)
		if listed[identity] == nil {
			listed[identity] = map[string]string{}
		}
		listed[identity][field] = text
		return err
	}, `SELECT identity, field, text FROM cell_rejects WHERE scope = ?`, scope)
}

func (db *Reader) cellRejects(ctx context.Context, and string, args ...any) ([]Reject, error) {
	return list(ctx, db, rejectColumns, `SELECT identity, reject_json, row_json, first_seen, last_seen FROM `+shownCells+and+`
		ORDER BY reject_json ->> 'file', reject_json ->> 'line', field`, args...)
}

// CellRejects gives the rejected cells of the rows that have gone through.
func (db *Reader) CellRejects(ctx context.Context, scope ScopeID) ([]Reject, error) {
	return db.cellRejects(ctx, "", scope)
}

// RejectedRows gives the open reject of each of some keys that has one. That of a key with several rejected
// cells has the faults of all.
func (db *Reader) RejectedRows(ctx context.Context, scope ScopeID, identities []string) (map[string]Reject, error) {
	const ofKeys = ` AND identity IN (SELECT value FROM json_each(?2))`
	rows, err := db.rejects(ctx, `scope = ?1 AND identity != ''`+ofKeys, scope, encode(identities))
	if err != nil {
		return nil, err
	}
	cells, err := db.cellRejects(ctx, ofKeys, scope, encode(identities))
	return ByKey(append(rows, cells...)), err
}

// ByKey gives the rejects that have an identity, one for each.
func ByKey(rejects []Reject) map[string]Reject {
	found := map[string]Reject{}
	for _, reject := range rejects {
		if first, again := found[reject.Identity]; again {
			first.Message, first.Faults = first.Message.And(reject.Message), append(first.Faults, reject.Faults...)
			reject = first
		}
		if reject.Identity != "" {
			found[reject.Identity] = reject
		}
	}
	return found
}
