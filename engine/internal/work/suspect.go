package work

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

func (j *Job) suspectKey() store.SuspectKey {
	return store.SuspectKey{Espo: j.Setup.Espo.ID(), Integration: j.Integration.ID, Entity: j.Integration.Entity}
}

// Suspect gives the input that was last shown as suspect, or nil.
func (j *Job) Suspect(ctx context.Context) (*store.Suspect, error) {
	return j.Store.Suspect(ctx, j.suspectKey())
}

// KeptRows gives the folder for a suspect SELECT's rows.
func (j *Job) KeptRows() string {
	return filepath.Join(j.data.Path, datadir.KeptRows, j.Integration.ID)
}

// SaveSuspect notes what has been shown as suspect. A preview does so too, since a yes covers only that.
func (j *Job) SaveSuspect(ctx context.Context, s *store.Suspect) error {
	return j.data.DB.Update(ctx, func(tx *store.Tx) { tx.SaveSuspect(j.suspectKey(), s) })
}

// DropSuspect ends the wait for a person.
func (l *Locked) DropSuspect(ctx context.Context) error {
	if err := l.Update(ctx, func(tx *store.Tx) { tx.DropSuspect(l.Job.suspectKey()) }); err != nil {
		return err
	}
	return os.RemoveAll(l.Job.KeptRows())
}

// Checkpoint gives a function that takes back all that the job has counted and noted since. No row may have been listed yet.
func (j *Job) Checkpoint() (startOver func() error) {
	summary, input, notes := j.Result.Summary, j.Input, len(j.notes)
	return func() error {
		counted := j.Result
		if err := j.StartResult(); err != nil {
			return err
		}
		j.Result.Summary, j.Input, j.notes = summary, input, j.notes[:notes]
		return counted.Close()
	}
}

// WithoutNotes does something and drops the sentences that it notes.
func (j *Job) WithoutNotes(do func() error) error {
	notes := len(j.notes)
	defer func() { j.notes = j.notes[:notes] }()
	return do()
}

// Journal makes an entry for something that a person asked for and that writes nothing to Espo.
func (l *Locked) Journal(ctx context.Context, kind report.RunKind, do func() error) error {
	if err := l.begin(ctx, kind); err != nil {
		return err
	}
	err := do()
	return errors.Join(err, l.end(ctx, statusAfter(err), err))
}

// journalSuspicions puts the result's suspicions first among the entry's sentences.
func (l *Locked) journalSuspicions() {
	var sentences []report.Message
	for _, s := range l.Job.Result.Suspicions {
		sentences = append(sentences, s.Message)
		for _, example := range s.Examples {
			sentences = append(sentences, example.Sentence())
		}
	}
	l.Job.notes = append(sentences, l.Job.notes...)
}
