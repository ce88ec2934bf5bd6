package engine

import (
	"context"
	"errors"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Closes lists the closes that wait for a yes. ConfirmCloses and DeclineCloses answer for those last listed.
func (e *Engine) Closes(ctx context.Context, id string) (report.Closes, error) {
	listed := report.Closes{Rows: []report.Row{}}
	j, err := e.job(ctx, id, RunOptions{})
	if err != nil {
		return listed, err
	}
	closes, err := e.db.Closes(ctx, j.scope.ID)
	if err != nil {
		return listed, err
	}
	if listed.Open, err = e.db.OpenKeys(ctx, j.scope.ID); err != nil {
		return listed, err
	}
	return listed, e.db.Update(ctx, func(tx *store.Tx) {
		for _, c := range closes {
			listed.Rows = append(listed.Rows, c.Row())
			tx.ShowClose(j.scope.ID, c.Identity)
		}
	})
}

func (j *job) shownCloses(ctx context.Context) ([]store.Close, error) {
	closes, err := j.db.Closes(ctx, j.scope.ID)
	if err != nil || len(closes) == 0 {
		return nil, err
	}
	if closes = slices.DeleteFunc(closes, func(c store.Close) bool { return !c.Shown }); len(closes) == 0 {
		return nil, report.Say("closing.list_first").With("id", j.in.ID)
	}
	return closes, nil
}

// ConfirmCloses closes the records that were last listed and are still absent, and says how many.
func (e *Engine) ConfirmCloses(ctx context.Context, id string, options RunOptions) (int, error) {
	j, unlock, err := e.lockedJob(ctx, id, options)
	if err != nil {
		return 0, err
	}
	defer unlock()
	closes, err := j.shownCloses(ctx)
	if err != nil || len(closes) == 0 {
		return 0, err
	}
	result, err := e.newResult()
	if err != nil {
		return 0, err
	}
	err = j.gesture(ctx, report.CloseRun, func() error {
		defer func() { j.entry.Counts = result.Counts }()
		return j.confirmCloses(ctx, closes, result)
	})
	if err == nil && result.Counts.Reject > 0 {
		err = report.Say("closing.some_refused").Count(result.Counts.Reject)
	}
	return result.Counts.Close, errors.Join(err, result.Close())
}

func (j *job) confirmCloses(ctx context.Context, closes []store.Close, result *Result) (err error) {
	if j.planner.Closing, err = findClosing(j.schema, j.in.Integration); err != nil {
		return err
	}
	back, err := j.listedNow(ctx)
	if err != nil {
		return err
	}
	var identities []string
	var night int64
	for _, c := range closes {
		if !back(c.Identity) {
			identities, night = append(identities, c.Identity), max(night, c.Night)
		}
	}
	if returned := len(closes) - len(identities); returned > 0 {
		j.note(report.Say("closing.came_back").Count(returned))
	}
	if len(identities) == 0 {
		return nil
	}
	j.scope.State.ClosesAgreed = true
	if err := j.startWriting(ctx, j.followOn(night)); err != nil {
		return err
	}
	return j.closeKeys(ctx, identities, result)
}

// listedNow says which keys are in the input that has arrived since the last run.
func (j *job) listedNow(ctx context.Context) (listed func(identity string) bool, err error) {
	peek, err := j.jobFor(ctx, j.setup, j.in, RunOptions{Language: j.options.Language})
	if err != nil {
		return nil, err
	}
	p := &pass{looking: true}
	if err := p.start(peek); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.result.Close()) }()
	defer p.release()
	if err := p.open(ctx); err != nil {
		return nil, err
	}
	if len(p.delivery.Parts) == 0 || j.in.Direction == rule.Outbound {
		return func(string) bool { return false }, nil
	}
	index, err := p.scan(ctx, p.delivery.Parts)
	if err != nil {
		return nil, err
	}
	for _, part := range index.Parts {
		if len(part.Faults) > 0 || part.Doubtful {
			err = report.Say("closing.mend_first").With("file", part.Info().Name)
		}
	}
	return index.Listed, errors.Join(err, index.Close())
}

// DeclineCloses keeps open the records that were last listed, until their rows have come back, and says how many.
func (e *Engine) DeclineCloses(ctx context.Context, id string) (int, error) {
	j, unlock, err := e.lockedJob(ctx, id, RunOptions{})
	if err != nil {
		return 0, err
	}
	defer unlock()
	closes, err := j.shownCloses(ctx)
	if err != nil {
		return 0, err
	}
	return len(closes), e.db.Update(ctx, func(tx *store.Tx) {
		for _, c := range closes {
			tx.Flag(j.scope.ID, c.Identity, plan.Declined, 0)
			tx.EndClose(j.scope.ID, c.Identity)
		}
	})
}
