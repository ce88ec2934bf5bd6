package work

import (
	"context"

	"nesso/engine/internal/apply"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Errors that callers tell apart.
var (
	ErrHeld     = report.Say("run.held")
	ErrReadMode = report.Say("run.read_mode")
	ErrChanged  = report.Say("run.changed_since_preview")
)

// Locked is a job that has its integration to itself until Unlock, and so may write.
type Locked struct {
	Job    *Job
	Unlock func()
	// Entry is the journal entry, once there is one, and Writer is nil until StartWriting.
	Entry  report.Run
	Writer *apply.Writer
}

// Lock starts a job on a runnable integration, or gives datadir.ErrRunning.
func Lock(ctx context.Context, data *datadir.Dir, id string, options Options) (*Locked, error) {
	j, err := OpenRunnable(ctx, data, id, options)
	if err != nil {
		return nil, err
	}
	unlock, err := data.Lock(id)
	if err != nil {
		return nil, err
	}
	// Another run may have ended since the scope was read.
	if err = j.loadScope(ctx); err != nil {
		unlock()
		return nil, err
	}
	return &Locked{Job: j, Unlock: unlock}, nil
}

// Update changes the data file in one transaction.
func (l *Locked) Update(ctx context.Context, change func(*store.Tx)) error {
	return l.Job.data.DB.Update(ctx, change)
}

// SaveState stores the job's Scope.State.
func (l *Locked) SaveState(ctx context.Context) error {
	return l.Update(ctx, func(tx *store.Tx) { tx.SaveState(l.Job.Scope.ID, l.Job.Scope.State) })
}

// Brake gives the brake that holds the integration's writes at this moment, or nil.
func (j *Job) Brake() error {
	brakes, err := j.Store.Brakes(context.Background(), j.Integration.ID)
	switch {
	case err != nil:
		return err
	case brakes.Stopped:
		return ErrHeld
	case brakes.ReadMode:
		return ErrReadMode
	default:
		return nil
	}
}

func (l *Locked) newWriter(night int64) *apply.Writer {
	j := l.Job
	return &apply.Writer{
		Reader: j.Reader, DB: j.data.DB, Scope: j.Scope.ID, Run: l.Entry.ID, Night: night, Now: j.Now, Brake: j.Brake, MetTwin: j.metTwin,
		OnLanded: j.landed,
	}
}

// StartWriting lets the job write to Espo, as part of a night, or of none when that is 0.
func (l *Locked) StartWriting(ctx context.Context, night int64) error {
	turn := l.Job.Planner.Signature.Turn
	l.Writer, l.Job.Scope.State.Look.LastTurn = l.newWriter(night), turn
	return l.Update(ctx, func(tx *store.Tx) {
		tx.JoinNight(l.Entry.ID, night)
		tx.SignRun(l.Entry.ID, turn)
		tx.SaveState(l.Job.Scope.ID, l.Job.Scope.State)
	})
}

// NightFor gives the night for work that an earlier night left waiting, such as a retry or a confirmed close.
// Undo reaches only the latest night, so the work joins that one, or starts a new one if that was undone.
func (l *Locked) NightFor(leftBy int64) int64 {
	if night := max(leftBy, l.Job.Scope.LastNight); night > l.Job.Scope.UndoneNight {
		return night
	}
	return l.Entry.ID
}
