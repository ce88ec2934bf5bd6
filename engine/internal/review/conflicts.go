// Package review is what a person decides about the rows that wait: conflicts, rejects and links.
package review

import (
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Conflicts lists the queue, and notes that a person has seen it.
func Conflicts(ctx context.Context, j *work.Job, db *store.DB) ([]report.Conflict, error) {
	entries, err := j.Store.Conflicts(ctx, j.Scope.ID)
	if err != nil {
		return nil, err
	}
	shown := make([]report.Conflict, len(entries))
	for i, entry := range entries {
		shown[i] = entry.Shown()
	}
	return shown, markShown(ctx, db, entries)
}

func markShown(ctx context.Context, db *store.DB, entries []store.Conflict) error {
	if !slices.ContainsFunc(entries, func(entry store.Conflict) bool { return entry.Unseen }) {
		return nil
	}
	return db.Update(ctx, func(tx *store.Tx) {
		for _, entry := range entries {
			tx.ShowConflict(entry)
		}
	})
}

// RefreshConflicts ends the entries on which the two sides have come to agree. Of the others it notes who has saved
// the record since, and whether the field can hold both values.
func RefreshConflicts(ctx context.Context, j *work.Job, db *store.DB) error {
	entries, err := j.Store.Conflicts(ctx, j.Scope.ID)
	if err != nil || len(entries) == 0 {
		return err
	}
	if err := j.Connect(ctx); err != nil {
		return err
	}
	fields, records, err := j.ReadChanged(ctx, changesByRecord(entries))
	if err != nil {
		return err
	}
	return db.Update(ctx, func(tx *store.Tx) {
		for _, entry := range entries {
			field, rec := fields[entry.Change.Field], records[entry.RecordID]
			switch {
			case field == nil || rec == nil:
			case plan.Agrees(field, rec, entry.Change):
				tx.EndConflict(entry.Scope, entry.Identity, entry.Change.Field)
			default:
				tx.NoteSave(entry.Scope, entry.Identity, j.Planner.LastSave(rec))
				tx.NoteBoth(entry, plan.Both(j.Reader.Entity, field, entry.Change))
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
