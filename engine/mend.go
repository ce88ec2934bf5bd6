package engine

import (
	"context"

	"nesso/engine/internal/inbound"
	"nesso/engine/internal/mend"
	"nesso/engine/internal/review"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Causes lists an integration's open rejects by what is wrong with them, without a call to Espo.
func (e *Engine) Causes(ctx context.Context, id string) ([]report.Cause, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return review.Causes(ctx, j)
}

// ForAllAlike gives a correction together with the same for the other rejects of its cause: all of them when it
// leaves the cell out, and otherwise those with the same text.
func ForAllAlike(causes []report.Cause, correction report.Correction) []report.Correction {
	return review.ForAllAlike(causes, correction)
}

// Mend makes the change of the configuration that a remedy stands for. It writes nothing to Espo: the next run
// takes the rejected rows that the change is about, whether or not a file is waiting.
func (e *Engine) Mend(ctx context.Context, remedy report.Remedy) error {
	return review.Mend(ctx, e.data, remedy)
}

// Mended is Mend for an integration and a connection that are being edited. It saves nothing.
func Mended(remedy report.Remedy, in rule.Integration, conn rule.Connection) (rule.Integration, rule.Connection, error) {
	return mend.Apply(remedy, in, conn)
}

// RunMended runs the rejected rows that have been corrected or mended, and leaves alone any file that waits. Its
// writes are undone with the night that rejected the rows. It gives no result when there is no such row, and an
// error under a brake. The caller closes the result.
func (e *Engine) RunMended(ctx context.Context, id string, options RunOptions) (*Result, error) {
	return locked(ctx, e, id, options, inbound.RunMended)
}
