package work

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

const (
	// BatchSize is how many keys are read, decided and written together: one page of Espo's lists.
	BatchSize = 200
	// DryRunRows is how many rows a dry run samples.
	DryRunRows = 5
	// maxTries is how often a key is decided when its record keeps changing between the read and the write.
	maxTries = 3
)

// Effects are what work does with its decisions: a Locked job carries them out, and NoEffects drops them.
type Effects interface {
	Update(ctx context.Context, change func(*store.Tx)) error
	apply(ctx context.Context, decisions []plan.Decision, loads []*apply.Load) *apply.Batch
}

// NoEffects is for previews.
type NoEffects struct{}

func (NoEffects) Update(context.Context, func(*store.Tx)) error { return nil }

func (NoEffects) apply(_ context.Context, decisions []plan.Decision, _ []*apply.Load) *apply.Batch {
	return apply.Nothing(len(decisions))
}

func (l *Locked) apply(ctx context.Context, decisions []plan.Decision, loads []*apply.Load) *apply.Batch {
	l.Writer.Lane = l.Job.Lane
	if r := l.Job.Result; r != nil {
		l.Writer.SomeAreFine = r.Counts.Unchanged+r.Counts.Create+r.Counts.Update > 0
	}
	return l.Writer.Apply(ctx, decisions, loads)
}

// Batches takes items a batch at a time: it decides them, hands the decisions to Effects, and reports them.
type Batches[T any] struct {
	Job     *Job
	Effects Effects
	Step    report.Message
	// Decide gives one decision for each item.
	Decide func(context.Context, []T) ([]plan.Decision, error)
	// Finished gets the decisions that are final, batch by batch, even when one stops half-way.
	Finished func([]plan.Decision) error

	// pending are the batches that have been sent and not finished, oldest first.
	pending []pendingBatch[T]
	// finished counts the items whose decisions are final.
	finished int
}

type pendingBatch[T any] struct {
	items     []T
	decisions []plan.Decision
	try       int
	sent      *apply.Batch
}

// RowsAtOnce is the size of the batches in which the job takes so many rows.
func (j *Job) RowsAtOnce(rows int) int {
	if j.Lane != nil {
		return j.data.LaneSizes.Batch(rows, j.Reader.Espo.Parallel())
	}
	return BatchSize
}

// Run takes all the items of a slice.
func (b *Batches[T]) Run(ctx context.Context, items []T) error {
	return b.RunEach(ctx, len(items), func(send func([]T) error) error {
		for batch := range slices.Chunk(items, b.Job.RowsAtOnce(len(items))) {
			if err := send(batch); err != nil {
				return err
			}
		}
		return nil
	})
}

// RunEach takes the batches that each sends. It stops at the first error, and returns only when nothing is on its way.
func (b *Batches[T]) RunEach(ctx context.Context, total int, each func(send func([]T) error) error) error {
	begun, ended := false, b.Job.timeStep()
	err := each(func(items []T) error {
		if !begun {
			begun, b.finished = true, 0
			b.Job.Progress(b.Step, 0, total)
		}
		return b.send(ctx, items, 1)
	})
	for len(b.pending) > 0 {
		err = cmp.Or(err, b.finishOldest(ctx, err == nil))
	}
	if err == nil {
		ended(total)
	}
	return err
}

// Drain finishes every batch that is on its way.
func (b *Batches[T]) Drain(ctx context.Context) error {
	for len(b.pending) > 0 {
		if err := b.finishOldest(ctx, true); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batches[T]) send(ctx context.Context, items []T, try int) error {
	decisions, err := b.Decide(ctx, items)
	if err != nil {
		return err
	}
	for i := range decisions {
		b.Job.Planner.Foresee(&decisions[i])
	}
	var loads []*apply.Load
	if try == 1 {
		loads = b.Job.Route(decisions)
	}
	sent := b.Effects.apply(ctx, decisions, loads)
	b.pending = append(b.pending, pendingBatch[T]{items, decisions, try, sent})
	// An import keeps one request busy, so several batches overlap. One request is left for the next batch.
	room := 0
	if sent.Importing() {
		room = b.Job.Reader.Espo.Parallel() - 1
	}
	for len(b.pending) > room {
		if err := b.finishOldest(ctx, true); err != nil {
			return err
		}
	}
	return nil
}

// finishOldest waits for a batch. With goOn, it decides again the keys whose record changed meanwhile.
func (b *Batches[T]) finishOldest(ctx context.Context, goOn bool) error {
	oldest := b.pending[0]
	b.pending = slices.Delete(b.pending, 0, 1)
	outcomes, err := oldest.sent.Wait()
	final := make([]plan.Decision, 0, len(outcomes))
	var stale []T
	for i, outcome := range outcomes {
		switch {
		case outcome == apply.Stale && oldest.try < maxTries:
			stale = append(stale, oldest.items[i])
		case outcome == apply.Stale:
			oldest.decisions[i].Refuse("", report.Say("row.keeps_changing"))
			fallthrough
		case outcome == apply.Landed || outcome == apply.NoWrite:
			final = append(final, oldest.decisions[i])
		}
	}
	err = errors.Join(err, b.Finished(final))
	b.finished += len(final)
	_, previewing := b.Effects.(NoEffects)
	if b.Job.batchEnded(b.finished, !previewing); err != nil || !goOn || len(stale) == 0 {
		return err
	}
	return b.send(ctx, stale, oldest.try+1)
}
