package engine

import (
	"cmp"
	"context"
	"errors"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// begin opens the job's journal entry. The job holds the lock.
func (j *job) begin(ctx context.Context, kind report.RunKind) error {
	j.entry.Kind = kind
	return j.db.Update(ctx, func(tx *store.Tx) {
		if j.scope.ID == 0 {
			j.scope.ID = tx.AddScope(j.link.id(), j.in.ID, j.in.Entity)
		}
		tx.EndKilledRuns(j.scope.ID, report.Say("run.killed"))
		j.entry.ID = tx.BeginRun(j.scope.ID, j.entry)
	})
}

func (j *job) newWriter(night int64) *apply.Writer {
	return &apply.Writer{
		Reader: j.reader, DB: j.db, Scope: j.scope.ID, Run: j.entry.ID, Night: night, Now: j.now,
		Gate: func() error { return j.gate(context.Background(), j.in.ID) },
	}
}

// startWriting lets the job write, as part of a night, or of none when that is 0.
func (j *job) startWriting(ctx context.Context, night int64) error {
	j.writer = j.newWriter(night)
	return j.db.Update(ctx, func(tx *store.Tx) {
		tx.JoinNight(j.entry.ID, night)
		tx.SaveState(j.scope.ID, j.scope.State)
	})
}

// followOn gives the night that a retry or a confirmed close belongs to. It was left over by the night
// first, and joins any later one, so that undo can always reach it.
func (j *job) followOn(first int64) int64 {
	if night := max(first, j.scope.LastNight); night > j.scope.UndoneNight {
		return night
	}
	return j.entry.ID
}

// end closes the journal entry with the job's notes, and stores the scope's state.
func (j *job) end(ctx context.Context, status report.Status, failure error) error {
	j.entry.Status, j.entry.Cancelled, j.entry.Finished = status, errors.Is(failure, context.Canceled), j.now()
	return j.db.Update(ctx, func(tx *store.Tx) {
		if line := j.entry.Counts.In(j.options.Language); line != "" {
			tx.AddSentence(j.entry.ID, "", line+".")
		}
		for _, note := range j.notes {
			tx.AddSentence(j.entry.ID, note.Args["key"], note.In(j.options.Language))
		}
		if failure != nil {
			tx.AddSentence(j.entry.ID, "", report.Explain(failure).In(j.options.Language))
		}
		tx.EndRun(j.entry)
		tx.SaveState(j.scope.ID, j.scope.State)
	})
}

// gesture does a person's own writes, such as an undo, with a journal entry. The job holds the lock.
// Under a brake it does not start.
func (j *job) gesture(ctx context.Context, kind report.RunKind, work func() error) error {
	if err := j.gate(ctx, j.in.ID); err != nil {
		return err
	}
	if err := j.connect(ctx); err != nil {
		return err
	}
	if err := j.begin(ctx, kind); err != nil {
		return err
	}
	err := j.settleIntents(ctx)
	if err == nil {
		err = work()
	}
	if j.writer != nil {
		err = cmp.Or(err, j.writer.Stumble)
	}
	return errors.Join(err, j.end(ctx, statusAfter(err), err))
}
