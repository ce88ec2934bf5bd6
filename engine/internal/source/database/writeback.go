package database

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

func (p *part) WriteBack(ctx context.Context, identity []string, edits []source.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	if err := p.checkUnchanged(ctx, identity, edits); err != nil {
		return err
	}
	return p.from.update(ctx, identity, edits)
}

// update logs in on its own, since the reading connection cannot write.
func (s *Source) update(ctx context.Context, identity []string, edits []source.Edit) error {
	if strings.TrimSpace(s.conn.Table) == "" {
		return report.Say("database.no_table")
	}
	db, err := s.connect(ctx, forWriting)
	if err != nil {
		return err
	}
	defer db.Close()
	limited, cancel := context.WithTimeout(ctx, s.conn.Timeout())
	defer cancel()
	w := writer{dialect: s.dialect, table: s.conn.Table, identity: identity}
	if err := w.write(limited, db, edits); err != nil {
		return s.explain(ctx, limited, err, report.Say("database.write_failed").With("table", s.conn.Table))
	}
	return nil
}

// checkUnchanged runs the SELECT again, since someone may have typed in a cell while the run went on. A test
// in the UPDATE could not tell: the table's value need not be the one that the SELECT gives.
func (p *part) checkUnchanged(ctx context.Context, identity []string, edits []source.Edit) error {
	request, byRow := p.request, map[string][]source.Edit{}
	request.Columns = slices.Clone(identity)
	for _, edit := range edits {
		if !slices.Contains(request.Columns, edit.Column) {
			request.Columns = append(request.Columns, edit.Column)
		}
		byRow[spell(edit.Identity)] = append(byRow[spell(edit.Identity)], edit)
	}
	again, err := p.from.Fetch(ctx, request)
	if err != nil {
		return err
	}
	for row, err := range again.Parts[0].Rows(ctx) {
		if err != nil {
			return err
		}
		for _, edit := range byRow[spell(row.Cells[:len(identity)])] {
			if row.Cells[slices.Index(request.Columns, edit.Column)].Text != edit.Was.Text {
				return report.Say("database.write_changed").With("identity", spell(edit.Identity)).With("column", edit.Column)
			}
		}
	}
	return nil
}

func spell(identity []source.Cell) string {
	texts := make([]string, len(identity))
	for i, cell := range identity {
		texts[i] = cell.Text
	}
	return strings.Join(texts, " | ")
}

type writer struct {
	dialect  *dialect
	table    string
	identity []string

	tx *sql.Tx
	// columns are the table's own, by the names that the integration uses.
	columns map[string]column
}

func (w *writer) write(ctx context.Context, db *sql.DB, edits []source.Edit) (err error) {
	if w.tx, err = begin(ctx, db, nil, w.dialect.beforeWrite); err != nil {
		return err
	}
	defer w.tx.Rollback()
	if err := w.findColumns(ctx, edits); err != nil {
		return err
	}
	// Every row is found before any is changed, because some tables (MyISAM) cannot roll back.
	for _, edit := range edits {
		if err := w.findRow(ctx, edit); err != nil {
			return err
		}
	}
	for _, edit := range edits {
		if err := w.update(ctx, edit); err != nil {
			return err
		}
	}
	return w.tx.Commit()
}

func (w *writer) findColumns(ctx context.Context, edits []source.Edit) error {
	all, err := describe(ctx, w.tx, "SELECT * FROM "+w.dialect.quoteTable(w.table)+" WHERE 1 = 0", w.dialect)
	if err != nil {
		return err
	}
	w.columns = map[string]column{}
	for _, name := range w.identity {
		w.columns[name] = column{}
	}
	for _, edit := range edits {
		w.columns[edit.Column] = column{}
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

func (w *writer) findRow(ctx context.Context, edit source.Edit) error {
	args := parameters{dialect: w.dialect}
	query := "SELECT COUNT(*) FROM " + w.dialect.quoteTable(w.table) + w.where(edit, &args)
	var found int64
	if err := w.tx.QueryRowContext(ctx, query, args.values...).Scan(&found); err != nil {
		return err
	}
	return w.exactlyOne(found, edit)
}

func (w *writer) update(ctx context.Context, edit source.Edit) error {
	args, target := parameters{dialect: w.dialect}, w.columns[edit.Column]
	set := " SET " + w.dialect.quote(target.name) + " = " + args.stored(edit.Value, target)
	query := "UPDATE " + w.dialect.quoteTable(w.table) + set + w.where(edit, &args)
	result, err := w.tx.ExecContext(ctx, query, args.values...)
	if err != nil || w.dialect.unreliableCounts {
		return err
	}
	changed, err := result.RowsAffected()
	if err != nil {
		return err
	}
	return w.exactlyOne(changed, edit)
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
