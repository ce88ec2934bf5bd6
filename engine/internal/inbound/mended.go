package inbound

import (
	"context"

	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// RunMended runs the rejected rows that a person has dealt with, and nothing else: a file that waits is left for
// its own run. It gives no result when there is no such row.
func RunMended(ctx context.Context, l *work.Locked) (*work.Result, error) {
	j := l.Job
	if rows, _, err := mendedRows(ctx, j); err != nil || len(rows) == 0 {
		return nil, err
	}
	if err := j.Brake(); err != nil {
		return nil, err
	}
	if j.Scope.State.Look.Rival != 0 {
		return nil, j.RivalError()
	}
	night, err := j.Store.NightOfRejects(ctx, j.Scope.ID)
	if err != nil {
		return nil, err
	}
	effects := &retrying{writing: writing{locked: l}}
	effects.night, effects.queue = func() int64 { return l.NightFor(night) }, effects.queueRetry
	// The rows are taken again after the recovery, since a write that it found may have been a newer row.
	input := fromRejects(func(ctx context.Context) ([]store.Reject, error) {
		rows, _, err := mendedRows(ctx, j)
		return rows, err
	})
	return l.Run(ctx, report.RetryRun, func() error { return nil }, func() error {
		defer j.NoteLane(report.Say("bulk.imported"))
		if err := newRun(j, input, effects).do(ctx); err != nil {
			return err
		}
		return countNewCells(ctx, j)
	})
}

// countNewCells keeps the cells that have just been mended from calling for attention.
func countNewCells(ctx context.Context, j *work.Job) error {
	cells, err := j.Store.CellRejects(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	j.Scope.State.NewCellRejects = 0
	for _, cell := range cells {
		if cell.New {
			j.Scope.State.NewCellRejects++
		}
	}
	return nil
}
