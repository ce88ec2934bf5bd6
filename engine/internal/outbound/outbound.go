// Package outbound posts the records that changed in Espo to an HTTP address, oldest first.
package outbound

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/rule"
)

// Job is one pull. Any of its functions may be nil.
type Job struct {
	Espo        *espo.Client
	Schema      *crm.Schema
	Integration rule.Integration
	// Secret is header lines, "Name: value", or a bare token for Authorization: Bearer.
	URL, Secret string
	Transport   http.RoundTripper
	// Cursor is the last one that Advance was given, or empty to start from the oldest record.
	Cursor string
	Sleep  func(context.Context, time.Duration) error
	// Gate is called before each send. Its error stops the run and is returned unchanged.
	Gate func() error
	// Advance is called after each successful send, before Seen.
	Advance func(cursor string) error
	// Seen is called for each record that has left, would leave, or is skipped.
	Seen func(Item) error
	// Limit, unless 0, stops after that many items.
	Limit int
}

// Item is a record on its way out.
type Item struct {
	// Name is the record's name where the mapping selects it, and otherwise its key.
	Key, RecordID, Name string
	// Body is the JSON that is posted. A skipped record has none.
	Body []byte
	// Skipped is true for a record that the portal filter holds back.
	Skipped bool
}

// Preview tells Seen what Run would send. It sends nothing and moves no cursor.
func Preview(ctx context.Context, job Job) error {
	return pull(ctx, job, func(item Item, _ position) error { return job.see(item) })
}

// Run sends each record changed since the cursor, and stops at the first failure.
func Run(ctx context.Context, job Job) error {
	sender, err := newSender(job)
	if err != nil {
		return err
	}
	defer sender.close()
	return pull(ctx, job, func(item Item, at position) error {
		if item.Skipped {
			return job.see(item)
		}
		if err := sender.send(ctx, item, at); err != nil {
			return err
		}
		if job.Advance != nil {
			if err := job.Advance(at.String()); err != nil {
				return err
			}
		}
		return job.see(item)
	})
}

// Check says why an integration cannot run on this Espo, or gives nil.
func Check(integration rule.Integration, schema *crm.Schema) error {
	_, err := newShape(integration, schema)
	return err
}

func (j Job) see(item Item) error {
	if j.Seen == nil {
		return nil
	}
	return j.Seen(item)
}

func (i Item) title() string { return cmp.Or(i.Name, i.Key) }
