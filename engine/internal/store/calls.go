package store

import (
	"context"
	"time"
)

// Call is a call that came with an Idempotency-Key. Key and Body are digests.
type Call struct {
	Connection, Key, Body string
	// Temporary is the name of the body's file until the call is accepted.
	Temporary string
}

// EarlierCall gives the call that had the same key, or the zero Call.
func (db *Reader) EarlierCall(ctx context.Context, like Call) (Call, error) {
	calls, err := list(ctx, db, func(c *Call) []any { return []any{&c.Connection, &c.Key, &c.Body, &c.Temporary} },
		`SELECT connection, key, body, temporary FROM calls WHERE connection = ? AND key = ?`, like.Connection, like.Key)
	if err != nil || len(calls) == 0 {
		return Call{}, err
	}
	return calls[0], nil
}

// NoteCall notes a call just before it is accepted.
func (tx *Tx) NoteCall(c Call, now time.Time) {
	tx.exec(`INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?, ?)`, c.Connection, c.Key, c.Body, c.Temporary, now.UnixMilli())
}

// DropCall forgets a call that could not be accepted after all.
func (tx *Tx) DropCall(c Call) {
	tx.exec(`DELETE FROM calls WHERE connection = ? AND key = ?`, c.Connection, c.Key)
}
