package review

import (
	"context"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

func Drift(ctx context.Context, j *work.Job) ([]report.DriftedField, error) {
	stored, err := j.Store.Drift(ctx, j.Scope.ID)
	fields := make([]report.DriftedField, len(stored))
	for i, drift := range stored {
		fields[i] = drift.Shown()
	}
	return fields, err
}

// CreateAgain answers every reject of a record that is gone, and says how many.
func CreateAgain(ctx context.Context, l *work.Locked) (answered int, err error) {
	scope := l.Job.Scope.ID
	rejects, err := l.Job.Store.Rejects(ctx, scope)
	if err != nil {
		return 0, err
	}
	err = l.Update(ctx, func(tx *store.Tx) {
		for _, reject := range rejects {
			if reject.Message.Is(report.RecordGone) {
				tx.Remember(scope, reject.Identity, plan.Memory{Flags: plan.CreateAnyway})
				tx.KeepRejectedRow(scope, reject.Identity)
				tx.AnswerReject(scope, reject.Identity)
				answered++
			}
		}
	})
	return answered, err
}
