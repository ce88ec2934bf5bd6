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
var targets = map[rule.Kind]func(Job) (target, error){
	rule.HTTP: openHTTP,
}

// Run delivers the records changed since the cursor, and stops at the first failure.
func Run(ctx context.Context, job Job) error {
	open, known := targets[job.Connection.Kind]
	if !known {
		return report.Say("rule.uses.cannot_send").With("connection", job.Connection.ID)
	}
	to, err := open(job)
	if err != nil {
		return err
	}
	defer to.close()
	var batch []Item
	err = pull(ctx, job, func(item Item) error {
		if item.Skipped {
			return job.see(item)
		}
		if batch = append(batch, item); len(batch) != to.batchSize() {
			return nil
		}
		full := batch
		batch = nil
		return job.deliver(ctx, to, full)
	})
	if err != nil || len(batch) == 0 {
		return err
	}
	return job.deliver(ctx, to, batch)
}

func (j Job) deliver(ctx context.Context, to target, batch []Item) error {
	if err := j.maySend(ctx); err != nil {
		return err
	}
	if err := to.deliver(ctx, batch); err != nil {
		return err
	}
	if j.Advance != nil {
		if err := j.Advance(batch[len(batch)-1].Cursor); err != nil {
			return err
		}
	}
	for _, item := range batch {
		if err := j.see(item); err != nil {
			return err
		}
	}
	return nil
}

func (j Job) maySend(ctx context.Context) error {
	if err := ctx.Err(); err != nil || j.Gate == nil {
		return err
	}
	return j.Gate()
}
