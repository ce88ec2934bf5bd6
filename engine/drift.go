package engine

import (
	"context"

	"nesso/engine/internal/drift"
	"nesso/engine/internal/review"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// ErrRival means that runs have stopped because another data folder writes the same integration.
var ErrRival = work.ErrRival

// Drift lists the source-owned fields that runs have found edited in Espo, the newest first, without a call to Espo.
func (e *Engine) Drift(ctx context.Context, id string) ([]report.DriftedField, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return review.Drift(ctx, j)
}

// CreateAgain lets the next run create every record that is gone, with or without a new file. It links back at once
// those that have only lost their key.
func (e *Engine) CreateAgain(ctx context.Context, id string) (report.BroughtBack, error) {
	return locked(ctx, e, id, RunOptions{}, review.CreateAgain)
}

// TakeOver lets runs go on here after ErrRival, and says whether another data folder had been writing.
// It writes nothing to Espo; the other folder stops once it sees this one's writes.
func (e *Engine) TakeOver(ctx context.Context, id string) (bool, error) {
	return locked(ctx, e, id, RunOptions{}, drift.TakeOver)
}
