package engine

import (
	"cmp"
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// errConflictMoved means that Espo's value is no longer the one that was shown. The entry has been
// refreshed, and nothing was written for it.
var errConflictMoved = report.Say("conflict.moved")

// withConflicts calls settle for each integration that some entries belong to, under its lock.
func (e *Engine) withConflicts(ctx context.Context, ids []int64, options RunOptions, settle func(*job, []store.Conflict) error) error {
	entries, err := e.db.ConflictsByID(ctx, ids)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(entries, func(entry store.Conflict) bool { return entry.ID == id }) {
			return report.Say("conflict.unknown").Num("id", int(id))
		}
	}
	for len(entries) > 0 {
		first := entries[0]
		together := func(entry store.Conflict) bool { return entry.Scope == first.Scope }
		j, unlock, err := e.lockedJob(ctx, first.Integration, options)
		if err != nil {
			return err
		}
		if j.scope.ID == first.Scope {
			err = settle(j, slices.DeleteFunc(slices.Clone(entries), func(entry store.Conflict) bool { return !together(entry) }))
		} else {
			err = report.Say("conflict.unknown").Num("id", int(first.ID)) // it belongs to another Espo
		}
		if unlock(); err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, together)
	}
	return nil
}

// KeepEspo settles entries for Espo's value. Each is not raised again until the source's text changes.
func (e *Engine) KeepEspo(ctx context.Context, ids []int64) error {
	return e.withConflicts(ctx, ids, RunOptions{}, func(j *job, entries []store.Conflict) error {
		memories, err := e.db.Memories(ctx, j.scope.ID, identitiesOf(entries))
		if err != nil {
			return err
		}
		return e.db.Update(ctx, func(tx *store.Tx) {
			for _, entry := range entries {
				memories[entry.Identity] = plan.KeepEspo(entry.Change, memories[entry.Identity])
				tx.Remember(j.scope.ID, entry.Identity, memories[entry.Identity])
				tx.EndConflict(j.scope.ID, entry.Identity, entry.Change.Field)
			}
		})
	})
}

func identitiesOf(entries []store.Conflict) []string {
	identities := make([]string, len(entries))
	for i, entry := range entries {
		identities[i] = entry.Identity
	}
	return identities
}

// KeepSource settles entries by writing the source's value, and says how many it settled. When some are
// left, as when Espo has changed since, the error is about the first and the others have gone ahead.
func (e *Engine) KeepSource(ctx context.Context, ids []int64, options RunOptions) (settled int, err error) {
	var left error
	err = e.withConflicts(ctx, ids, options, func(j *job, entries []store.Conflict) error {
		return j.gesture(ctx, report.SettleRun, func() error {
			if err := j.startWriting(ctx, 0); err != nil {
				return err
			}
			return j.keepSource(ctx, entries, func(d plan.Decision) {
				switch {
				case d.Reject != nil:
					left = cmp.Or(left, error(d.Reject.Message))
					j.note(report.Say("conflict.refused").With("key", d.Row.Identity).Because(d.Reject.Message))
				case len(d.Conflicts) > 0:
					left = cmp.Or(left, error(errConflictMoved.With("key", d.Row.Identity)))
					j.note(errConflictMoved.With("key", d.Row.Identity))
				default:
					settled++
					j.entry.Counts.Update += len(d.Changes)
				}
			})
		})
	})
	if err != nil {
		return settled, err
	}
	// The error tells the person that what is left has changed.
	refreshed, err := e.db.ConflictsByID(ctx, ids)
	return settled, cmp.Or(err, e.markShown(ctx, refreshed), left)
}

// keepSource goes field by field, so that no batch writes one record twice.
func (j *job) keepSource(ctx context.Context, entries []store.Conflict, finished func(plan.Decision)) error {
	byField := map[string][]store.Conflict{}
	for _, entry := range entries {
		byField[entry.Change.Field] = append(byField[entry.Change.Field], entry)
	}
	for _, some := range byField {
		err := carryOutAll(ctx, j, report.Say("step.writing"), some, j.decideKeepSource, func(decisions []plan.Decision) error {
			for _, d := range decisions {
				finished(d)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) decideKeepSource(ctx context.Context, entries []store.Conflict) ([]plan.Decision, error) {
	memories, err := j.db.Memories(ctx, j.scope.ID, identitiesOf(entries))
	if err != nil {
		return nil, err
	}
	fields, records, err := j.readChanged(ctx, changesByRecord(entries))
	if err != nil {
		return nil, err
	}
	taken, err := j.takenValues(ctx, entries)
	decisions := make([]plan.Decision, len(entries))
	for i, entry := range entries {
		d := &decisions[i]
		d.Row.Identity = entry.Identity
		switch field, rec := fields[entry.Change.Field], records[entry.RecordID]; {
		case field == nil || rec == nil:
			d.Refuse(entry.Change.Field, report.Say("conflict.gone").With("key", entry.Identity))
		case entry.Unseen:
			d.RecordID, d.Name, d.Conflicts = entry.RecordID, entry.Name, []plan.Conflict{entry.Change}
		case taken[entry.ID] != nil:
			d.Refuse(entry.Change.Field, *taken[entry.ID])
		default:
			*d = j.planner.KeepSource(entry.Identity, field, entry.Change, memories[entry.Identity], rec)
		}
	}
	return decisions, err
}

// takenValues says, by entry, why a value of a unique field cannot be written. The entries share their field.
func (j *job) takenValues(ctx context.Context, entries []store.Conflict) (map[int64]*report.Message, error) {
	if !entries[0].Change.Unique {
		return nil, nil
	}
	field := entries[0].Change.Field
	var values []string
	for _, entry := range entries {
		values = append(values, string(entry.Change.New))
	}
	holders, err := j.reader.Holders(ctx, field, values)
	taken := map[int64]*report.Message{}
	for _, entry := range entries {
		claim := plan.ClaimOf(field, string(entry.Change.New))
		others := slices.DeleteFunc(slices.Clone(holders[claim]), func(r report.Record) bool { return r.ID == entry.RecordID })
		if len(others) > 0 {
			taken[entry.ID] = new(j.planner.Taken(field, entry.Change.New, others))
		} else {
			holders[claim] = append(holders[claim], report.Record{ID: entry.RecordID, Name: entry.Name})
		}
	}
	return taken, err
}
