package engine

import (
	"context"
	"io"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source/table"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Rejects lists an integration's open rejects, those of whole files first.
func (e *Engine) Rejects(ctx context.Context, id string) ([]report.Reject, error) {
	j, err := e.job(ctx, id, RunOptions{})
	if err != nil {
		return nil, err
	}
	stored, err := e.db.Rejects(ctx, j.scope.ID)
	rejects := make([]report.Reject, len(stored))
	for i, reject := range stored {
		rejects[i] = reject.Reject
	}
	return rejects, err
}

// ExportRejects writes the rejected rows as a CSV to correct and drop in again, and says how many.
func (e *Engine) ExportRejects(ctx context.Context, id string, lang report.Language, w io.Writer) (int, error) {
	rejects, err := e.Rejects(ctx, id)
	if err != nil {
		return 0, err
	}
	var rows []table.Reject
	for _, r := range rejects {
		if r.Level == report.RowLevel {
			rows = append(rows, table.Reject{Header: r.Header, Cells: r.Cells, File: r.File, Line: r.Line, Field: r.Field, Reason: r.Message.In(lang)})
		}
	}
	return len(rows), table.WriteRejects(w, rows)
}

// CreateAnyway lets the next run create a record for each of some keys: one whose record is gone, one that
// looks like a record with no key, or one that was ignored. A VAT number that is taken still rejects it.
func (e *Engine) CreateAnyway(ctx context.Context, id string, keys []string) error {
	return e.answerRejects(ctx, id, keys, func(tx *store.Tx, scope store.ScopeID, key string) {
		tx.Remember(scope, key, plan.Memory{Flags: plan.CreateAnyway})
		tx.AnswerReject(scope, key)
	})
}

// Ignore has runs pass over the rows of some rejected keys, until CreateAnyway or Link names them.
func (e *Engine) Ignore(ctx context.Context, id string, keys []string) error {
	return e.answerRejects(ctx, id, keys, func(tx *store.Tx, scope store.ScopeID, key string) {
		tx.Flag(scope, key, plan.Ignored, 0)
		tx.DropReject(scope, key)
	})
}

func (e *Engine) answerRejects(ctx context.Context, id string, keys []string, answer func(*store.Tx, store.ScopeID, string)) error {
	j, unlock, err := e.lockedJob(ctx, id, RunOptions{})
	if err != nil {
		return err
	}
	defer unlock()
	rejects, err := e.db.Rejects(ctx, j.scope.ID)
	if err != nil {
		return err
	}
	memories, err := e.db.Memories(ctx, j.scope.ID, keys)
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
	return e.db.Update(ctx, func(tx *store.Tx) {
		for _, key := range keys {
			answer(tx, j.scope.ID, key)
		}
	})
}

// Retries lists an integration's retry queue, ended entries included.
func (e *Engine) Retries(ctx context.Context, id string) ([]report.Retry, error) {
	j, err := e.job(ctx, id, RunOptions{})
	if err != nil {
		return nil, err
	}
	return e.db.Retries(ctx, j.scope.ID)
}
