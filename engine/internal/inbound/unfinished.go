package inbound

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// keepOutsideFiles comes before a run's first write. A file in the folder waits there until a run has finished
// it; one that a person named from elsewhere gets a copy in the data folder that does the same.
func (w *writing) keepOutsideFiles(ctx context.Context, r *run) error {
	j := r.job
	state, kept := &j.Scope.State, false
	if chosen := r.fetched.chosen; chosen != nil && chosen.Info().ModTime.Before(state.LastFileAt) {
		state.LastFileAt, kept = chosen.Info().ModTime, true // it now waits like any other
	}
	for _, part := range r.index.Parts {
		outside, ok := part.Part.(source.Outsider)
		if !ok || len(part.Faults) > 0 {
			continue
		}
		info := part.Info()
		file := store.Unfinished{File: store.File{Name: info.Name, Digest: info.Digest}, Arrived: info.ModTime}
		if err := outside.KeepAt(ctx, copyOf(j, file)); err != nil {
			return err
		}
		forgetUnfinished(j, info.Digest)
		state.Unfinished, kept = append(state.Unfinished, file), true
	}
	if !kept {
		return nil
	}
	return w.locked.SaveState(ctx)
}

func copyOf(j *work.Job, file store.Unfinished) string {
	return filepath.Join(j.UnfinishedFolder(), file.Digest, file.Name)
}

func forgetUnfinished(j *work.Job, digest string) {
	state := &j.Scope.State
	state.Unfinished = slices.DeleteFunc(state.Unfinished, func(file store.Unfinished) bool { return file.Digest == digest })
}

// removeFinishedCopies comes once the scope's state is stored. What it cannot remove now, it will next time.
func removeFinishedCopies(j *work.Job) {
	entries, _ := os.ReadDir(j.UnfinishedFolder())
	for _, entry := range entries {
		if !slices.ContainsFunc(j.Scope.State.Unfinished, func(file store.Unfinished) bool { return file.Digest == entry.Name() }) {
			_ = os.RemoveAll(filepath.Join(j.UnfinishedFolder(), entry.Name()))
		}
	}
}

// addUnfinishedFiles puts each of those copies among the files that wait, by the time when it was named.
func (r *run) addUnfinishedFiles(ctx context.Context) error {
	j, f := r.job, &r.fetched
	conn, err := asFolder(j.Setup, f.conn.Connection)
	if err != nil {
		return err
	}
	for _, file := range j.Scope.State.Unfinished {
		if slices.ContainsFunc(f.delivery.Parts, func(part source.Part) bool {
			_, named := part.(source.Outsider)
			return named && part.Info().Digest == file.Digest
		}) {
			continue
		}
		request := r.request()
		if file.Arrived.After(j.Started) {
			file.Arrived = j.Started // the clock was ahead
		}
		request.Sleep, request.Now = nil, func() time.Time { return file.Arrived }
		copied, err := folder.Guest(conn, copyOf(j, file)).Fetch(ctx, request)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil || len(copied.Parts) == 0 {
			f.lost = append(f.lost, report.Say("run.unfinished_lost").With("file", file.Name).Offer(report.GiveUpFile, j.Integration.ID))
			continue
		}
		at := slices.IndexFunc(f.delivery.Parts, func(part source.Part) bool { return part.Info().ModTime.After(file.Arrived) })
		if at < 0 {
			at = len(f.delivery.Parts)
		}
		f.delivery.Parts = slices.Insert(f.delivery.Parts, at, copied.Parts...)
		j.Note(report.Say("run.unfinished").With("file", file.Name))
	}
	return nil
}

// GiveUpLostFiles stops the wait for the interrupted files whose copy is gone, as it is after a backup has been
// restored. It has a sentence for each.
func GiveUpLostFiles(ctx context.Context, l *work.Locked) ([]report.Message, error) {
	j := l.Job
	lost := slices.DeleteFunc(slices.Clone(j.Scope.State.Unfinished), func(file store.Unfinished) bool {
		_, err := os.Stat(copyOf(j, file))
		return err == nil
	})
	if len(lost) == 0 {
		return nil, nil
	}
	err := l.Journal(ctx, report.SetAsideRun, func() error {
		for _, file := range lost {
			forgetUnfinished(j, file.Digest)
			j.Note(report.Say("run.unfinished_given_up").With("file", file.Name))
		}
		state := &j.Scope.State
		state.Counted = "" // so that the scheduler looks again
		// A file that waits may be a further cause of that status.
		if waiting, err := Waiting(ctx, j); err == nil && waiting.Files == 0 && state.LastStatus == report.FileRejected {
			state.LastStatus = report.OK
		}
		state.Unwritten = true
		return l.SaveState(ctx)
	})
	return j.Notes(), err
}
