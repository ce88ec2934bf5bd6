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
func (t Transfer) pull(ctx context.Context, take func(Item) error) error {
	shape, err := newShape(t)
	if err != nil {
		return err
	}
	taken := 0
	for record, err := range changedRecords(ctx, t, shape) {
		if err != nil {
			return err
		}
		item, ok, err := shape.item(ctx, t, record)
		if err != nil {
			return err
		}
		if !ok {
			continue
		}
		if err := take(item); err != nil {
			return err
		}
		if taken++; taken == t.Limit {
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
				at = next
				young := at.modifiedAt > latest
				if young && transfer.TooYoung != nil {
					transfer.TooYoung()
				}
				if young || !yield(record, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// item gives false for a record that is withdrawn, another integration's or sent already, or has changed or gone
// since it was listed.
func (s *shape) item(ctx context.Context, t Transfer, record crm.Record) (item Item, ok bool, err error) {
	key, standing := record.Text(s.keyField), t.Standing[record.ID()]
	item = Item{Key: key, RecordID: record.ID(), Name: cmp.Or(nameOf(record), key)}
	switch {
	case s.onlyNew && (key != "" || standing == Sent || s.withdrawn(record)):
		return item, false, nil
	case s.onlyNew:
	case strings.TrimSpace(key) == "":
		return item, false, s.keyless(ctx, t.Espo, record)
	case !strings.HasPrefix(key, s.keyPrefix): // Espo's own match on the prefix ignores letter case
		return item, false, nil
	default:
		item.Cursor = positionOf(record).String()
	}
	if item.Skipped = s.portal.skips(s.entity, record) || standing == Questioned; item.Skipped {
		return item, true, nil
	}
	if record, err = s.complete(ctx, t.Espo, record, s.read); record == nil {
		return item, false, err
	}
	keeps, err := s.outgoing.Keeps(s.cells(s.read, record))
	if err != nil {
		return item, false, item.stops(report.Say("outbound.unjudged").Because(*cmp.Or(report.Explain(err).Cause, new(report.Explain(err)))))
	}
	if item.Skipped = !keeps; item.Skipped {
		return item, true, nil
	}
	if record, err = s.complete(ctx, t.Espo, record, s.columns); record == nil {
		return item, false, err
	}
	if err := s.fill(&item, record); err != nil {
		return item, false, item.stops(err)
	}
	return item, true, nil
}

// complete reads a record whole if the list has left out what some columns need. It gives nil for one that has
// gone or changed since, which comes up again in its new place.
func (s *shape) complete(ctx context.Context, client *espo.Client, record crm.Record, columns []column) (crm.Record, error) {
	if !lacks(record, columns) {
		return record, nil
	}
	whole, err := client.Get(ctx, s.entity, record.ID())
	if espo.KindOf(err) == espo.NotFound {
		return nil, nil
	}
	if err != nil || positionOf(whole) != positionOf(record) {
		return nil, err
	}
	return whole, nil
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
