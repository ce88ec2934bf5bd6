package review

import (
	"context"
	"slices"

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

// CreateAgain answers every reject of a record that is gone. A record that has only lost its key, as when Espo is
// restored to before a link or a recode, gets it back instead of a twin.
func CreateAgain(ctx context.Context, l *work.Locked) (done report.BroughtBack, err error) {
	scope := l.Job.Scope.ID
	rejects, err := l.Job.Store.Rejects(ctx, scope)
	if err != nil {
		return done, err
	}
	var gone []string
	for _, reject := range rejects {
		if reject.Message.Is(report.RecordGone) {
			gone = append(gone, reject.Identity)
		}
	}
	if len(gone) == 0 {
		return done, nil
	}
	stillThere, missing, err := sortOutGone(ctx, l.Job, gone)
	if err != nil {
		return done, err
	}
	if done.Linked, err = Link(ctx, l, stillThere, nil); err != nil {
		return done, err
	}
	done.ToCreate = len(missing)
	return done, l.Update(ctx, func(tx *store.Tx) {
		for _, identity := range missing {
			tx.Remember(scope, identity, plan.Memory{Flags: plan.CreateAnyway})
			tx.KeepRejectedRow(scope, identity)
			tx.AnswerReject(scope, identity)
		}
	})
}

// sortOutGone parts the keys whose remembered record can take its key back from the others.
func sortOutGone(ctx context.Context, j *work.Job, gone []string) (stillThere []report.Pair, missing []string, err error) {
	if err := j.Connect(ctx); err != nil {
		return nil, nil, err
	}
	for batch := range slices.Chunk(gone, work.BatchSize) {
		memories, err := j.Store.Memories(ctx, j.Scope.ID, batch)
		if err != nil {
			return nil, nil, err
		}
		pairs := make([]report.Pair, len(batch))
		for i, identity := range batch {
			pairs[i] = report.Pair{Key: identity, RecordID: memories[identity].RecordID}
		}
		decisions, err := decideLinks(ctx, j, pairs, nil)
		if err != nil {
			return nil, nil, err
		}
		for i, d := range decisions {
			if d.Reject == nil {
				stillThere = append(stillThere, pairs[i])
			} else {
				missing = append(missing, pairs[i].Key)
			}
		}
	}
	return stillThere, missing, nil
}
