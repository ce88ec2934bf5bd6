package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// Tx is one write transaction. Its methods keep the first error, which Update returns, and do nothing after it.
type Tx struct {
	ctx        context.Context
	sql        *sql.Tx
	statements map[string]*sql.Stmt
	err        error
}

// Update runs change in a transaction, which no HTTP call may span. It goes through even when ctx is
// cancelled, since what has already happened in Espo must be remembered.
func (db *DB) Update(ctx context.Context, change func(*Tx)) error {
	db.writing.Lock()
	defer db.writing.Unlock()
	if db.damaged.Load() {
		return db.foundDamage()
	}
	ctx = context.WithoutCancel(ctx)
	begun, err := db.sql.BeginTx(ctx, nil)
	if err != nil {
		return db.explain(err)
	}
	defer func() { _ = begun.Rollback() }()
	tx := &Tx{ctx: ctx, sql: begun, statements: map[string]*sql.Stmt{}}
	if change(tx); tx.err != nil {
		return db.explain(tx.err)
	}
	return db.explain(begun.Commit())
}

// exec gives the id of the last row inserted.
func (tx *Tx) exec(query string, args ...any) (id int64) {
	if tx.err != nil {
		return 0
	}
	statement, ok := tx.statements[query]
	if !ok {
		if statement, tx.err = tx.sql.PrepareContext(tx.ctx, query); tx.err != nil {
			return 0
		}
		tx.statements[query] = statement
	}
	var result sql.Result
	if result, tx.err = statement.ExecContext(tx.ctx, args...); tx.err == nil {
		id, tx.err = result.LastInsertId()
	}
	return id
}

// each calls row for every row of a query.
func (db *Reader) each(ctx context.Context, row func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.sql.QueryContext(ctx, query, args...)
	if err != nil {
		return db.explain(err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := row(rows); err != nil {
			return db.explain(err)
		}
	}
	return db.explain(rows.Err())
}

// list reads every row of a query into the columns that targets names.
func list[T any](ctx context.Context, db *Reader, targets func(*T) []any, query string, args ...any) ([]T, error) {
	items := []T{}
	err := db.each(ctx, func(rows *sql.Rows) error {
		var item T
		err := rows.Scan(targets(&item)...)
		items = append(items, item)
		return err
	}, query, args...)
	return items, err
}

func itself[T any](item *T) []any { return []any{item} }

// encode is for Nesso's own plain types, which JSON can always hold.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// decoded scans a JSON column into a value. The empty text leaves the value as it is.
type decoded struct{ into any }

func (d decoded) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("JSON column holds %T", column)
	}
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), d.into)
}

// moment scans a column of Unix milliseconds.
type moment struct{ into *time.Time }

func (m moment) Scan(column any) error {
	if millis, _ := column.(int64); millis != 0 {
		*m.into = time.UnixMilli(millis)
	}
	return nil
}
