package database

import (
	"context"
	"crypto/x509"
	"database/sql"
	"slices"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Outbox is a table that another program takes rows from. It logs in on first use.
type Outbox struct {
	from *Source
	db   *sql.DB
	// staged is the open transaction, from Stage to Commit or Rollback.
	staged *sql.Tx
	end    context.CancelFunc
}

// NewOutbox contacts nothing.
func NewOutbox(conn rule.Connection, password string, roots *x509.CertPool) *Outbox {
	return &Outbox{from: New(conn, password, roots)}
}

// Notes tell of the connection, once it has been used.
func (o *Outbox) Notes() []report.Message { return o.from.notes() }

// Refusal is a row that the table would not take.
type Refusal struct {
	// Row counts from zero.
	Row     int
	Message report.Message
}

func (r Refusal) Error() string { return r.Message.Error() }

// Unwrap lets report.Explain find the sentence.
func (r Refusal) Unwrap() error { return r.Message }

// ErrNotCommitted is the server's own no to a commit, after which none of the rows is in the table.
var ErrNotCommitted = report.Say("outbound.table_not_committed")

// step runs some statements within the connection's time-out, and words their error.
func (o *Outbox) step(ctx context.Context, do func(context.Context) error) (err error) {
	s := o.from
	if s.dialect == nil {
		return report.Say("database.unknown_driver").With("driver", s.conn.Driver)
	}
	if o.db == nil {
		if o.db, err = s.connect(ctx, forWriting); err != nil {
			return err
		}
	}
	limited, cancel := context.WithTimeout(ctx, s.conn.Timeout())
	defer cancel()
	if err := do(limited); err != nil {
		return s.explain(ctx, limited, err, report.Say("outbound.table_failed").With("table", s.conn.Table))
	}
	return nil
}

// isRefusal is true for an error that the server itself gave.
func (o *Outbox) isRefusal(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && o.from.dialect.causeOf(err) != noAnswer
}

func (o *Outbox) table() string { return o.from.dialect.quoteTable(o.from.conn.Table) }

// Check says why some columns cannot be filled, and otherwise names all that the table has. It adds no row.
func (o *Outbox) Check(ctx context.Context, names []string) (all []string, err error) {
	err = o.step(ctx, func(ctx context.Context) error {
		tx, err := o.db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer tx.Rollback()
		var filled []column
		if filled, all, err = o.find(ctx, tx, names); err != nil || len(filled) == 0 {
			return err
		}
		list := o.list(filled)
		_, err = tx.ExecContext(ctx, "INSERT INTO "+o.table()+" ("+list+") SELECT "+list+" FROM "+o.table()+" WHERE 1 = 0")
		return err
	})
	return all, err
}

// find gives the table's own column for each name. It refuses a table that would keep half a batch.
func (o *Outbox) find(ctx context.Context, tx *sql.Tx, names []string) (filled []column, all []string, err error) {
	d, table := o.from.dialect, o.from.conn.Table
	columns, err := describeTable(ctx, tx, table, d)
	if err != nil {
		return nil, nil, err
	}
	if d.cannotRollBack != nil {
		if cannot, err := d.cannotRollBack(ctx, tx, d.nameParts(table)); err != nil {
			return nil, nil, err
		} else if cannot {
			return nil, nil, report.Say("outbound.table_no_rollback").With("table", table)
		}
	}
	all = namesOf(columns)
	for _, name := range names {
		places := placesOf(name, columns)
		if exact := slices.Index(all, name); exact >= 0 {
			places = []int{exact}
		}
		if len(places) != 1 {
			return nil, nil, report.Say("outbound.table_column").With("table", table).With("column", name).With("columns", strings.Join(all, ", "))
		}
		filled = append(filled, columns[places[0]])
	}
	return filled, all, nil
}

func (o *Outbox) list(columns []column) string {
	quoted := make([]string, len(columns))
	for i, c := range columns {
		quoted[i] = o.from.dialect.quote(c.name)
	}
	return strings.Join(quoted, ", ")
}

// Stage inserts rows in a transaction that it leaves open. Unless receipt is empty, the same transaction
// signs that receipt. The error for a row that the table will not take is a Refusal.
func (o *Outbox) Stage(ctx context.Context, receipt string, names []string, rows [][]source.Cell) error {
	return o.step(ctx, func(ctx context.Context) (err error) {
		var lasting context.Context
		lasting, o.end = context.WithTimeout(context.WithoutCancel(ctx), o.from.conn.Timeout())
		if o.staged, err = begin(lasting, o.db, nil, o.from.dialect.beforeWrite); err != nil {
			return err
		}
		columns, _, err := o.find(ctx, o.staged, names)
		if err != nil {
			return err
		}
		for n, row := range rows {
			if err := o.insert(ctx, columns, row); o.isRefusal(ctx, err) {
				return Refusal{n, report.Say("outbound.table_refused").With("table", o.from.conn.Table).With("cause", o.from.withoutPassword(err))}
			} else if err != nil {
				return err
			}
		}
		if receipt == "" {
			return nil
		}
		return o.sign(ctx, receipt)
	})
}

func (o *Outbox) insert(ctx context.Context, columns []column, row []source.Cell) error {
	args, marks := parameters{dialect: o.from.dialect}, make([]string, len(columns))
	for i, cell := range row {
		// SQLite would get the zone too, which the programs that read it seldom expect.
		if cell.Kind == source.Instant && !columns[i].class.isTime() {
			cell = source.Cell{Text: cell.Text}
		}
		marks[i] = args.stored(cell, columns[i])
	}
	_, err := o.staged.ExecContext(ctx, "INSERT INTO "+o.table()+" ("+o.list(columns)+") VALUES ("+strings.Join(marks, ", ")+")", args.values...)
	return err
}

// Commit hands the staged rows over. After any error but ErrNotCommitted, only the receipt tells whether it did.
func (o *Outbox) Commit(ctx context.Context) error {
	defer o.Rollback()
	return o.step(ctx, func(ctx context.Context) error {
		err := o.staged.Commit()
		if o.isRefusal(ctx, err) {
			return ErrNotCommitted.With("table", o.from.conn.Table).With("cause", o.from.withoutPassword(err))
		}
		return err
	})
}

// Rollback drops the staged rows, if there are any.
func (o *Outbox) Rollback() {
	if o.staged != nil {
		_ = o.staged.Rollback() // a server that does not hear it drops them with the connection
	}
	if o.end != nil {
		o.end()
	}
	o.staged, o.end = nil, nil
}

// Close lets go of the server or the file.
func (o *Outbox) Close() {
	if o.Rollback(); o.db != nil {
		_ = o.db.Close()
	}
	o.db = nil
}
