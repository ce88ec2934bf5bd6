package engine

import (
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Conflicts lists an integration's conflict queue, oldest first, without a call to Espo.
func (e *Engine) Conflicts(ctx context.Context, id string) ([]report.Conflict, error) {
	j, err := e.job(ctx, id, RunOptions{})
	if err != nil {
		return nil, err
	}
	entries, err := e.db.Conflicts(ctx, j.scope.ID)
	if err != nil {
		return nil, err
	}
	shown := make([]report.Conflict, len(entries))
	for i, entry := range entries {
		shown[i] = entry.Shown()
	}
	return shown, e.markShown(ctx, entries)
}

func (e *Engine) markShown(ctx context.Context, entries []store.Conflict) error {
	if !slices.ContainsFunc(entries, func(entry store.Conflict) bool { return entry.Unseen }) {
		return nil
	}
	return e.db.Update(ctx, func(tx *store.Tx) {
		for _, entry := range entries {
			tx.ShowConflict(entry)
		}
	})
}

// DropAgreedConflicts reads the queue's records, and ends the entries on which Espo has come to say what
// the source does. A run finds that out only for the rows that have changed.
func (e *Engine) DropAgreedConflicts(ctx context.Context, id string) error {
	j, err := e.runnableJob(ctx, id, RunOptions{})
	if err != nil {
		return err
	}
	entries, err := e.db.Conflicts(ctx, j.scope.ID)
	if err != nil || len(entries) == 0 {
		return err
	}
	if err := j.connect(ctx); err != nil {
		return err
	}
	fields, records, err := j.readChanged(ctx, changesByRecord(entries))
	if err != nil {
		return err
	}
	return e.db.Update(ctx, func(tx *store.Tx) {
		for _, entry := range entries {
			if field, rec := fields[entry.Change.Field], records[entry.RecordID]; field != nil && rec != nil && plan.Agrees(field, rec, entry.Change) {
				tx.EndConflict(entry.Scope, entry.Identity, entry.Change.Field)
			}
		}
	})
}

func changesByRecord(entries []store.Conflict) map[string][]plan.Change {
	changes := map[string][]plan.Change{}
	for _, entry := range entries {
		changes[entry.RecordID] = append(changes[entry.RecordID], entry.Change)
	}
	return changes
}
