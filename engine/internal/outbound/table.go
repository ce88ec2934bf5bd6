package outbound

import (
	"context"
	"errors"
	"strings"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/database"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// rowsInTransaction is a guess at what holds a table's locks for a few seconds at most.
const rowsInTransaction = 2000

// tablePlace gets one row for each record.
type tablePlace struct {
	outbox  *database.Outbox
	table   string
	columns []string
	// refused is the token of a delivery whose commit the server has said no to.
	refused string
}

func openTable(t Transfer) place {
	return &tablePlace{outbox: database.NewOutbox(t.Connection, t.Secret, t.Roots), table: t.Connection.Table, columns: columnsOf(t.Integration)}
}

func (*tablePlace) batchSize() int { return rowsInTransaction }

func (p *tablePlace) check(ctx context.Context) error {
	_, err := p.outbox.Check(ctx, p.columns)
	return err
}

func (p *tablePlace) try(ctx context.Context) (report.Message, error) {
	all, err := p.outbox.Check(ctx, p.columns)
	said := report.Say("outbound.table_found")
	if len(p.columns) > 0 {
		said = report.Say("outbound.table_works")
	}
	said = said.With("table", p.table).With("columns", strings.Join(all, ", "))
	for _, note := range p.outbox.Notes() {
		said = said.And(note)
	}
	return said.And(report.Say("outbound.receipts").With("table", database.ReceiptTable)), err
}

func (p *tablePlace) stage(ctx context.Context, d *store.Delivery, batch []Item) error {
	// No table of receipts is made beside one that is misspelt.
	if err := p.check(ctx); err != nil {
		return err
	}
	opened, err := p.outbox.OpenReceipt(ctx, d.Token)
	if err != nil {
		return err
	}
	receipt := d.Token
	if d.NoReceipt = !opened; d.NoReceipt {
		receipt = ""
	}
	rows := make([][]source.Cell, len(batch))
	for i, item := range batch {
		rows[i] = item.Cells
	}
	err = p.outbox.Stage(ctx, receipt, p.columns, rows)
	if row, ok := errors.AsType[database.Refusal](err); ok {
		return refusal{row.Row, row.Message}
	}
	return err
}

func (p *tablePlace) publish(ctx context.Context, d store.Delivery) error {
	err := p.outbox.Commit(ctx)
	if errors.Is(err, database.ErrNotCommitted) {
		p.refused = d.Token
	}
	return err
}

func (p *tablePlace) await(ctx context.Context, d store.Delivery) error {
	// A new login ends whatever a failed commit has left open.
	if p.outbox.Close(); d.NoReceipt {
		return nil
	}
	return p.outbox.Await(ctx, d.Token)
}

func (p *tablePlace) outcome(ctx context.Context, d store.Delivery) (arrived, known bool, err error) {
	if d.NoReceipt {
		return false, p.refused == d.Token, nil
	}
	return p.outbox.Arrived(ctx, d.Token)
}

func (p *tablePlace) clear(ctx context.Context, d store.Delivery) error {
	if p.outbox.Rollback(); d.NoReceipt {
		return nil
	}
	return p.outbox.Clear(ctx, d.Token)
}

func (p *tablePlace) close() { p.outbox.Close() }
