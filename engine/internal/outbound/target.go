package outbound

import (
	"context"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// target is where records are sent. Each kind has a file of its own.
type target interface {
	// batchSize is how many records one delivery takes. 0 means all those of the run.
	batchSize() int
	// deliver gives nil only when the whole batch has arrived, since the cursor then moves past it.
	// After an error the next run delivers the same records again.
	deliver(ctx context.Context, batch []Item) error
	close()
}

// targets opens each kind of connection that rule describes with IsTarget.
var targets = map[rule.Kind]func(Transfer) (target, error){
	rule.HTTP: openHTTP,
}

// nowhere stands in for a real receiver in practice mode.
type nowhere struct{}

func (nowhere) batchSize() int { return 1 }

func (nowhere) deliver(context.Context, []Item) error { return nil }

func (nowhere) close() {}

// Run delivers the records changed since the cursor, and stops at the first failure.
func Run(ctx context.Context, transfer Transfer) error {
	open, known := targets[transfer.Connection.Kind]
	if !known {
		return report.Say("rule.uses.cannot_send").With("connection", transfer.Connection.ID)
	}
	if transfer.Pretend {
		open = func(Transfer) (target, error) { return nowhere{}, nil }
	}
	to, err := open(transfer)
	if err != nil {
		return err
	}
	defer to.close()
	var batch []Item
	err = pull(ctx, transfer, func(item Item) error {
		if item.Skipped {
			return transfer.see(item)
		}
		if batch = append(batch, item); len(batch) != to.batchSize() {
			return nil
		}
		full := batch
		batch = nil
		return transfer.deliver(ctx, to, full)
	})
	if err != nil || len(batch) == 0 {
		return err
	}
	return transfer.deliver(ctx, to, batch)
}

func (t Transfer) deliver(ctx context.Context, to target, batch []Item) error {
	if err := t.maySend(ctx); err != nil {
		return err
	}
	if err := to.deliver(ctx, batch); err != nil {
		return err
	}
	if t.Advance != nil {
		if err := t.Advance(batch[len(batch)-1].Cursor); err != nil {
			return err
		}
	}
	for _, item := range batch {
		if err := t.see(item); err != nil {
			return err
		}
	}
	return nil
}

func (t Transfer) maySend(ctx context.Context) error {
	if err := ctx.Err(); err != nil || t.Gate == nil {
		return err
	}
	return t.Gate()
}
