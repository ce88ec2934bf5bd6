package work

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"nesso/engine/internal/config"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Preview gives the result of work that only reads. The error is for work that could not start; work that
// stopped gives the status Failed.
func (j *Job) Preview(count func() error) (*Result, error) {
	if err := j.StartResult(); err != nil {
		return nil, err
	}
	j.Options.Fingerprint = "" // a preview shows the input as it is now
	err := count()
	if err == nil {
		j.estimate()
	}
	j.conclude(err)
	return j.Result, nil
}

// Run gives the result of a run, and journals it. It calls write or, under a brake, count.
func (l *Locked) Run(ctx context.Context, kind report.RunKind, count, write func() error) (*Result, error) {
	j, brake := l.Job, l.Job.Brake()
	switch statusAfter(brake) {
	case report.Failed:
		return nil, brake
	case report.Held, report.ReadMode:
		write = count
	}
	if err := j.StartResult(); err != nil {
		return nil, err
	}
	if err := l.begin(ctx, kind); err != nil {
		return nil, errors.Join(err, j.Result.Close())
	}
	err := cmp.Or(write(), brake)
	if errors.Is(err, ErrChanged) {
		return nil, errors.Join(err, l.Update(ctx, func(tx *store.Tx) { tx.DropRun(l.Entry.ID) }), j.Result.Close())
	}
	j.conclude(err)
	var failure error
	if j.Result.Status == report.Failed {
		failure = err
	} else if err != nil && l.Writer != nil && kind != report.RetryRun {
		// Nothing of a run that a brake stopped is resumed after its release.
		failure = l.Update(ctx, func(tx *store.Tx) { tx.DropRetriesOf(j.Scope.ID, l.Writer.Night) })
	}
	if kind != report.RetryRun {
		j.noteAttempt()
	}
	if j.Repeats && err == nil && l.Writer == nil {
		return j.Result, l.Update(ctx, func(tx *store.Tx) { tx.DropRun(l.Entry.ID); tx.SaveState(j.Scope.ID, j.Scope.State) })
	}
	l.journalSuspicions()
	l.Entry.Input = j.Input
	l.Entry.Counts, l.Entry.Cleared, j.Result.RunID = j.Result.Counts, j.Result.Cleared, l.Entry.ID
	if err := l.end(ctx, j.Result.Status, failure); err != nil && failure == nil {
		j.conclude(err)
	}
	return j.Result, nil
}

// RunKind is the kind of a run of the source.
func (j *Job) RunKind() report.RunKind {
	if j.Options.Check {
		return report.CheckRun
	}
	return report.SourceRun
}

// Manual journals writes that a person asked for, such as an undo. Under a brake it does not start.
func (l *Locked) Manual(ctx context.Context, kind report.RunKind, write func() error) error {
	if err := l.Job.Brake(); err != nil {
		return err
	}
	if l.Job.Schema == nil {
		if err := l.Job.Connect(ctx); err != nil {
			return err
		}
	}
	if err := l.begin(ctx, kind); err != nil {
		return err
	}
	err := l.RecoverWrites(ctx)
	if err == nil {
		err = write()
	}
	if l.Writer != nil {
		err = cmp.Or(err, l.Writer.ServerError)
	}
	return errors.Join(err, l.end(ctx, statusAfter(err), err))
}

func (l *Locked) begin(ctx context.Context, kind report.RunKind) error {
	j := l.Job
	l.Entry = report.Run{Kind: kind, Automatic: j.Options.Automatic, Language: j.Options.Language, Started: j.Started}
	return l.Update(ctx, func(tx *store.Tx) {
		l.EnsureScope(tx)
		tx.EndKilledRuns(j.Scope.ID)
		l.Entry.ID = tx.BeginRun(j.Scope.ID, l.Entry)
	})
}

// EnsureScope gives an integration that has never run a place for its memory.
func (l *Locked) EnsureScope(tx *store.Tx) {
	if j := l.Job; j.Scope.ID == 0 {
		j.Scope.ID = tx.AddScope(j.Setup.Espo.ID(), j.Integration.ID, j.Integration.Entity)
	}
}

// end closes the journal entry with the job's notes, and stores the scope's state.
func (l *Locked) end(ctx context.Context, status report.Status, failure error) error {
	j, entry := l.Job, &l.Entry
	entry.Status, entry.Idle, entry.Cancelled, entry.Finished = status, j.Idle, errors.Is(failure, context.Canceled), j.Now()
	return l.Update(ctx, func(tx *store.Tx) {
		if line := entry.Counts.Line(entry.Cleared, entry.Language); line != "" {
			tx.AddMessage(entry.ID, entry.Language, report.CountsLine.With("counts", line))
		}
		for _, note := range slices.Concat(j.Result.journaledWarnings(), j.notes) {
			tx.AddMessage(entry.ID, entry.Language, note)
		}
		if failure != nil {
			tx.AddMessage(entry.ID, entry.Language, j.Adviser().Advise(report.Explain(failure)))
		}
		tx.EndRun(*entry)
		if j.Schema != nil {
			config.NoteLacks(tx, j.Schema)
		}
		if l.Writer != nil {
			j.notePaces(tx)
		}
		tx.SaveState(j.Scope.ID, j.Scope.State)
	})
}

// statusAfter gives the status of work that err ended.
func statusAfter(err error) report.Status {
	switch {
	case err == nil:
		return report.OK
	case errors.Is(err, ErrHeld):
		return report.Held
	case errors.Is(err, ErrReadMode):
		return report.ReadMode
	default:
		return report.Failed
	}
}

// conclude gives the result its notes and, if err ended the work, its status.
func (j *Job) conclude(err error) {
	if err != nil {
		if j.Result.Status = statusAfter(err); j.Result.Status == report.Failed {
			j.Result.Failure = new(j.Adviser().Advise(report.Explain(err)))
		} else {
			j.Note(report.Say("run.braked").Because(err))
		}
	}
	j.Result.Notes = j.notes
}

// noteAttempt moves the times that the scheduler and the home screen go by.
func (j *Job) noteAttempt() {
	state, status := &j.Scope.State, j.Result.Status
	state.LastStatus, state.LastAttempt = status, j.Started
	if status != report.Failed || !j.Setup.Settings.RetryFailed {
		state.LastRun = j.Started
	}
	if !j.Idle && status != report.Failed && status != report.Suspect {
		state.LastCounts, state.LastCleared, state.NewDrift = j.Result.Counts, j.Result.Cleared, j.Result.NewDrift
	}
	if !j.Idle && status == report.OK {
		state.NewCellRejects = j.Result.NewCellRejects
	}
	if j.Fresh && (status == report.OK || status == report.Suspect) {
		state.Unwritten = status == report.Suspect
	}
	if status == report.OK && j.Fresh {
		state.LastSuccess = j.Now()
	}
}
