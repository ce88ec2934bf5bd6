package engine

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

const (
	// batchSize is how many keys are read, decided and written together: one page of Espo's lists.
	batchSize = 200
	// maxTries is how often a key is decided when its record keeps changing between the read and the write.
	maxTries = 3
)

// carrying decides batches and, when the job can write, applies them.
type carrying[T any] struct {
	*job
	// decide gives one decision for each item.
	decide func(context.Context, []T) ([]plan.Decision, error)
	// finished gets the decisions that are final, batch by batch, even when one stops half-way.
	finished func([]plan.Decision) error
	// flying are the batches that have been sent and not finished, oldest first.
	flying []flight[T]
}

type flight[T any] struct {
	items     []T
	decisions []plan.Decision
	try       int
	batch     *apply.Batch
}

// rowsAtOnce is the size of the job's batches.
func (j *job) rowsAtOnce() int {
	if j.lane != nil {
		return j.laneSizes.Batch
	}
	return batchSize
}

// carryOutAll carries out any number of items.
func carryOutAll[T any](ctx context.Context, j *job, step report.Message, items []T,
	decide func(context.Context, []T) ([]plan.Decision, error), finished func([]plan.Decision) error,
) error {
	c := carrying[T]{job: j, decide: decide, finished: finished}
	return c.all(ctx, step, len(items), func(yield func([]T, error) bool) {
		for batch := range slices.Chunk(items, j.rowsAtOnce()) {
			if !yield(batch, nil) {
				return
			}
		}
	})
}

// all stops sending at the first error, and returns only when nothing is on its way.
func (c *carrying[T]) all(ctx context.Context, step report.Message, total int, batches iter.Seq2[[]T, error]) (err error) {
	sent := 0
	for items, unread := range batches {
		c.progress(step, sent, total)
		if err = unread; err == nil {
			err = c.send(ctx, items, 1)
		}
		if err != nil {
			break
		}
		sent += len(items)
	}
	for len(c.flying) > 0 {
		err = cmp.Or(err, c.finishOldest(ctx, err == nil))
	}
	return err
}

func (c *carrying[T]) send(ctx context.Context, items []T, try int) error {
	decisions, err := c.decide(ctx, items)
	if err != nil {
		return err
	}
	var loads []*apply.Load
	if try == 1 {
		loads = c.lane.Loads(decisions)
	}
	if c.writer == nil {
		return c.finished(decisions)
	}
	c.flying = append(c.flying, flight[T]{items, decisions, try, c.writer.Apply(ctx, decisions, loads)})
	// An import keeps one request busy, so several batches overlap. One request is left for the next batch.
	room := 0
	if len(loads) > 0 && !c.flying[len(c.flying)-1].batch.Stopped() {
		room = c.espo.Parallel() - 1
	}
	for len(c.flying) > room {
		if err := c.finishOldest(ctx, true); err != nil {
			return err
		}
	}
	return nil
}

// finishOldest waits for a batch. With goOn, it decides again the keys whose record changed meanwhile.
func (c *carrying[T]) finishOldest(ctx context.Context, goOn bool) error {
	f := c.flying[0]
	c.flying = c.flying[1:]
	outcomes, err := f.batch.Wait()
	var final []plan.Decision
	var stale []T
	for i, outcome := range outcomes {
		switch {
		case outcome == apply.Stale && f.try < maxTries:
			stale = append(stale, f.items[i])
		case outcome == apply.Stale:
			f.decisions[i].Refuse("", report.Say("row.keeps_changing"))
			fallthrough
		case outcome == apply.Landed || outcome == apply.NoWrite:
			final = append(final, f.decisions[i])
		}
	}
	if err := errors.Join(err, c.finished(final)); err != nil || !goOn || len(stale) == 0 {
		return err
	}
	return c.send(ctx, stale, f.try+1)
}
