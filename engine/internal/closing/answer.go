package closing

import (
	"context"
	"errors"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Show lists the closes that wait, and marks them as the ones that the next answer is about.
func Show(ctx context.Context, j *work.Job, db *store.DB) (report.Closes, error) {
	listed := report.Closes{Rows: []report.Row{}}
	closes, err := db.Closes(ctx, j.Scope.ID)
	if err != nil {
		return listed, err
	}
	if listed.Open, err = db.OpenKeys(ctx, j.Scope.ID); err != nil {
		return listed, err
	}
	return listed, db.Update(ctx, func(tx *store.Tx) {
		for _, c := range closes {
			listed.Rows = append(listed.Rows, c.Row())
			tx.ShowClose(j.Scope.ID, c.Identity)
		}
	})
}

func shown(ctx context.Context, j *work.Job) ([]store.Close, error) {
	closes, err := j.Store.Closes(ctx, j.Scope.ID)
	if err != nil || len(closes) == 0 {
		return nil, err
	}
	if closes = slices.DeleteFunc(closes, func(c store.Close) bool { return !c.Shown }); len(closes) == 0 {
		return nil, report.Say("closing.list_first").Offer(report.ListCloses, j.Integration.ID)
	}
	return closes, nil
}

// Listed says which keys are in the input that has arrived since the last run.
type Listed func(context.Context, *work.Job) (func(identity string) bool, error)

// Confirm closes the records that were last shown and are still absent, and says how many.
func Confirm(ctx context.Context, l *work.Locked, listed Listed) (int, error) {
	j := l.Job
	closes, err := shown(ctx, j)
	if err != nil || len(closes) == 0 {
		return 0, err
	}
	if err := j.StartResult(); err != nil {
		return 0, err
	}
	counts := &j.Result.Counts
	err = l.Manual(ctx, report.CloseRun, func() error {
		defer func() { l.Entry.Counts = *counts }()
		return confirm(ctx, l, closes, listed)
	})
	if err == nil && counts.Reject > 0 {
		err = report.Say("closing.some_refused").Count(counts.Reject)
	}
	return counts.Close, errors.Join(err, j.Result.Close())
}

func confirm(ctx context.Context, l *work.Locked, closes []store.Close, listed Listed) (err error) {
	j := l.Job
	if j.Planner.Closing, err = Status(j.Schema, j.Integration.Integration); err != nil {
		return err
	}
	back, err := listed(ctx, j)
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
		j.Note(report.Say("closing.came_back").Count(returned))
	}
	if len(identities) == 0 {
		return nil
	}
	j.Scope.State.ClosesAgreed = true
	if err := l.StartWriting(ctx, l.NightFor(night)); err != nil {
		return err
	}
	j.OpenLane()
	defer j.NoteLane(report.Say("bulk.imported"))
	return closeKeys(ctx, j, l, identities)
}

// Decline keeps open the records that were last shown, until their rows have come back, and says how many.
func Decline(ctx context.Context, l *work.Locked) (int, error) {
	closes, err := shown(ctx, l.Job)
	if err != nil {
		return 0, err
	}
	return len(closes), l.Update(ctx, func(tx *store.Tx) {
		for _, c := range closes {
			tx.Flag(l.Job.Scope.ID, c.Identity, plan.Declined, 0)
			tx.EndClose(l.Job.Scope.ID, c.Identity)
		}
	})
}
