package outbound

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

// minimumAge is how old a change must be before it is sent. Until then another record can still get the same
// modifiedAt, and the cursor would pass it: the second has not ended, or a slow save is not stored yet.
const minimumAge = 5 * time.Second

// pull hands each changed record to take, oldest first. Preview and Run share it.
func pull(ctx context.Context, transfer Transfer, take func(Item) error) error {
	shape, err := newShape(transfer.Integration, transfer.Schema)
	if err != nil {
		return err
	}
	taken := 0
	for record, err := range changedRecords(ctx, transfer, shape) {
		if err != nil {
			return err
		}
		item, ok, err := shape.item(ctx, transfer.Espo, record)
		if err != nil {
			return err
		}
		if !ok {
			continue
		}
		if err := take(item); err != nil {
			return err
		}
		if taken++; taken == transfer.Limit {
			break
		}
	}
	return nil
}

// changedRecords yields the records past the cursor that were old enough when the walk began. One that changes
// meanwhile moves beyond that moment, and so waits for the next run.
func changedRecords(ctx context.Context, transfer Transfer, shape *shape) iter.Seq2[crm.Record, error] {
	return func(yield func(crm.Record, error) bool) {
		at, err := parseCursor(transfer.Cursor)
		if err == nil {
			// Any answer sets the clock. It must be read before the first list, not with it.
			_, err = transfer.Espo.Session(ctx)
		}
		latest := transfer.Espo.Clock().Add(-minimumAge).Format(time.DateTime)
		for more := true; more && err == nil; {
			var page []crm.Record
			page, more, err = transfer.Espo.Page(ctx, shape.entity, modifiedAt, at.past(shape.query))
			for _, record := range page {
				next := positionOf(record)
				if !next.follows(at) {
					err = report.Say("outbound.out_of_order").With("link", shape.link(transfer.Espo, record))
					break
				}
				if at = next; at.modifiedAt > latest || !yield(record, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// item gives false for a record that is withdrawn or another integration's, or has changed or gone since it was listed.
func (s *shape) item(ctx context.Context, client *espo.Client, record crm.Record) (Item, bool, error) {
	key := record.Text(s.keyField)
	if strings.TrimSpace(key) == "" {
		return Item{}, false, s.keyless(ctx, client, record)
	}
	// Espo's own match on the prefix ignores letter case.
	if !strings.HasPrefix(key, s.keyPrefix) {
		return Item{}, false, nil
	}
	item := Item{Key: key, RecordID: record.ID(), Name: cmp.Or(nameOf(record), key), Skipped: s.portal.skips(s.entity, record), Cursor: positionOf(record).String()}
	if item.Skipped {
		return item, true, nil
	}
	if s.incomplete(record) {
		whole, err := client.Get(ctx, s.entity, record.ID())
		if espo.KindOf(err) == espo.NotFound {
			return Item{}, false, nil
		}
		// A record that has changed since the list comes up again, in its new place.
		if err != nil || positionOf(whole) != positionOf(record) {
			return Item{}, false, err
		}
		record = whole
	}
	item.Body = s.body(key, record)
	return item, true, nil
}

// keyless stops the pull at a record with no key, unless a rewind has withdrawn it.
func (s *shape) keyless(ctx context.Context, client *espo.Client, record crm.Record) error {
	whole, err := client.Get(ctx, s.entity, record.ID())
	if espo.KindOf(err) == espo.NotFound || s.withdrawn(whole) {
		return nil
	} else if err != nil {
		return err
	}
	name := cmp.Or(nameOf(whole), record.ID())
	return report.Say("outbound.keyless").With("name", name).With("link", s.link(client, record)).With("field", s.keyField)
}

// link opens the record in a browser.
func (s *shape) link(client *espo.Client, record crm.Record) string {
	return client.URL() + "/#" + s.entity + "/view/" + record.ID()
}

func nameOf(record crm.Record) string {
	return cmp.Or(record.Text("name"), strings.TrimSpace(record.Text("firstName")+" "+record.Text("lastName")))
}
