package database

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// WriteBack notes what the table holds, runs the SELECT again, and updates only where the table still holds
// the same. The SELECT shows an edit made before it, and the UPDATE's condition one made after. Neither could
// do both, since the table's value need not be the one that the SELECT gives.
func (p *part) WriteBack(ctx context.Context, identity []string, edits []source.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	return p.from.update(ctx, identity, edits, func() error { return p.checkUnchanged(ctx, identity, edits) })
}

// update logs in on its own, since the reading connection cannot write. It holds no lock during check.
func (s *Source) update(ctx context.Context, identity []string, edits []source.Edit, check func() error) error {
	if strings.TrimSpace(s.conn.Table) == "" {
		return report.Say("database.no_table")
	}
	db, err := s.connect(ctx, forWriting)
	if err != nil {
		return err
	}
	defer db.Close()
	w := writer{dialect: s.dialect, db: db, table: s.conn.Table, identity: identity, rows: byRow(edits)}
	inTime := func(step func(context.Context) error) error {
		limited, cancel := context.WithTimeout(ctx, s.conn.Timeout())
		defer cancel()
		if err := step(limited); err != nil {
			return s.explain(ctx, limited, err, report.Say("database.write_failed").With("table", s.conn.Table))
		}
		return nil
	}
	// Every row is found before any is changed, because some tables (MyISAM) cannot roll back.
	if err := inTime(w.findRows); err != nil {
		return err
	}
	if err := check(); err != nil {
		return err
	}
	return inTime(w.write)
}

// checkUnchanged runs the SELECT again. A row that has left it has changed too.
func (p *part) checkUnchanged(ctx context.Context, identity []string, edits []source.Edit) error {
	request, wanted, met := p.request, map[string][]source.Edit{}, map[string]bool{}
	request.Columns, request.MayKeep = slices.Clone(identity), false
	for _, edit := range edits {
		if !slices.Contains(request.Columns, edit.Column) {
			request.Columns = append(request.Columns, edit.Column)
		}
		wanted[spell(edit.Identity)] = append(wanted[spell(edit.Identity)], edit)
	}
	again, err := p.from.Fetch(ctx, request)
	if err != nil {
		return err
	}
	for row, err := range again.Parts[0].Rows(ctx) {
		if err != nil {
			return err
		}
		for _, edit := range wanted[spell(row.Cells[:len(identity)])] {
			if row.Cells[slices.Index(request.Columns, edit.Column)].Text != edit.Was.Text {
				return changed(edit)
			}
			met[spell(edit.Identity)] = true
		}
	}
	for _, edit := range edits {
		if !met[spell(edit.Identity)] {
			return changed(edit)
		}
	}
	return nil
}

// changed takes edits of one row.
func changed(edits ...source.Edit) error {
	var columns []string
	for _, edit := range edits {
		columns = append(columns, edit.Column)
	}
	return report.Say("database.write_changed").With("identity", spell(edits[0].Identity)).With("column", strings.Join(columns, " / "))
}

func spell(identity []source.Cell) string {
	texts := make([]string, len(identity))
	for i, cell := range identity {
		texts[i] = cell.Text
	}
	return strings.Join(texts, " | ")
}

// editedRow takes one UPDATE, so that a trigger set off by one of its cells cannot pass for a person's edit of another.
type editedRow struct {
	edits []source.Edit
	// held is what the table held in each edit's column, in the dialect's exact spelling. Nil is NULL.
	held []any
}

func byRow(edits []source.Edit) (rows []editedRow) {
	for _, edit := range edits {
		if last := len(rows) - 1; last >= 0 && slices.Equal(rows[last].edits[0].Identity, edit.Identity) {
			rows[last].edits = append(rows[last].edits, edit)
		} else {
			rows = append(rows, editedRow{edits: []source.Edit{edit}})
		}
	}
	return rows
}

type writer struct {
	dialect  *dialect
	db       *sql.DB
	table    string
	identity []string
	rows     []editedRow

	// columns are the table's own, by the names that the integration uses.
	columns map[string]column
}

func (w *writer) findRows(ctx context.Context) error {
	tx, err := w.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := w.findColumns(ctx, tx); err != nil {
		return err
	}
	for i := range w.rows {
		if err := w.findRow(ctx, tx, &w.rows[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) write(ctx context.Context) error {
	tx, err := begin(ctx, w.db, nil, w.dialect.beforeWrite)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for _, row := range w.rows {
		if err := w.update(ctx, tx, row); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func (w *writer) findColumns(ctx context.Context, tx *sql.Tx) error {
	all, err := describeTable(ctx, tx, w.table, w.dialect)
	if err != nil {
		return err
	}
	w.columns = map[string]column{}
	for _, name := range w.identity {
		w.columns[name] = column{}
	}
	for _, row := range w.rows {
		for _, edit := range row.edits {
			w.columns[edit.Column] = column{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.columns)) {
		places := placesOf(name, all)
		if len(places) != 1 {
			return report.Say("database.write_column").With("table", w.table).With("column", name)
		}
		w.columns[name] = all[places[0]]
	}
	return nil
}

func (w *writer) exact(edit source.Edit) string {
	c := w.columns[edit.Column]
	return w.dialect.exact(w.dialect.quote(c.name), c.class)
}

func (w *writer) findRow(ctx context.Context, tx *sql.Tx, row *editedRow) error {
	row.held = make([]any, len(row.edits))
	var spellings []string
	var targets []any
	for i, edit := range row.edits {
		spellings, targets = append(spellings, w.exact(edit)), append(targets, &row.held[i])
	}
	args := parameters{dialect: w.dialect}
	query := "SELECT " + strings.Join(spellings, ", ") + " FROM " + w.dialect.quoteTable(w.table) + w.where(row.edits[0], &args)
	rows, err := tx.QueryContext(ctx, query, args.values...)
	if err != nil {
		return err
	}
	defer rows.Close()
	var found int64
	for ; found < 2 && rows.Next(); found++ {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
	}
	return cmp.Or(rows.Err(), w.exactlyOne(found, row.edits[0]))
}

func (w *writer) update(ctx context.Context, tx *sql.Tx, row editedRow) error {
	args := parameters{dialect: w.dialect}
	var sets []string
	for _, edit := range row.edits {
		target := w.columns[edit.Column]
		if !target.class.isTime() {
			edit.Value = edit.Value.WithoutZone()
		}
		sets = append(sets, w.dialect.quote(target.name)+" = "+args.stored(edit.Value, target))
	}
	clauses := []string{"UPDATE " + w.dialect.quoteTable(w.table) + " SET " + strings.Join(sets, ", ") + w.where(row.edits[0], &args)}
	for i, edit := range row.edits {
		if row.held[i] == nil {
			clauses = append(clauses, w.exact(edit)+" IS NULL")
		} else {
			clauses = append(clauses, w.exact(edit)+" = "+args.add(row.held[i], ""))
		}
	}
	n, err := w.dialect.count(ctx, tx, strings.Join(clauses, " AND "), args.values)
	switch {
	// An UPDATE that had to wait for a person's edit finds no row on some servers, and fails on others.
	case err == nil && n == 0, err != nil && w.dialect.causeOf(err) == collision:
		return changed(row.edits...)
	case err != nil:
		return err
	}
	return w.exactlyOne(n, row.edits[0])
}

func driversCount(ctx context.Context, tx *sql.Tx, update string, args []any) (int64, error) {
	result, err := tx.ExecContext(ctx, update, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (w *writer) where(edit source.Edit, args *parameters) string {
	tests := make([]string, len(w.identity))
	for i, cell := range edit.Identity {
		c := w.columns[w.identity[i]]
		name := w.dialect.quote(c.name)
		switch {
		case cell.Text == "" && (c.class == plain || c.class == padded):
			tests[i] = "(" + name + " IS NULL OR " + name + " = '')"
		case cell.Text == "":
			tests[i] = name + " IS NULL"
		default:
			if c.class.isTime() || c.class == timeText {
				cell.Exact = cell.Text // only Text has the fractions of a second
			}
			tests[i] = name + " = " + args.compared(cell, c)
		}
	}
	return " WHERE " + strings.Join(tests, " AND ")
}

func (w *writer) exactlyOne(rows int64, edit source.Edit) error {
	if rows == 1 {
		return nil
	}
	problem := report.Say("database.write_no_row")
	if rows > 1 {
		problem = report.Say("database.write_many_rows")
	}
	return problem.With("table", w.table).With("identity", spell(edit.Identity))
}
