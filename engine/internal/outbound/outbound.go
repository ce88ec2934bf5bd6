// Package outbound sends the records that changed in Espo to a target, oldest first.
package outbound

import (
	"cmp"
	"context"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/rule"
)

// Transfer says which records to send, and where. Any of its functions may be nil.
type Transfer struct {
	Espo        *espo.Client
	Schema      *crm.Schema
	Integration rule.Integration
	Connection  rule.Connection
	Secret      string
	// URL, unless empty, is the address that the connection's own stands for.
	URL string
	// Cursor is the last one that Advance was given, or empty to start from the oldest record.
	Cursor string
	Sleep  func(context.Context, time.Duration) error
	// Gate is called before each delivery. Its error stops the run and is returned unchanged.
	Gate func() error
	// Advance is called after each delivery, before Seen.
	Advance func(cursor string) error
	// Seen is called for each record that has left, would leave, or is skipped.
	Seen func(Item) error
	// Pretend sends nothing, and goes on as if each record had arrived.
	Pretend bool
	// Limit, unless 0, stops after that many items.
	Limit int
}

// Item is a record on its way out.
type Item struct {
	// Name is the record's name where the mapping selects it, and otherwise its key.
	Key, RecordID, Name string
	// Body is the JSON that is sent. A skipped record has none.
	Body []byte
	// Skipped is true for a record that the portal filter holds back.
	Skipped bool
	// Cursor is where the next run starts once this record has been delivered.
	Cursor string
}

// Preview tells Seen what Run would send. It sends nothing and moves no cursor.
func Preview(ctx context.Context, transfer Transfer) error {
	return pull(ctx, transfer, transfer.see)
}

// Check says why an integration cannot run on this Espo, or gives nil.
func Check(integration rule.Integration, schema *crm.Schema) error {
	_, err := newShape(integration, schema)
	return err
}

func (t Transfer) see(item Item) error {
	if t.Seen == nil {
		return nil
	}
	return t.Seen(item)
}

func (i Item) title() string { return cmp.Or(i.Name, i.Key) }
