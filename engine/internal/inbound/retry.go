package inbound

import (
	"context"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Retry runs the rows of the retry queue that are due. It gives no result when none is, when the queue is off,
// or under a brake.
func Retry(ctx context.Context, l *work.Locked) (*work.Result, error) {
	j := l.Job
	due, night, err := j.Store.DueRetries(ctx, j.Scope.ID, j.Now())
	if err != nil || len(due) == 0 || !j.Setup.Settings.RetryQueue || j.Setup.WritesStopped() || j.Integration.ReadMode || j.Scope.State.Look.Rival != 0 {
		return nil, err
	}
	effects := &retrying{writing: writing{locked: l}}
	effects.night = func() int64 { return l.NightFor(night) }
	effects.queue = func(tx *store.Tx, reject store.Reject, _ plan.Hash) {
		tx.FailRetry(j.Scope.ID, reject.Identity, j.Now())
	}
	// The rows are taken again after the recovery, since a write that it found may have been a newer row.
	input := fromRejects(func(ctx context.Context) (_ []store.Reject, err error) {
		effects.due, _, err = j.Store.DueRetries(ctx, j.Scope.ID, j.Now())
		return effects.due, err
	})
	return l.Run(ctx, report.RetryRun, func() error { return nil }, func() error {
		defer j.NoteLane(report.Say("bulk.imported"))
		return newRun(j, input, effects).do(ctx)
	})
}

// retrying writes as any run does, but has no list to close by and no file to move.
type retrying struct {
	writing
	due []store.Reject
}

func (*retrying) close(context.Context, *run) error { return nil }

// finish removes the rows that the integration no longer takes, which would stay due for ever.
func (w *retrying) finish(ctx context.Context, r *run) error {
	if err := w.locked.Writer.ServerError; err != nil {
		return err
	}
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for _, reject := range w.due {
			if !r.index.Applied(reject.Identity) {
				tx.DropRetry(r.job.Scope.ID, reject.Identity)
			}
		}
	})
}
