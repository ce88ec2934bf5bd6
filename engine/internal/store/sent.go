package store

import (
	"context"

	"nesso/engine/rule"
)

// Delivery is one batch of outbound records on its way to a folder or a table. It holds none of their values.
type Delivery struct {
	// Token names what the delivery leaves at its target until it has been cleared away.
	Token string `json:"token"`
	// To is the connection as it was then, since it may be edited before the delivery is looked into.
	To   rule.Connection `json:"to"`
	File string          `json:"file,omitempty"`
	// MayHaveArrived is true from just before the step that hands the batch over, until its outcome is stored.
	MayHaveArrived bool `json:"may_have_arrived,omitempty"`
	// NoReceipt is true when the database would not keep a receipt.
	NoReceipt bool `json:"no_receipt,omitempty"`
	Count     int  `json:"count"`
	// Cursor or, with new_for, Records are what to remember once it has arrived.
	Cursor  string   `json:"cursor,omitempty"`
	Records []string `json:"records,omitempty"`
}

// SentRecords gives the ids of the records that have had their one sending.
func (db *Reader) SentRecords(ctx context.Context, scope ScopeID) ([]string, error) {
	return list(ctx, db, itself[string], `SELECT record_id FROM sent_records WHERE scope = ?`, scope)
}

// NoteSent adds to them.
func (tx *Tx) NoteSent(scope ScopeID, ids []string) {
	for _, id := range ids {
		tx.exec(`INSERT OR IGNORE INTO sent_records VALUES (?, ?)`, scope, id)
	}
}

// ForgetSent lets every record leave once more.
func (tx *Tx) ForgetSent(scope ScopeID) { tx.exec(`DELETE FROM sent_records WHERE scope = ?`, scope) }

// KeyedRecords gives the ids of the records that a scope remembers under a key.
func (db *Reader) KeyedRecords(ctx context.Context, scope ScopeID) ([]string, error) {
	return list(ctx, db, itself[string], `SELECT record_id FROM keys WHERE scope = ? AND record_id != ''`, scope)
}
