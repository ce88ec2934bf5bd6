package database

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// ReceiptTable stands beside the table that gets the rows. The other program may delete those at once, so what
// tells later that they were committed is a receipt that the same transaction signed.
const ReceiptTable = "nesso_receipts"

func (o *Outbox) receipts() string {
	parts := namePart.FindAllString(strings.TrimSpace(o.from.conn.Table), -1)
	return o.from.dialect.quoteTable(strings.Join(append(parts[:max(len(parts)-1, 0)], ReceiptTable), "."))
}

// about gives a statement whose last word is a receipt's token.
func (o *Outbox) about(token, statement string) (string, any) {
	args := parameters{dialect: o.from.dialect}
	return statement + " WHERE token = " + args.add(token, ""), token
}

// OpenReceipt stores an unsigned receipt, and first makes their table if need be. It gives false when the user
// may do neither.
func (o *Outbox) OpenReceipt(ctx context.Context, token string) (opened bool, err error) {
	err = o.step(ctx, func(ctx context.Context) error {
		d := o.from.dialect
		args := parameters{dialect: d}
		insert := "INSERT INTO " + o.receipts() + " (token, arrived) VALUES (" + args.add(token, "") + ", 0)"
		_, err := o.db.ExecContext(ctx, insert, token)
		if o.isRefusal(ctx, err) {
			// Another integration may be making it too, so only the second insert tells.
			_, _ = o.db.ExecContext(ctx, "CREATE TABLE "+o.receipts()+" (token VARCHAR(40) NOT NULL PRIMARY KEY, arrived INTEGER NOT NULL)"+d.tableOptions)
			_, err = o.db.ExecContext(ctx, insert, token)
		}
		if opened = err == nil; o.isRefusal(ctx, err) {
			return nil
		}
		return err
	})
	return opened, err
}

func (o *Outbox) sign(ctx context.Context, token string) error {
	update, arg := o.about(token, "UPDATE "+o.receipts()+" SET arrived = 1")
	n, err := o.from.dialect.count(ctx, o.staged, update, []any{arg})
	if err == nil && n != 1 {
		err = ErrNotCommitted.With("table", o.from.conn.Table).With("cause", ReceiptTable)
	}
	return err
}

// Arrived says whether the rows of a receipt were committed. That is not known once someone else has removed it.
func (o *Outbox) Arrived(ctx context.Context, token string) (arrived, known bool, err error) {
	err = o.step(ctx, func(ctx context.Context) error {
		query, arg := o.about(token, "SELECT arrived FROM "+o.receipts())
		var signed int
		switch err := o.db.QueryRowContext(ctx, query, arg).Scan(&signed); {
		case errors.Is(err, sql.ErrNoRows), o.isRefusal(ctx, err):
			return nil
		case err != nil:
			return err
		}
		arrived, known = signed == 1, true
		return nil
	})
	return arrived, known, err
}

// Await returns once the transaction of a receipt has ended. The commit of a killed program may still be under way.
func (o *Outbox) Await(ctx context.Context, token string) error {
	if _, known, err := o.Arrived(ctx, token); !known {
		return err
	}
	return o.exec(ctx, token, "UPDATE "+o.receipts()+" SET arrived = arrived")
}

// Clear removes a receipt.
func (o *Outbox) Clear(ctx context.Context, token string) error {
	if _, known, err := o.Arrived(ctx, token); !known {
		return err
	}
	return o.exec(ctx, token, "DELETE FROM "+o.receipts())
}

func (o *Outbox) exec(ctx context.Context, token, statement string) error {
	return o.step(ctx, func(ctx context.Context) error {
		statement, arg := o.about(token, statement)
		_, err := o.db.ExecContext(ctx, statement, arg)
		return err
	})
}
