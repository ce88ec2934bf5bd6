package review

import (
	"context"
	"io"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source/table"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

func Rejects(ctx context.Context, j *work.Job) ([]report.Reject, error) {
	stored, err := j.Store.Rejects(ctx, j.Scope.ID)
	rejects := make([]report.Reject, len(stored))
	for i, reject := range stored {
		rejects[i] = reject.Reject
	}
	return rejects, err
}

func ExportRejects(ctx context.Context, j *work.Job, lang report.Language, w io.Writer) (int, error) {
	rejects, err := Rejects(ctx, j)
	if err != nil {
		return 0, err
	}
	var rows []table.Reject
	for _, r := range rejects {
		if r.Level == report.RowLevel && len(r.Cells) > 0 {
			rows = append(rows, table.Reject{Header: r.Header, Cells: r.Cells, File: r.File, Line: r.Line, Field: r.Field, Reason: r.Message.In(lang)})
		}
	}
	return len(rows), table.WriteRejects(w, rows)
}

func CreateAnyway(ctx context.Context, data *datadir.Dir, id string, keys []string) error {
	return answerRejects(ctx, data, id, keys, func(tx *store.Tx, scope store.ScopeID, key string) {
		tx.Remember(scope, key, plan.Memory{Flags: plan.CreateAnyway})
		tx.AnswerReject(scope, key)
	})
}

func Ignore(ctx context.Context, data *datadir.Dir, id string, keys []string) error {
	return answerRejects(ctx, data, id, keys, func(tx *store.Tx, scope store.ScopeID, key string) {
		tx.Flag(scope, key, plan.Ignored, 0)
		tx.DropReject(scope, key)
	})
}

func answerRejects(ctx context.Context, data *datadir.Dir, id string, keys []string, answer func(*store.Tx, store.ScopeID, string)) error {
	l, err := work.Lock(ctx, data, id, work.Options{})
	if err != nil {
		return err
	}
	defer l.Unlock()
	j := l.Job
	rejects, err := j.Store.Rejects(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, keys)
	if err != nil {
		return err
	}
	open := map[string]bool{}
	for _, reject := range rejects {
		open[reject.Identity] = len(reject.Choices) > 0
	}
	for _, key := range keys {
		if !open[key] && !memories[key].Flags.Has(plan.Ignored) {
			return report.Say("link.no_choice").With("key", key)
		}
	}
	return l.Update(ctx, func(tx *store.Tx) {
		for _, key := range keys {
			answer(tx, j.Scope.ID, key)
		}
	})
}
