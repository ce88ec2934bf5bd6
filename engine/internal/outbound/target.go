package outbound

import (
	"context"
	"errors"

	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// target is where records are sent. Each kind has a file of its own.
type target interface {
	// batchSize is how many records one delivery takes. 0 means all those of the run.
	batchSize() int
	// deliver tells the Memory once the whole batch has arrived, and says whether it has.
	deliver(ctx context.Context, d store.Delivery, batch []Item) (arrived bool, err error)
	close()
}

// refusal is a target's no to one record of a batch, of which nothing has then arrived.
type refusal struct {
	at  int
	why report.Message
}

func (r refusal) Error() string { return r.why.Error() }

func openTarget(t Transfer) (target, error) {
	switch {
	case !t.Connection.Kind.Can(rule.IsTarget):
		return nil, report.Say("rule.uses.cannot_send").With("connection", t.Connection.ID)
	case t.Pretend:
		return nowhere{t.Memory}, nil
	case t.Connection.Has(rule.TargetURL):
		return openHTTP(t)
	}
	return handover{t, openPlace(t)}, nil
}

// nowhere stands in for a real receiver in practice mode.
type nowhere struct{ memory Memory }

func (nowhere) batchSize() int { return 0 }

func (n nowhere) deliver(_ context.Context, d store.Delivery, _ []Item) (bool, error) {
	return true, n.memory.Arrived(d)
}

func (nowhere) close() {}

// walk hands items to take, in the order in which they leave.
type walk func(ctx context.Context, take func(Item) error) error

func (t Transfer) send(ctx context.Context, each walk) error {
	to, err := openTarget(t)
	if err != nil {
		return err
	}
	defer to.close()
	var batch []Item
	stop := each(ctx, func(item Item) error {
		if item.Skipped {
			return t.see(item)
		}
		if batch = append(batch, item); len(batch) != to.batchSize() {
			return nil
		}
		full := batch
		batch = nil
		return t.deliver(ctx, to, full)
	})
	// The records before one that stops the run leave all the same.
	if err := t.deliver(ctx, to, batch); err != nil {
		return err
	}
	return stop
}

func (t Transfer) deliver(ctx context.Context, to target, batch []Item) error {
	if len(batch) == 0 {
		return nil
	}
	if err := t.maySend(ctx); err != nil {
		return err
	}
	d := store.Delivery{To: t.Connection, Count: len(batch), Cursor: batch[len(batch)-1].Cursor}
	if t.Integration.NewFor != "" {
		for _, item := range batch {
			d.Records = append(d.Records, item.RecordID)
		}
	}
	arrived, err := to.deliver(ctx, d, batch)
	if refused, ok := errors.AsType[refusal](err); ok {
		if err := t.deliver(ctx, to, batch[:refused.at]); err != nil {
			return err
		}
		return batch[refused.at].stops(refused.why)
	}
	if !arrived {
		return err
	}
	for _, item := range batch {
		if err := t.see(item); err != nil {
			return err
		}
	}
	return err
}

func (t Transfer) maySend(ctx context.Context) error {
	if err := ctx.Err(); err != nil || t.Gate == nil {
		return err
	}
	return t.Gate()
}
