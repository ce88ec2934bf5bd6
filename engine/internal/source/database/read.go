package database

import (
	"context"
	"database/sql"
	"errors"
	"iter"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

var errStopped = errors.New("the reader wants no more rows")

// part is one run of the SELECT.
type part struct {
	// sampled gives a row the cells of every column.
	sampled bool
	from    *Source
	request source.Request
	// cursor is nil when the connection has no cursor column.
	cursor *cursor
	info   source.Info
	// copy is the file that holds the rows. kept is true when they are read from there.
	copy string
	kept bool
}

func (p *part) Info() source.Info { return p.info }

func (p *part) Rows(ctx context.Context) iter.Seq2[source.Row, error] {
	switch {
	case p.kept:
		return func(yield func(source.Row, error) bool) { p.keptRows(ctx, yield) }
	case p.request.MayKeep:
		return p.copied(p.selected(ctx))
	}
	return p.selected(ctx)
}

func (p *part) selected(ctx context.Context) iter.Seq2[source.Row, error] {
	return func(yield func(source.Row, error) bool) {
		limited, cancel := context.WithTimeout(ctx, p.from.conn.Timeout())
		defer cancel()
		err := p.read(limited, func(row source.Row) bool {
			more := yield(row, nil)
			if !more {
				cancel() // or the driver would fetch all the other rows to throw them away
			}
			return more
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(source.Row{}, p.from.explain(ctx, limited, err, report.Say("database.query_failed")))
		}
	}
}

func (p *part) read(ctx context.Context, yield func(source.Row) bool) error {
	d := p.from.dialect
	if p.from.reader == nil {
		return sql.ErrConnDone
	}
	tx, err := begin(ctx, p.from.reader, &sql.TxOptions{ReadOnly: d.readOnly}, d.beforeRead)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := p.stream(ctx, tx, yield); err != nil {
		return err
	}
	if p.cursor != nil && !p.cursor.narrows() {
		if err := p.tryNarrowing(ctx, tx); err != nil {
			return err
		}
	}
	// Some drivers pass a closed socket on as the end of the rows. Only a server that still answers sent them all.
	if err := tx.Rollback(); err != nil {
		return err
	}
	if p.cursor != nil {
		p.info.Cursor = p.cursor.moved()
	}
	return nil
}

func begin(ctx context.Context, db *sql.DB, options *sql.TxOptions, first string) (*sql.Tx, error) {
	tx, err := db.BeginTx(ctx, options)
	if err != nil || first == "" {
		return tx, err
	}
	if _, err := tx.ExecContext(ctx, first); err != nil {
		tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// tryNarrowing makes a SELECT that cannot go inside another fail in its first preview, not on its second night.
func (p *part) tryNarrowing(ctx context.Context, tx *sql.Tx) error {
	d := p.from.dialect
	_, err := describe(ctx, tx, p.from.query.where("1 = 0", d), d)
	if err != nil && ctx.Err() == nil && d.causeOf(err) == refusal {
		return report.Say("database.cursor_unusable").With("cause", p.from.withoutPassword(err))
	}
	return err
}

// describe gives the columns of a query that has no rows.
func describe(ctx context.Context, tx *sql.Tx, query string, d *dialect, args ...any) ([]column, error) {
	rows, err := tx.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := columnsOf(rows, d)
	return columns, errors.Join(err, rows.Err())
}

func (p *part) query(ctx context.Context, tx *sql.Tx) (*sql.Rows, []column, error) {
	d := p.from.dialect
	query, args := p.from.query, parameters{dialect: d}
	if p.cursor.narrows() {
		query = statement{text: query.where(p.cursor.condition(&args), d)}
	}
	if d.widen != nil {
		wider, columns, err := d.widen(ctx, tx, d, query, args.values, p.wants)
		if err != nil {
			return nil, nil, err
		}
		rows, err := tx.QueryContext(ctx, wider, args.values...)
		return rows, columns, err
	}
	rows, err := tx.QueryContext(ctx, query.text, args.values...)
	if err != nil {
		return nil, nil, err
	}
	columns, err := columnsOf(rows, d)
	if err != nil {
		rows.Close()
		return nil, nil, err
	}
	if d.reread != nil {
		if again := d.reread(query.text, columns); again != "" {
			rows.Close()
			rows, err = tx.QueryContext(ctx, again, args.values...)
		}
	}
	return rows, columns, err
}

func (p *part) wants(c column) bool {
	return p.sampled || source.FindColumn(p.request.Columns, c.name) >= 0
}

func (p *part) stream(ctx context.Context, tx *sql.Tx, yield func(source.Row) bool) error {
	rows, columns, err := p.query(ctx, tx)
	if err != nil {
		return err
	}
	defer rows.Close()
	p.info.Header = namesOf(columns)
	reader, err := p.newRowReader(columns)
	if err != nil {
		return err
	}
	for rows.Next() {
		// database/sql notices a cancel on another goroutine, and would give some more rows first.
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := reader.scan(rows); err != nil {
			return err
		}
		if !reader.blank() && !yield(reader.row) {
			return errStopped
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	if rows.NextResultSet() {
		return report.Say("database.not_one_select")
	}
	return nil
}
