// Package outbound sends the records that changed in Espo to a target, oldest first.
package outbound

import (
	"cmp"
	"context"
	"crypto/x509"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Transfer says which records to send, and where.
type Transfer struct {
	Espo        *espo.Client
	Schema      *crm.Schema
	Integration rule.Integration
	Connection  rule.Connection
	Secret      string
	// Roots are the authorities to trust; nil means the system's.
	Roots *x509.CertPool
	// URL, unless empty, is the address that the connection's own stands for.
	URL string
	// Started is the run's time, and Entry its number in the journal. Together they name its file.
	Started time.Time
	Entry   int64
	// Cursor is that of the last delivery that arrived, or empty to start from the oldest record.
	Cursor string
	// Standing, with new_for, says what is known of a record that has no key.
	Standing map[string]Standing
	Sleep    func(context.Context, time.Duration) error
	// Gate, unless nil, is called before each delivery. Its error stops the run and is returned unchanged.
	Gate func() error
	// Memory is not needed for a preview.
	Memory Memory
	// Seen, unless nil, is called for each record that has left, would leave, or is skipped.
	Seen func(Item) error
	// TooYoung, unless nil, is called when the walk ends at a record that is not old enough to leave.
	TooYoung func()
	// Pretend sends nothing, and goes on as if each record had arrived.
	Pretend bool
	// Limit, unless 0, stops after that many items.
	Limit int
}

// Memory keeps what a later run must know. Each call is on disk, whole, when it returns.
type Memory interface {
	// Note stores the delivery that is under way, or nil for none.
	Note(*store.Delivery) error
	// Arrived moves past a delivery's records and, if it has a token, notes it as it is given.
	Arrived(store.Delivery) error
}

// Standing is what is known of a record with no key. Nothing is known of one that is free to leave.
type Standing uint8

// The standings.
const (
	// Sent is a record that has had its one sending.
	Sent Standing = iota + 1
	// Questioned is one that an open reject names, so the source may know it already.
	Questioned
)

// Item is a record on its way out.
type Item struct {
	// Key is empty with new_for. Name is the record's name, or else its key.
	Key, RecordID, Name string
	// Cells follow the mapping, and Body is the JSON for a web address. A skipped record has neither.
	Cells []source.Cell
	Body  []byte
	// Skipped is true for a record that a filter holds back, and for one that is Questioned.
	Skipped bool
	// Cursor is where the next run starts once this record has been delivered. It is empty with new_for.
	Cursor string
}

// Preview tells Seen what Run would send. It sends nothing and moves no cursor.
func Preview(ctx context.Context, transfer Transfer) error {
	return transfer.pull(ctx, transfer.see)
}

// Check says why an integration cannot run on this Espo, or gives nil.
func Check(integration rule.Integration, schema *crm.Schema) error {
	_, err := newShape(Transfer{Integration: integration, Schema: schema})
	return err
}

func (t Transfer) see(item Item) error {
	if t.Seen == nil {
		return nil
	}
	return t.Seen(item)
}

// shownKey stands for the record in lists.
func (i Item) shownKey() string { return cmp.Or(i.Key, i.RecordID) }

// stops names the record at which sending stops. The key and the record are there for Forget to find the name by.
func (i Item) stops(why error) report.Message {
	return report.Say("outbound.stopped").With("name", cmp.Or(i.Name, i.shownKey())).With("key", i.Key).With("record", i.RecordID).Because(why)
}

// columnsOf names the columns as they are sent.
func columnsOf(in rule.Integration) (names []string) {
	for _, row := range in.Mapping {
		if row.Field != "" {
			names = append(names, cmp.Or(row.Column, row.Field))
		}
	}
	return names
}
