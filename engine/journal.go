package engine

import (
	"context"

	"nesso/engine/internal/config"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// JournalFilter picks journal entries.
type JournalFilter struct {
	// Integration is empty for all of them.
	Integration string
	// SkipIdle leaves out the runs that found nothing to read.
	SkipIdle bool
	// Entry, unless 0, picks that entry alone.
	Entry int64
	// Limit is 0 for no limit.
	Limit int
}

// Journal gives the entries for the connected Espo, newest first.
func (e *Engine) Journal(ctx context.Context, filter JournalFilter) ([]report.Run, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return nil, err
	}
	if filter.Integration != "" {
		if _, err := s.Integration(filter.Integration); err != nil {
			return nil, err
		}
	}
	if filter.Limit == 0 {
		filter.Limit = -1
	}
	read := func() ([]report.Run, error) {
		if filter.Entry != 0 {
			return e.data.DB.Entry(ctx, filter.Entry)
		}
		return e.data.DB.Journal(ctx, s.Espo.ID(), filter.Integration, !filter.SkipIdle, filter.Limit)
	}
	runs, err := read()
	unlocked := map[int64]bool{}
	for _, run := range runs {
		if run.Status == report.Running && !e.isLocked(run.Integration) {
			unlocked[run.ID] = true
		}
	}
	if len(unlocked) == 0 {
		return runs, err
	}
	// Such a run may have ended just now. If its entry is still open, it was killed.
	runs, err = read()
	for i := range runs {
		if run := &runs[i]; run.Status == report.Running && unlocked[run.ID] {
			why := run.Kind.Killed()
			run.Status, run.Messages, run.Lines = report.Failed, append(run.Messages, why), append(run.Lines, why.In(run.Language))
		}
	}
	return runs, err
}

// RunWrites gives a page of what one journal entry wrote.
func (e *Engine) RunWrites(ctx context.Context, run int64, offset, limit int) ([]report.Write, error) {
	return shownWrites(e.data.DB.RunWrites(ctx, run, offset, limit))
}

// History gives what has been written for one key, newest first.
func (e *Engine) History(ctx context.Context, id, key string) ([]report.Write, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return shownWrites(e.data.DB.KeyWrites(ctx, j.Scope.ID, key))
}

// FieldsWrittenSince names the fields to which a rewind to before a journal entry can be narrowed.
func (e *Engine) FieldsWrittenSince(ctx context.Context, id string, entry int64) ([]string, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	return e.data.DB.FieldsSince(ctx, j.Scope.ID, entry)
}

func shownWrites(writes []store.Write, err error) ([]report.Write, error) {
	shown := make([]report.Write, len(writes))
	for i, w := range writes {
		shown[i] = w.Shown()
	}
	return shown, err
}
